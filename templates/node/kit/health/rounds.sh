# shellcheck shell=bash
# Runs a worker's health checks. Each has a process and a lock of its own, so one that hangs delays no other, and is not
# started twice. One that fails changes nothing: what it found before stands.
HEALTH_KIT=${BASH_SOURCE[0]%/*}
# shellcheck source=../common.sh
. "$HEALTH_KIT/../common.sh"
# shellcheck source=findings.sh
. "$HEALTH_KIT/findings.sh"
# shellcheck source=gpus.sh
. "$HEALTH_KIT/gpus.sh"
# shellcheck source=machine.sh
. "$HEALTH_KIT/machine.sh"
# shellcheck source=verdict.sh
. "$HEALTH_KIT/verdict.sh"
# shellcheck source=/dev/null
[[ ! -e /run/local/gpu/machine.sh ]] || . /run/local/gpu/machine.sh
# A log that cannot be written must not end a check.
set +e
export LC_ALL=C

CHECKS=(xids gpus details nvlinks dcgm ports mounts disks clock)
QUICK_CHECKS=(xids gpus ports disks)
JOB_WAITS_SECONDS=0.6
# Longer than the limit of any one program that a check calls.
FIRST_ROUND_SECONDS=150
# Made by services/slurmd.sh. Until then the GPUs may still be coming up.
SLURMD_HAS_RUN=/run/drover/containers
OWN_CGROUPS=/proc/self/cgroup

is_ready() {
    [[ -d $SLURMD_HAS_RUN && -e $STATE/enabled/slurmd ]] && read_settings && node=$(<"$STATE/slurmd/name") || return
    [[ -d $HEALTH/scratch && -d $BEST ]] || mkdir -p "$HEALTH"/{found,failed,counts,scratch} "$BEST" || [[ -d $HEALTH/scratch ]]
}

# bounded SECONDS COMMAND...: into the file `output`, since a program that is stuck in a driver would hold a pipe open.
bounded() {
    timeout --signal=KILL "$@" >"$output" 2>&1
}

# In a process group of its own and without the caller's output, or Slurm would wait for it and then kill it.
detach() {
    local log=$LOGS/health.log
    { : >>"$log"; } 2>/dev/null || log=/dev/null
    set -m
    "$@" </dev/null >>"$log" 2>&1 &
    set +m
}

applies() {
    case $1 in
    xids | gpus | details | nvlinks | dcgm) ((gpus_planned)) ;;
    ports) has_ports ;;
    esac
}

run_check() {
    local output=$HEALTH/scratch/$1 cause=''
    local -A sighted=()
    flock --wait 0.5 9 || return
    : >"$output"
    if "check_$1"; then
        conclude "$1"
        [[ ! -e $HEALTH/failed/$1 ]] || rm "$HEALTH/failed/$1"
    else
        read -r -n 200 cause <"$output"
        [[ -e $HEALTH/failed/$1 ]] || say "The check of $1 could not run: ${cause:-no answer}"
        : >"$HEALTH/failed/$1"
    fi
} 9>"$HEALTH/scratch/$1.lock"

# As the prolog is with PrologFlags=RunInJob. nvidia-smi then shows only the job's GPUs, and the others would seem lost.
is_inside_job() {
    [[ -e $OWN_CGROUPS && $(<"$OWN_CGROUPS") == */step_* ]]
}

run_checks() {
    local check pids=()
    for check; do
        if [[ $check == @(gpus|details|nvlinks) ]] && is_inside_job; then
            continue
        elif applies "$check"; then
            run_check "$check" &
            pids+=("$!")
        else
            replace "$HEALTH/found/$check"
        fi
    done
    ((${#pids[@]} == 0)) || wait "${pids[@]}"
}

# The first time, each check must have had its say, and nothing be in doubt. A repair waits for that after a reboot.
note_run() {
    local now check first_at
    read_now
    if [[ ! -e $HEALTH/ran ]]; then
        read -r first_at <"$HEALTH/first-at"
        for check in "${CHECKS[@]}"; do
            [[ -e $HEALTH/found/$check || -e $HEALTH/failed/$check ]] && continue
            ((now - first_at >= FIRST_ROUND_SECONDS)) || return
            : >"$HEALTH/failed/$check"
        done
        read_faults
        ((!doubts)) || return
    fi
    replace "$HEALTH/ran" "$now"
}

full_round() {
    local now faults doubts
    read_now
    echo "$now" >"$HEALTH/began-at"
    [[ -e $HEALTH/first-at ]] || echo "$now" >"$HEALTH/first-at"
    run_checks "${CHECKS[@]}"
    note_run
    settle
}

# part_round CHECK...: it asks Slurm nothing while all is well.
part_round() {
    local faults doubts
    run_checks "$@"
    [[ -e $HEALTH/ran || ! -e $HEALTH/first-at ]] || note_run
    read_faults
    [[ ! ${faults[*]} && ! -e $HEALTH/held ]] || settle
}

# give_time SECONDS COMMAND...: starts it, and waits that long at most. It then goes on by itself.
give_time() {
    local ended
    exec {ended}<> <(:)
    detach and_tell "$ended" "${@:2}"
    read -rt "$1" -u "$ended" _
}

and_tell() {
    "${@:2}"
    echo >&"$1"
}

# True where the job must not start here. What a check finds too late for this job, the service drains for.
bars_job() {
    local faults doubts
    is_ready && ((drains)) || return
    give_time "$JOB_WAITS_SECONDS" run_checks "${QUICK_CHECKS[@]}"
    read_faults
    ((${#faults[@]})) && turn_away
}
