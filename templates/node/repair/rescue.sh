#!/bin/bash
# On the controller: keeps a faulty worker drained, and sees its jobs through to their next run. It goes by what Slurm
# has at this moment and waits for nothing, so it is run again and again.
#
#   node, reason     The worker, and what to drain it with. With `takes-over`, Drover's reasons for a fault give way.
#   may-act          Without it, jobs are only looked at.
#   is-lost          The worker is silent or has booted, so all its jobs are hit. They are Slurm's to requeue.
#   is-cleared       Nothing of those jobs can be running on it any more.
#   killed, suspect  Slurm's numbers of its GPUs. A job that has one of the first cannot go on. One that had one of the
#                    second, or "all", and failed before `suspect-until`, died of the fault.
#   cleared-workers  NAME TIME for each worker that has had its power cut or has booted, and when.
#   jobs             ID STARTED hit|near go|hold|held NODES [IDX:GPUS] for each run. The last counts once it has ended.
#
# It prints "job ID STARTED hit|near VERDICT TIME". webapp/model/repair/repair_jobs.c has the verdicts.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/evict.sh
. kit/evict.sh
# shellcheck source=../kit/requeue.sh
. kit/requeue.sh

export SLURM_TIME_FORMAT=%s
node=$(<node)

cleared_at() {
    awk -v name="$1" '$1 == name { time = $2 } END { print time + 0 }' cleared-workers
}

keep_drained() {
    local wanted found=${reasons[$node]}
    wanted=$(<reason)
    if is_held_by_person "$node"; then
        wanted=$found
    elif [[ $found == 'Drover: '* ]]; then
        [[ -e takes-over && $found == 'Drover: '@(GPU fault|health|failed a check|checking)* ]] || wanted=$found
    fi
    [[ $wanted != "$found" || ${states[$node]} != *DRAIN* ]] || return 0
    scontrol update "NodeName=$node" State=DRAIN "Reason=$wanted"
    read_nodes
}

# Setting it down is what makes Slurm requeue its jobs without waiting for its word. That would also end a job that
# has started there since the boot.
give_up_on_its_jobs() {
    local jobs
    [[ ${states[$node]} == *DRAIN* && ${states[$node]} != DOWN* ]] || return 0
    jobs=$(queue --nodelist="$node" --states="$HOLDING,COMPLETING" --format='%i %T %S %D %B') || no_answer
    ! awk -v cleared="$(cleared_at "$node")" '$2 != "COMPLETING" && $3 > cleared { found = 1 } END { exit !found }' <<<"$jobs" || return 0
    [[ $jobs ]] && ! must_stay_up slurmctld "$node" "$jobs" || return 0
    requeue_heterogeneous slurmctld "$jobs"
    scontrol update "NodeName=$node" State=DOWN "Reason=${reasons[$node]}"
    read_nodes
}

# Sets `gpus` to what the running job in `record` has on the worker, such as "IDX:0-1,4".
read_gpus() {
    local line held
    gpus=''
    while read -r line; do
        [[ $line =~ ^Nodes=([^ ]+)\ CPU_IDs=.*GRES=(.*) ]] || continue
        held=${BASH_REMATCH[2]}
        ! grep -qxF "$node" < <(names_in "${BASH_REMATCH[1]}") || gpus=$held
    done <<<"${record%%$'\n'   MinCPUsNode=*}"
}

# has_any FILE: whether one of those is among `gpus`.
has_any() {
    local ranges
    [[ $(<"$1") && $gpus == *IDX:* ]] || return 1
    [[ $(<"$1") != all ]] || return 0
    while read -r ranges; do
        ! grep -qxFf "$1" < <(names_in "[${ranges#IDX:}]") || return 0
    done < <(grep -oE 'IDX:[0-9][0-9,-]*' <<<"$gpus")
    return 1
}

# A job leaves COMPLETING once each of its workers has reported its end or is down. One that is down may only be cut
# off, and run its part still.
old_run_is_gone() {
    local name suspects
    IFS=, read -ra suspects <<<"$nodes"
    [[ $id != *+* ]] || suspects=("${!states[@]}")
    for name in "${suspects[@]}"; do
        [[ ${states[$name]:-} == @(DOWN*|*NOT_RESPONDING*) ]] || continue
        (($(cleared_at "$name") >= started)) || return 1
    done
}

judge_pending() {
    verdict=waiting time=${job[SubmitTime]}
    if [[ $hit != hit ]]; then
        verdict=ended
    elif [[ $order == hold && -e may-act ]]; then
        ((job[Priority] == 0)) || scontrol uhold "${id%+*}"
        verdict=held
    elif ((job[Priority] == 0)); then
        [[ $order == go ]] || verdict=held
    elif sits_out_requeue_delay; then
        verdict=delayed
        ! { [[ -e may-act ]] && old_run_is_gone && skip_requeue_delay "$id"; } || verdict=waiting
    fi
}

judge_running() {
    verdict=running
    read_gpus
    if [[ -e is-lost ]] || has_any killed; then
        hit=hit
    fi
    [[ $hit == hit && -e may-act && ! -e is-lost ]] || return 0
    verdict=stays
    may_be_requeued || return 0
    verdict=running
    # With "Incomplete", a job that has just finished is not run again.
    ! scontrol "$requeue" Incomplete "${id%+*}" || verdict=requeuing time=$EPOCHSECONDS
}

# A job of one node that could still report its failure did not die with that node.
judge_failed() {
    if [[ -e is-lost && $id$nodes == *[+,]* ]] || has_any killed || { ((time <= $(<suspect-until))) && has_any suspect; }; then
        hit=hit
    fi
    [[ $hit == hit ]] || return 0
    if ! may_be_requeued; then
        verdict=final
    elif is_followed; then
        verdict=followed
    elif [[ -e may-act ]] && old_run_is_gone && scontrol "$requeue" "${id%+*}"; then
        verdict=requeuing
        revive_dependents "$id"
    else
        verdict=failed
    fi
}

# Sets `verdict` and `time`, and may set `hit`.
judge() {
    local requeue=requeue
    verdict=ended time=0
    read_job "$id" || return 0
    # Slurm lets nobody hold or release a scrontab entry.
    ! is_cron_job || order=go
    [[ $order != hold ]] || requeue=requeuehold
    case ${job[JobState]} in
    COMPLETING)
        verdict=stopping
        ! has_any killed || hit=hit
        ;;
    PENDING | REQUEUE*) judge_pending ;;
    *)
        time=${job[EndTime]}
        if ((job[StartTime] > started)); then
            [[ $hit != hit || ! ${job[NodeList]} ]] || verdict=restarted
            time=${job[StartTime]}
        elif [[ ,$HOLDING, == *,${job[JobState]},* ]]; then
            judge_running
        elif [[ ${job[JobState]} == FAILED ]]; then
            judge_failed
        elif [[ ${job[JobState]} == NODE_FAIL && $hit == hit ]]; then
            verdict=final
        fi
        ;;
    esac
}

read_nodes
if [[ -v states[$node] ]]; then
    [[ ! -e reason ]] || keep_drained
    [[ ! -e may-act || ! -e is-cleared ]] || give_up_on_its_jobs
    [[ ${states[$node]} != *DRAIN* ]] || echo 'drained: yes'
fi
while read -r id started hit order nodes gpus; do
    [[ $id ]] || continue
    judge
    echo "job $id $started $hit $verdict $time"
done <./jobs
