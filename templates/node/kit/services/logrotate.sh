#!/bin/bash
# Not every node has cron. The supervisor starts this again each time that it ends.
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
log_as logrotate

nap 3600
exec logrotate --state logrotate.state kit/logrotate.conf
