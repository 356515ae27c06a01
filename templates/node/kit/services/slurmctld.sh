#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../reservation.sh
. /var/lib/drover/kit/reservation.sh
# shellcheck source=../slurmctld.sh
. /var/lib/drover/kit/slurmctld.sh
log_as slurmctld

# slurmctld saves its state some seconds late, so a crash can bring back a reservation that had been ended.
end_old_reservation() {
    wait_while_serving 120 controller_answers
    exec 9>/run/drover.lock
    flock 9
    [[ ! -e admitted ]] || wait_while_serving 30 reservation_end
}

# Until a worker has registered again, Slurm 22.05 miscounts its GPUs, and a job that starts then leaves them allocated
# to nothing. 24.11 does not; the releases between are treated like 22.05.
miscounts_gpus() {
    local version
    [[ -e slurmctld/node_state ]] && grep -qs File= /etc/slurm/gres.conf || return 1
    version=$(slurmctld -V)
    version=${version##* }
    ((${version%%.*} < 24))
}

# Workers fetch slurm.conf itself, whatever file slurmctld was started with.
hold_partitions() {
    sed -E 's/^(PartitionName=\S+ State=)UP/\1DOWN/; s/^(PartitionName=\S+ State=)DRAIN/\1INACTIVE/' \
        /etc/slurm/slurm.conf >"$PARTITIONS_HELD"
    ln -sfn "$PARTITIONS_HELD" "$STARTING_CONF"
}

# Those that are down or silent get no job, and register before they do.
workers_have_registered() {
    local nodes
    controller_answers && nodes=$(scontrol --oneliner show nodes) &&
        ! awk '/SlurmdStartTime=None/ && !/ State=[^ ]*(DOWN|NOT_RESPONDING|FUTURE)/ { late = 1 } END { exit !late }' <<<"$nodes"
}

open_partitions() {
    wait_while_serving 600 controller_answers
    wait_until 120 serving_and workers_have_registered || echo "Opening the partitions, though a worker has not registered"
    ln -sfn slurm.conf "$STARTING_CONF"
    wait_while_serving 600 scontrol reconfigure
    rm -f "$PARTITIONS_HELD"
}

wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
# After its first start it can do without accounting, from what it has saved.
wait_until 20 is_listening 6819 || echo "Starting without slurmdbd"
install -d -o slurm -g slurm /run/slurm
ulimit -n hard
if [[ -e admitted ]]; then
    end_old_reservation &
fi
if miscounts_gpus; then
    hold_partitions
    open_partitions &
    exec_as slurm slurmctld -D -f "$STARTING_CONF"
fi
rm -f "$PARTITIONS_HELD"
exec_as slurm slurmctld -D
