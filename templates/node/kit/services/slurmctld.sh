#!/bin/bash
# shellcheck source=../slurmctld.sh
. /var/lib/drover/kit/slurmctld.sh
# shellcheck source=../reservation.sh
. /var/lib/drover/kit/reservation.sh
# shellcheck source=../saved-state.sh
. /var/lib/drover/kit/saved-state.sh
# shellcheck source=../restoring.sh
. /var/lib/drover/kit/restoring.sh
# shellcheck source=../standing.sh
. /var/lib/drover/kit/standing.sh
log_as slurmctld

# slurmctld reads this link. At its start that may lead to an amended copy, and afterwards to slurm.conf. Workers fetch
# slurm.conf itself, whatever file slurmctld was started with.
LINK=/etc/slurm/slurmctld.conf
AMENDED=/run/slurm/starting.conf
MISSING=/run/slurm/missing-nodes

# slurmctld saves its state some seconds late, so a crash can bring back a reservation that had been ended.
end_old_reservation() {
    wait_while_serving 120 controller_answers
    exec 9>/run/drover.lock
    flock 9
    [[ ! -e admitted ]] || wait_while_serving 30 reservation_end
}

# Until a worker has registered again, Slurm 22.05 miscounts its GPUs, and a job that starts then leaves them allocated
# to nothing.
miscounts_gpus() {
    [[ -e slurmctld/node_state ]] && grep -qs File= /etc/slurm/gres.conf && is_before_24 slurmctld
}

# amend KEY VALUE
amend() {
    sed -i "/^$1=/Id" "$AMENDED"
    echo "$1=$2" >>"$AMENDED"
}

# Jobs are taken, and none starts.
hold_scheduling() {
    amend SchedulerParameters defer,sched_interval=-1,bf_interval=-1
}

# slurmctld refuses to start while a saved partition names a node that has been deleted, and says which. A NodeSet of
# that name stands in for the node, until the partition has been rid of it.
stand_in_for_missing_nodes() {
    local name
    tail -n 300 "$LOGS/slurmctld.log" | sed -nE 's/.*invalid node name ([[:alnum:]._-]+) in partition$/\1/p' | sort -u >"$MISSING"
    while read -r name; do
        grep -q "^NodeSet=$name " "$AMENDED" || echo "NodeSet=$name Feature=${name#only.}" >>"$AMENDED"
    done <"$MISSING"
}

drop_stand_ins() {
    local partitions record value
    partitions=$(records_of partitions) || return
    while read -r record; do
        setting_in "$record" NodeSets
        grep -qxFf "$MISSING" <<<"${value//,/$'\n'}" || continue
        setting_in "$record" Nodes
        scontrol update "${record%% *}" "Nodes=$value" || return
    done <<<"$partitions"
}

# slurmctld writes some of its files for the first time five minutes after its first start. From 25.05 it refuses to
# start without them, unless the cluster's name is missing too, which it then gets from accounting.
excuse_unwritten_state() {
    local file
    ! is_before_24 slurmctld && is_listening 6819 || return 0
    for file in assoc_usage fed_mgr_state resv_state trigger_state; do
        [[ -e slurmctld/$file || -e slurmctld/$file.old ]] || rm -f slurmctld/clustername
    done
}

# slurmctld refuses to start while a partition names a QOS that has been deleted, and says which. One of that name
# that has no limits and no users changes nothing.
stand_in_for_missing_qos() {
    local name
    tail -n 5 "$LOGS/slurmctld.log" | sed -nE 's/.*fatal: Partition \S+ has an invalid (Allow|Deny)?qos \(([^)]+)\).*/\2/Ip' |
        tr , '\n' | sort -u | while read -r name; do
        ! timeout 60 sacctmgr --immediate add qos "name=$name" 'Description=deleted, but a partition names it' &>/dev/null ||
            echo "Made the QOS $name again, since a partition names it"
    done
}

finish_starting() {
    wait_while_serving 600 controller_answers
    log_read=$(log_size)
    [[ ! -s $UNSAVED ]] || restore_unsaved "$(<"$UNSAVED")"
    [[ ! -s $MISSING ]] || wait_while_serving 600 drop_stand_ins
    wait_while_serving 86400 test ! -e "$RESTORING"
    if $needs_first_id; then
        wait_while_serving 600 reconfigure_in_place
        let_in_other_nodes
    fi
    # Once FirstJobId is gone, a crash takes the next id from the saved queue. On 22.05 so does a reconfigure.
    [[ ! -s $FIRST_JOB_ID ]] || wait_while_serving 86400 has_saved next_job_id_from "$(<"$FIRST_JOB_ID")"
    ! $holds || wait_until 120 serving_and workers_have_registered || echo "Starting jobs, though a worker has not registered"
    ln -sfn slurm.conf "$LINK"
    ! differs "$AMENDED" "$SLURM_CONF_FILE" || wait_while_serving 600 reconfigure_in_place
    rm -f "$FIRST_JOB_ID" "$STARTING"
}

