#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
log_as munge

install -d -o munge -g munge /run/munge
# A new image may give munge another id.
chown munge "$STATE/munge/munge.key"
exec_as munge munged --foreground --num-threads=4 --key-file="$STATE/munge/munge.key"
