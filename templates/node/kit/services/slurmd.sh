#!/bin/bash
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../volumes.sh
. /var/lib/drover/kit/volumes.sh
# shellcheck source=../evict.sh
. /var/lib/drover/kit/evict.sh
# shellcheck source=../gpus.sh
. /var/lib/drover/kit/gpus.sh
# shellcheck source=../dead-steps.sh
. /var/lib/drover/kit/dead-steps.sh
# shellcheck source=../containers/plugin.sh
. /var/lib/drover/kit/containers/plugin.sh
log_as slurmd

REBOOTED='Node unexpectedly rebooted'
# Known to webapp/model/nodes/worker_guard.h.
CHECKING='Drover: checking its GPUs'
GPU_SECONDS=600
# For kit/container.py. Only this script makes it, so without it slurmd has not run since the boot.
CONTAINERS=/run/drover/containers

name=$(<slurmd/name)
controller=$(<slurmd/controller)
# Only a registered machine has the file `cluster`, and real GPUs.
devices=0
[[ ! -e cluster ]] || devices=$(promised_devices "$(<slurmd/definition)")

is_registered() {
    record=$(scontrol show node "$name") && [[ $record =~ SlurmdStartTime=([0-9T:-]+) ]] &&
        (($(date -d "${BASH_REMATCH[1]}" +%s) >= started))
}

# Slurm keeps a node down after a boot that it did not ask for. ReturnToService=2 would mend that, but would also revive
# nodes that a person set down; so the node takes back just this one reason, which Slurm never puts over a person's,
# and its own.
return_after_boot() {
    wait_while_serving 120 is_registered 2>/dev/null
    [[ $record == *Reason=@("$REBOOTED"|"$CHECKING")* ]] || return 0
    scontrol update "NodeName=$name" State=RESUME
}

# Slurm takes a node that has booted quickly for idle, and would give it jobs while slurmd waits. Any other reason stays.
drain_for_gpus() {
    local -x SLURM_CONF_SERVER=$controller
    local record
    record=$(scontrol show node "$name") || { [[ $record == *'not found'* ]] && return; } || return 1
    [[ $record != *Reason=* || $record == *Reason=@("$REBOOTED"|'Not responding')* ]] || return 0
    scontrol update "NodeName=$name" State=DRAIN "Reason=$CHECKING"
}

# When the time is up slurmd starts all the same, so that an admin can resume the node as it is.
wait_for_gpus() {
    [[ ! -e slurmd/has-run ]] || wait_until 60 drain_for_gpus || die "It could not be drained until its GPUs work"
    await_gpus "$GPU_SECONDS" "$devices" && return
    echo "Its GPUs do not work after $GPU_SECONDS s"
    wait_until 60 drain_for_gpus || die "It could not be drained until its GPUs work"
}

# Once there are links there may be jobs, which Slurm would end if slurmd waited for a driver that hangs.
link_slices() {
    if [[ -e /run/drover/gpus/linked ]]; then
        timeout --signal=KILL 45 bash kit/slices.sh link || echo "Its MIG slices keep their links"
    else
        bash kit/slices.sh link
    fi
}

# may_have_jobs RECORD
may_have_jobs() {
    [[ $1 != *' State='*@(DRAIN|DOWN)*' ThreadsPerCore='* ]] || grep -qsaE '^slurmstepd: \[' /proc/[0-9]*/cmdline
}

# Beside slurmd, after `wait_for_gpus` has given up. An admin may have resumed the worker as it is. Then no context is
# made, so a fault that may have come from a context stays on record.
wait_for_late_gpus() {
    local record
    while [[ -e $GPU_FAULT ]]; do
        serving_and nap 10
        record=$(scontrol show node "$name" 2>/dev/null) || continue
        if ! serving_and may_have_jobs "$record"; then
            gpus_work "$devices" || true
        elif [[ $(<"$GPU_FAULT") != @('CUDA fails on GPU'|'CUDA gave no answer'|"CUDA's library crashed")* ]]; then
            gpus_work "$devices" --no-contexts || true
        fi
    done
}

# Before slurmd's first start since the boot, when no job can be running here. Slurm sees a boot only by the uptime, and
# misses it on a local node, which has its host's, and on one that answers a ping before it registers. So the node does
# what Slurm would: it goes down, which requeues or fails its jobs, and keeps any reason that it has.
fail_jobs_from_before_boot() {
    local -x SLURM_CONF_SERVER=$controller
    local record jobs boot reason=$REBOOTED
    record=$(scontrol show node "$name") || { [[ $record == *'not found'* ]] && return; } || return 1
    jobs=$(SLURM_TIME_FORMAT=%s queue --nodelist="$name" --states="$HOLDING,COMPLETING" --format='%i %T %S %D %B') || return 1
    # A job that was given this node since the boot can still start.
    boot=$(boot_time)
    jobs=$(awk -v boot="$boot" 'NF && ($2 == "COMPLETING" || $3 <= boot)' <<<"$jobs")
    [[ $jobs ]] || return 0
    echo "These jobs did not outlive the boot: $(cut -d ' ' -f 1 <<<"$jobs" | xargs)"
    if must_stay_up slurmd "$name" "$jobs"; then
        (evict $((EPOCHSECONDS - SECONDS - boot)) --nodelist="$name")
        return
    fi
    [[ ! $record =~ $'\n   Reason='([^$'\n']+)\ \[ ]] || reason=${BASH_REMATCH[1]}
    requeue_heterogeneous slurmd "$jobs"
    scontrol update "NodeName=$name" State=DOWN "Reason=$reason"
}

controller_is_reachable() {
    (exec 3<>"/dev/tcp/$controller/6817") 2>/dev/null
}

wait_until 300 test -S /run/munge/munge.socket.2 || die "munge is not running"
wait_until 300 volumes_are_mounted || die "The volume at $missing is not mounted"
if [[ -e slurmd/has-run ]]; then
    # Without its controller slurmd would try for a while and then sleep for longer.
    wait_until 300 controller_is_reachable || die "The controller does not answer"
    [[ -d $CONTAINERS ]] || wait_until 60 fail_jobs_from_before_boot || echo "Starting without a look at its jobs"
fi
[[ -d $CONTAINERS ]] || remove_dead_steps_files
mkdir -p /run/drover
if ((devices)) && [[ ! -d $CONTAINERS ]]; then
    wait_for_gpus
elif ((devices)); then
    # A mere restart neither waits for the driver nor touches the GPUs of running jobs.
    make_gpu_devices &
fi
until [[ ! -s slurmd/slices ]] || link_slices; do
    nap 10
done
plugin_mend || die "The plugin for containers could not be built"
started=$EPOCHSECONDS
if [[ -e slurmd/has-run || -e $GPU_FAULT ]]; then
    { wait_for_late_gpus && return_after_boot; } &
fi
install -d -m 1777 "$CONTAINERS"
: >slurmd/has-run
exec slurmd -D -Z -N "$name" --conf-server "$controller" --conf "$(<slurmd/definition)"
