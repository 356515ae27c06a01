#!/bin/bash
# Runs at every boot, and needs no console. Each service waits for what it needs, so nodes may boot in any order.
# shellcheck source=service.sh
. /var/lib/drover/kit/service.sh

mkdir -p "$LOGS"
log_as boot
put_hosts
nft -f firewall.nft
enabled=(enabled/*)
((${#enabled[@]} == 0)) || service_ensure "${enabled[@]##*/}"
