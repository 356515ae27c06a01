# shellcheck shell=bash
# Draining and resuming workers. Slurm keeps one reason for a node, and Drover knows its own by how they begin. It never
# replaces or lifts a person's.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# shellcheck disable=SC2034 # for the steps
UNTESTED='Drover: untested' IMAGE_UPDATE='Drover: image update' REPLACE='Drover: replace'

# A line for each node: NAME STATE CPUS_IN_USE AUTHOR REASON. Not from sinfo, which omits a node that is in no partition.
describe_nodes() {
    scontrol --all show nodes | awk '
        function flush() { if (name) print name, state, cpus, author, reason; author = "-"; reason = "" }
        { answered = 1 }
        /^NodeName=/ { flush(); name = substr($1, 10) }
        /^   CPUAlloc=/ { cpus = substr($1, 10) }
        /^   State=/ { state = substr($1, 7) }
        /^   Reason=/ {
            reason = substr($0, 11)
            if (match(reason, / \[[^] @]+@[^]]*\]$/)) {
                author = substr(reason, RSTART + 2); sub(/@.*/, "", author)
                reason = substr(reason, 1, RSTART - 1)
            }
        }
        END { flush(); exit !answered }'
}

# Sets `states`, `cpus_in_use`, `reasons` and `authors` for the nodes that Slurm has.
read_nodes() {
    local all name state cpus author reason
    declare -gA states=() cpus_in_use=() reasons=() authors=()
    all=$(describe_nodes) || no_answer
    while read -r name state cpus author reason; do
        [[ $name && $state != FUTURE* ]] || continue
        # shellcheck disable=SC2034 # for the steps
        states[$name]=$state cpus_in_use[$name]=$cpus reasons[$name]=$reason authors[$name]=$author
    done <<<"$all"
}

# read_reasons FILE: `read_nodes`, and sets `known` to those of the file's nodes that Slurm has.
read_reasons() {
    local name
    read_nodes
    known=()
    while read -r name; do
        [[ -z $name || ! -v reasons[$name] ]] || known+=("$name")
    done <"$1"
}

# After read_nodes. Slurm's own complaints are about the machine. It adds its own after a person's reason and " : ", and
# then names itself as the author. webapp/model/nodes/slurm_node.c has the same rule.
is_held_by_person() {
    [[ ${reasons[$1]} && ${reasons[$1]} != @('Drover: '|'Kill task failed'|'Prolog error'|'Epilog error')* ]] &&
        [[ ${authors[$1]} != slurm || ${reasons[$1]} == *' : '* && ${reasons[$1]} != @('Not responding'|'Node unexpectedly'|'Low '|gres/)* ]]
}

# lift FILE BEGINNING...: resumes, all at once, those of the file's nodes whose reason begins with any of them.
lift() {
    local name beginning lifted=()
    read_reasons "$1"
    for name in "${known[@]}"; do
        for beginning in "${@:2}"; do
            [[ ${reasons[$name]} != "$beginning"* ]] || lifted+=("$name")
        done
    done
    ((${#lifted[@]})) || return 0
    scontrol update "NodeName=$(with_commas "${lifted[@]}")" State=RESUME
    echo "Resumed ${lifted[*]}"
}

# read_reason NODE: sets `found`, which is empty where it has none.
read_reason() {
    read_nodes
    [[ -v reasons[$1] ]] || die "Slurm does not know $1"
    found=${reasons[$1]}
}

# drain NODE REASON [BEGINNING]: where the node has no reason yet, or one that begins so. Slurm's note that a node does
# not respond is nobody's decision, and gives way too. So does that of the node's own checks, which would lift it.
drain() {
    local found
    read_reason "$1"
    if [[ -z $found || $found == @('Not responding'|'Drover: health: '*) || $found == "${3:-$2}"* ]]; then
        scontrol update "NodeName=$1" State=DRAIN "Reason=$2"
    else
        echo "$1 is out of service already: $found"
    fi
}

# resume NODE BEGINNING: where its reason begins so.
resume() {
    local found
    read_reason "$1"
    if [[ -n $found && $found == "$2"* ]]; then
        scontrol update "NodeName=$1" State=RESUME
    elif [[ -n $found ]]; then
        echo "$1 stays out of service: $found"
    fi
}
