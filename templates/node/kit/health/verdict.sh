# shellcheck shell=bash
# What the findings mean for Slurm: the worker's drain, and a job that is about to start on it.
# shellcheck disable=SC2154 # the variables of findings.sh

# Known to webapp/model/nodes/worker_guard.h.
REASON_HEALTH='Drover: health: ' REASON_REPAIR='Drover: repair'
# Each relapse makes the wait four times as long, until a day has passed without one.
PROOF_SECONDS=30 RELAPSES_COUNTED=3
YOUNG_SECONDS=120

say() {
    printf '%(%FT%T)T %s\n' -1 "$*"
}

slurm() {
    timeout --signal=KILL 10 "$@" 8>&-
}

# Sets `reason`, which is empty for a worker in service.
read_own_reason() {
    local record
    record=$(slurm scontrol show node "$node") && [[ $record == *' State='* ]] || return
    reason=''
    [[ ! $record =~ $'\n   Reason='([^$'\n']+) ]] || reason=${BASH_REMATCH[1]% \[*@*\]}
}

# The mark `held` tells that it was last seen drained for its faults. If it is in service now, a person has resumed it.
keep_out() {
    local wanted
    if [[ ! $reason && -e $HEALTH/held ]]; then
        say 'Somebody has resumed it, so it forgets what rests on the past'
        forget_the_past
        rm -f "$HEALTH/held"
        read_faults
        ((${#faults[@]})) || return
    fi
    wanted=$REASON_HEALTH${faults[0]#* }
    ((${#faults[@]} == 1)) || wanted+="; and $((${#faults[@]} - 1)) more"
    if ((drains)) && [[ ! $reason || $reason == "$REASON_HEALTH"* && $reason != "$wanted" ]]; then
        slurm scontrol update "NodeName=$node" State=DRAIN "Reason=$wanted" || return
        reason=$wanted
        say "Drained: $wanted"
    fi
    [[ $reason ]]
}

let_back() {
    local faulty_at=0 relapses=0 lifted_at=0
    [[ ! -s $HEALTH/faulty-at ]] || read -r faulty_at <"$HEALTH/faulty-at"
    [[ ! -s $HEALTH/relapses ]] || read -r relapses lifted_at <"$HEALTH/relapses"
    ((now - lifted_at < 86400)) || relapses=0
    [[ -e $HEALTH/ran ]] && ((!doubts && (!faulty_at || now - faulty_at >= PROOF_SECONDS * 4 ** relapses))) || return 0
    slurm scontrol update "NodeName=$node" State=RESUME || return
    reason=''
    echo "$((relapses < RELAPSES_COUNTED ? relapses + 1 : relapses)) $now" >"$HEALTH/relapses"
    say 'Resumed, since its checks find no fault'
}

# Makes Slurm's record follow the findings. True where there are `faults`, and Slurm gives the worker no jobs.
settle() {
    local now reason status=1
    flock --wait 15 8 && read_own_reason && read_settings || return
    read_now
    read_faults
    if ((${#faults[@]})); then
        echo "$now" >"$HEALTH/faulty-at"
        ! keep_out || status=0
    elif [[ $reason == "$REASON_HEALTH"* ]]; then
        let_back
    fi
    if [[ $reason == "$REASON_HEALTH"* || $reason == "$REASON_REPAIR"* && $status == 0 ]]; then
        : >"$HEALTH/held"
    elif [[ -e $HEALTH/held ]]; then
        rm "$HEALTH/held"
    fi
    return "$status"
} 8>"$HEALTH/lock"

# Slurm makes a requeued job wait two minutes, and sets that time only once its last run has ended on every node. The
# second pause lets slurmd report the failed prolog, which would hit the next run if that had begun.
hurry() {
    local states deadline=$((SECONDS + 120))
    while nap 1 && ((SECONDS < deadline)); do
        states=$(slurm squeue --all --noheader --jobs="$1" --format=%T) || continue
        [[ $states != *COMPLETING* ]] || continue
        [[ $states != *PENDING* ]] || { nap 1 && slurm scontrol update "JobId=$1" StartTime=now; }
        return
    done
}

# Sets `job`, `started` and `may_requeue`. An array's last task has the number of the whole array, so it goes by its name.
read_job() {
    local rows number is_batch
    rows=$(SLURM_TIME_FORMAT=%s slurm squeue --all --array --noheader --jobs="$SLURM_JOB_ID" --states=RUNNING,CONFIGURING \
        --Format=JobID:20,JobArrayID:40,StartTime,BatchFlag,Requeue) || return
    while read -r number job started is_batch may_requeue; do
        [[ $number == "$SLURM_JOB_ID" ]] || continue
        # The parts of a heterogeneous job stand and fall together, under its number.
        job=${job%+*} may_requeue=$((is_batch && may_requeue))
        return 0
    done <<<"$rows"
    return 1
}

# True where the prolog must fail. Slurm would hold the job for that, so it is requeued first, and only once the drain
# keeps it from coming back. On a job's further nodes the prolog waits for its first step there, which may be days
# into the job: such a job is left to the repair. One that cannot be requeued ends only if it would get broken GPUs.
turn_away() {
    local job started may_requeue fault
    settle && read_job && ((EPOCHSECONDS - started < YOUNG_SECONDS)) || return
    if ((may_requeue)); then
        slurm scontrol requeue "$job" || return
        say "Requeued job $job before it began here"
        detach hurry "$job"
        return 0
    fi
    slurm scontrol notify "$SLURM_JOB_ID" "$node has a fault: ${faults[0]#* }"
    for fault in "${faults[@]}"; do
        [[ ! ${SLURM_JOB_GPUS:-} || $fault != @(xid|gpu-reset|gpu-count|fabric)' '* ]] || return 0
    done
    return 1
}
