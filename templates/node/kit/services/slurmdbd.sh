#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
log_as slurmdbd

export MYSQL_UNIX_PORT=/run/drover-mariadb/socket
wait_until 300 test -S "$MYSQL_UNIX_PORT" -a -S /run/munge/munge.socket.2 || die "MariaDB or munge is not running"
install -d -o slurm -g slurm /run/slurm
exec_as slurm slurmdbd -D
