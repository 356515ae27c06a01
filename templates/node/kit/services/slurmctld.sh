#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../reservation.sh
. /var/lib/drover/kit/reservation.sh
log_as slurmctld

# slurmctld saves its state some seconds late, so a crash can bring back a reservation that had been ended.
end_old_reservation() {
    wait_while_serving 120 controller_answers
    exec 9>/run/drover.lock
    flock 9
    [[ ! -e admitted ]] || wait_while_serving 30 reservation_end
}

wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
# After its first start it can do without accounting, from what it has saved.
wait_until 20 is_listening 6819 || echo "Starting without slurmdbd"
install -d -o slurm -g slurm /run/slurm
ulimit -n hard
if [[ -e admitted ]]; then
    end_old_reservation &
fi
exec_as slurm slurmctld -D
