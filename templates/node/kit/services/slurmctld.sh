#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
log_as slurmctld

wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
# After its first start it can do without accounting, from what it has saved.
wait_until 20 is_listening 6819 || echo "Starting without slurmdbd"
install -d -o slurm -g slurm /run/slurm
ulimit -n hard
exec_as slurm slurmctld -D
