#!/bin/bash
# Tells a node which others its cluster has now.
# shellcheck source=../kit/common.sh
. kit/common.sh

secure_network
