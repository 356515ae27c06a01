# shellcheck shell=bash
# A stray is a job that runs on this worker and that a restored controller does not know to be running. Slurm cannot
# adopt one, and kills it as soon as slurmd reports it. slurmd finds its jobs by their sockets, so those are put aside.
# The job then runs to its end, and the worker stays drained until it has.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

SPOOL=$STATE/slurmd/spool
STRAYS=$STATE/slurmd/strays
STRAY_REASON='Drover: finishing a job from before the controller was replaced'

# A line for each step on this node: JOB STEP PID.
list_steps() {
    { grep -saoE '^slurmstepd: \[[0-9]+\.[a-z0-9]+' /proc/[0-9]*/cmdline /dev/null || true; } |
        sed -E 's|^/proc/([0-9]+)/[^[]*\[([0-9]+)\.|\2 \1 |' | awk '{ print $1, $3, $2 }'
}

children_of() {
    { grep -slE "^PPid:\s$1\$" /proc/[0-9]*/status || true; } | cut -d / -f 3
}

hide_stray() {
    local sockets=("$SPOOL"/*_"$1".*)
    mkdir -p "$STRAYS/$1"
    ((${#sockets[@]} == 0)) || mv -t "$STRAYS/$1" "${sockets[@]}"
}

# Slurm tells a job its time limit from 23.02 on.
is_overdue() {
    local end
    end=$(grep -saz -m 1 '^SLURM_JOB_END_TIME=' "/proc/$1/environ" | tr -d '\0') || return 1
    [[ ${end#*=} =~ ^[1-9][0-9]{0,11}$ ]] && ((EPOCHSECONDS > ${end#*=}))
}

# only_waits STEP PID: it holds the allocation, or a place for SSH sessions, and would never end by itself.
only_waits() {
    [[ $1 == extern ]] || pgrep --parent "$2" --full "^/bin/bash $STATE/kit/job-ssh.sh wait_in " >/dev/null
}

# tend_stray JOB STEPS: does what the controller would. It ends the job at its time limit, and ends the steps that only
# wait once they are the last.
tend_stray() {
    local steps step pid child is_over=true
    steps=$(grep "^$1 " <<<"$2") || { rm -r "${STRAYS:?}/$1" && return; }
    while read -r _ step pid; do
        only_waits "$step" "$pid" || is_over=false
    done <<<"$steps"
    while read -r _ step pid; do
        for child in $(children_of "$pid"); do
            if $is_over || is_overdue "$child"; then
                kill -TERM "$child" || true
            fi
        done
    done <<<"$steps"
}

# It goes over no other reason, and drains again where that is lifted.
tend_strays() {
    local -x SLURM_CONF_SERVER
    local name record steps left folder
    name=$(<"$STATE/slurmd/name") SLURM_CONF_SERVER=$(<"$STATE/slurmd/controller") steps=$(list_steps)
    for folder in "$STRAYS"/*; do
        tend_stray "${folder##*/}" "$steps"
    done
    left=("$STRAYS"/*)
    record=$(scontrol show node "$name" 2>/dev/null) || return
    if ((${#left[@]})); then
        [[ $record == *Reason=* ]] || scontrol update "NodeName=$name" State=DRAIN "Reason=$STRAY_REASON"
    elif [[ $record != *"Reason=$STRAY_REASON"* ]] || scontrol update "NodeName=$name" State=RESUME; then
        rmdir "$STRAYS"
    fi
}