# For the next crash. A step that holds the lock may be between a reconfigure and putting those settings back.
follow_partitions() {
    while serving_and nap 2; do
        [[ slurmctld/part_state -nt $UNSAVED.new || slurmctld/node_state -nt $UNSAVED.new ]] || continue
        { ! flock --nonblock 9 || note_unsaved || true; } 9>/run/drover.lock
    done
}

follow_limits() {
    while serving_and nap 15; do
        refit_queued_jobs 2>/dev/null
    done
}

# Sets `stuck` to the workers that are COMPLETING although none of their jobs is.
find_stuck_workers() {
    local nodes jobs
    stuck=''
    nodes=$(rows_of sinfo --all --Node --responding --states=COMPLETING --format=%N) && [[ $nodes ]] &&
        jobs=$(queue --states=COMPLETING --format=%N) || return 0
    # shellcheck disable=SC2086 # a word for each hostlist
    stuck=$(set -f && comm -23 <(sort -u <<<"$nodes") <(names_in $jobs | sort))
}

log_size() {
    stat --format=%s "$LOGS/slurmctld.log"
}

# Returns once the log, from byte `log_read` on, tells of a reconfigure that met a completing job.
await_miscount() {
    local size
    while serving_and nap 5; do
        size=$(log_size) || continue
        ((size >= log_read)) || log_read=0
        ! grep -qa 'in completing state' < <(tail --bytes="+$((log_read + 1))" "$LOGS/slurmctld.log") || return 0
        log_read=$size
    done
}

# A reconfigure of Slurm 22.05, root's too, counts a completing job twice on a dynamic node. That worker is then
# COMPLETING after every job, and takes no other, until slurmctld starts again and counts anew.
restart_for_stuck_workers() {
    local before stuck=''
    await_miscount
    while serving_and nap 5; do
        before=$stuck
        find_stuck_workers 2>/dev/null
        [[ $stuck && $before ]] || continue
        grep -qxFf <(echo "$before") <<<"$stuck" || continue
        if flock --nonblock 9; then
            echo "Restarting, since Slurm takes these for completing a job that has ended: $(xargs <<<"$stuck")"
            note_unsaved || true
            kill -TERM $$
            return
        fi 9>/run/drover.lock
    done
}

await_office
stop_once_replaced &
wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
# After its first start it can do without accounting, from what it has saved.
wait_until 20 is_listening 6819 || echo "Starting without slurmdbd"
install -d -o slurm -g slurm /run/slurm
ulimit -n hard
: >"$STARTING"
stand_in_for_missing_qos || true
mend_saved_state
excuse_unwritten_state
rm -f "$MISSING"
cp "$SLURM_CONF_FILE" "$AMENDED"
[[ $(tail -n 5 "$LOGS/slurmctld.log") != *'Invalid node names in partition'* ]] || stand_in_for_missing_nodes
holds=false
if [[ -e $RESTORING ]]; then
    hold_scheduling
    # Or a job that ended in time, while there was no controller to tell, would count as timed out.
    amend OverTimeLimit UNLIMITED
    [[ -e $RESTORED ]] || shut_out_other_nodes
elif miscounts_gpus; then
    holds=true
    hold_scheduling
fi
needs_first_id=false
if [[ -s $FIRST_JOB_ID ]]; then
    amend FirstJobId "$(<"$FIRST_JOB_ID")"
    # Slurm heeds it only as it reads a saved queue, so without one it takes a reconfigure before the first submission.
    [[ -e $RESTORING ]] || { needs_first_id=true && shut_out_other_nodes; }
fi
ln -sfn "$AMENDED" "$LINK"
if [[ -e admitted ]]; then
    end_old_reservation &
fi
{
    finish_starting || exit
    ! is_before_24 slurmctld || restart_for_stuck_workers &
    follow_limits &
    follow_partitions
} &
exec_as slurm slurmctld -D -R -f "$LINK"
