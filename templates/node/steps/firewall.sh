#!/bin/bash
# Replaces the firewall, for now and for the next boot. Connections that are open stay so.
# shellcheck source=../kit/common.sh
. kit/common.sh

nft -f firewall.nft || die "The firewall could not be set up"
put firewall.nft "$STATE/firewall.nft"
