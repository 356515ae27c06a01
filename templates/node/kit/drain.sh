# shellcheck shell=bash
# Draining and resuming workers. Slurm keeps one reason for a node, and Drover knows its own by how they begin. It never
# replaces or lifts a person's.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

# shellcheck disable=SC2034 # for the steps
UNTESTED='Drover: untested' IMAGE_UPDATE='Drover: image update'

# The states of a job that holds its nodes. To squeue, one that is paused by a signal is not RUNNING.
HOLDING=RUNNING,SUSPENDED,CONFIGURING,STOPPED,SIGNALING,RESIZING

# lacks_reason STATE REASON: sinfo says "none" where there is no reason, but people give that very reason too.
lacks_reason() {
    [[ $2 == none && $1 != @(drain|down|fail)* ]]
}

# read_reasons FILE: sets `known` to those of the file's nodes that Slurm has, and their `reasons` and `authors`.
read_reasons() {
    local all name state author reason
    declare -gA reasons=() authors=()
    known=()
    all=$(sinfo --all --noheader --Node --format='%N %T %u %E') || die "The controller does not answer"
    while read -r name state author reason; do
        [[ $name ]] || continue
        ! lacks_reason "$state" "$reason" || reason=''
        reasons[$name]=$reason
        authors[$name]=$author
    done <<<"$all"
    while read -r name; do
        [[ -z $name || ! -v reasons[$name] ]] || known+=("$name")
    done <"$1"
}

# After read_reasons. Slurm's own complaints are about the machine.
is_held_by_person() {
    [[ ${reasons[$1]} && ${authors[$1]} != slurm && ${reasons[$1]} != @('Drover: '|'Kill task failed'|'Prolog error'|'Epilog error')* ]]
}

# lift FILE BEGINNING: resumes those of the file's nodes whose reason begins so.
lift() {
    local name
    read_reasons "$1"
    for name in "${known[@]}"; do
        [[ ${reasons[$name]} == "$2"* ]] || continue
        scontrol update "NodeName=$name" State=RESUME
        echo "Resumed $name"
    done
}

# reason_of NODE: empty where it has none.
reason_of() {
    local line state reason
    line=$(sinfo --noheader --Node --nodes="$1" --format='%T %E') || die "The controller does not answer"
    read -r state reason <<<"$line"
    [[ -n $state ]] || die "Slurm does not know $1"
    lacks_reason "$state" "$reason" || echo "$reason"
}

# drain NODE REASON [BEGINNING]: where the node has no reason yet, or one that begins so. Slurm's note that a node does
# not respond is nobody's decision, and gives way too.
drain() {
    local reason
    reason=$(reason_of "$1")
    if [[ -z $reason || $reason == 'Not responding' || $reason == "${3:-$2}"* ]]; then
        scontrol update "NodeName=$1" State=DRAIN "Reason=$2"
    else
        echo "$1 is out of service already: $reason"
    fi
}

# resume NODE BEGINNING: where its reason begins so.
resume() {
    local reason
    reason=$(reason_of "$1")
    if [[ -n $reason && $reason == "$2"* ]]; then
        scontrol update "NodeName=$1" State=RESUME
    elif [[ -n $reason ]]; then
        echo "$1 stays out of service: $reason"
    fi
}

# jobs_on NODES [FORMAT]: the ids of the jobs that hold any of them.
jobs_on() {
    squeue --all --array --noheader --nodelist="$1" --states="$HOLDING,COMPLETING" --format="${2:-%i}"
}

# evict NODES: requeues their jobs, and cancels those that cannot be requeued.
evict() {
    local jobs job
    jobs=$(squeue --all --array --noheader --nodelist="$1" --states="$HOLDING" --format=%A)
    for job in $jobs; do
        if [[ $(squeue --all --noheader --jobs="$job" --Format=JobID,Requeue | awk -v id="$job" '$1 == id { print $2 }') == 1 ]] &&
            scontrol requeue "$job" 2>/dev/null; then
            echo "Requeued job $job"
        else
            scancel "$job"
            echo "Cancelled job $job, which cannot be requeued"
        fi
    done
}
