# shellcheck shell=bash
# Workers' records in Slurm. Reservations, partitions and jobs all refer to them, so a record is deleted only once
# nothing does. A worker that is replaced keeps its record.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

# A file for each removed worker whose record has stayed, as a future node.
PARKED=$STATE/parked
STAND_IN=stand-in-for-

# remains_of RECORD WORKER...: sets `remains` to the record's other nodes. False where it has none of these.
remains_of() {
    local value all name
    setting_in "$1" Nodes
    all=$(names_in "$value")
    remains=()
    for name in $all; do
        [[ " ${*:2} " == *" $name "* ]] || remains+=("$name")
    done
    [[ ${remains[*]} != "${all//$'\n'/ }" ]]
}

# One over all the nodes, or over a partition's, follows them by itself.
follows_its_nodes() {
    [[ $1 == *' NodeSets=ALL '* || $1 =~ \ Flags=[^\ ]*(ALL|PART)_NODES ]]
}

# Takes the workers out of the partitions and reservations that name them. A reservation cannot be empty, so one that
# has no other node keeps them.
withdraw() {
    local records record remains
    records=$(records_of partitions && records_of reservations) || no_answer
    while read -r record; do
        ! follows_its_nodes "$record" || continue
        remains_of "$record" "$@" || continue
        [[ $record == PartitionName=* || ${remains[*]} ]] || continue
        scontrol update "${record%% *}" "Nodes=$(with_commas "${remains[@]}")" >/dev/null ||
            echo "Slurm did not shrink ${record%% *}, so it goes on naming $*"
    done <<<"$records"
}

# swap_in_reservations OLD NEW
swap_in_reservations() {
    local records record remains
    records=$(records_of reservations) || no_answer
    while read -r record; do
        ! follows_its_nodes "$record" || continue
        remains_of "$record" "$1" || continue
        record=${record%% *}
        scontrol update "$record" "Nodes=$(with_commas "${remains[@]}" "$2")" >/dev/null ||
            die "Slurm did not put $2 in the place of $1 in the reservation ${record#*=}. Take $1 out of it, then retry"
    done <<<"$records"
}

# lend_stand_in WORKER HARDWARE: within a second of a node's deletion, Slurm takes it out of its reservations and drops
# those that are then empty. So a future node holds the worker's places while its record is made anew.
lend_stand_in() {
    local name=$STAND_IN$1 nodes
    nodes=$(records_of nodes) || no_answer
    mkdir -p "$PARKED"
    : >"$PARKED/$name"
    [[ $nodes == *"NodeName=$name "* ]] || scontrol <<<"create NodeName=$name State=FUTURE $2" >/dev/null
    swap_in_reservations "$1" "$name"
}

# Also those of a step that was cut short. sweep_parked then deletes them.
relieve_stand_ins() {
    local note
    for note in "$PARKED/$STAND_IN"*; do
        swap_in_reservations "${note##*/}" "${note#"$PARKED/$STAND_IN"}"
    done
}

# The nodes that reservations and jobs name. At its next reconfigure, Slurm would end a job whose node has no record,
# and drop a reservation that has none.
nodes_in_demand() {
    local jobs reservations record value lists=()
    jobs=$(rows_of squeue --all --format='%n %x') && reservations=$(records_of reservations) || return
    while read -r record; do
        setting_in "$record" Nodes
        follows_its_nodes "$record" || lists+=(${value:+"$value"})
    done <<<"$reservations"
    mapfile -t -O "${#lists[@]}" lists < <(tr -s ' ' '\n' <<<"$jobs" | grep . | sort -u)
    names_in "${lists[@]}"
}

# Slurm deletes no node that it has marked as reserved, and takes the mark off one that becomes a future node.
delete_record() {
    scontrol update "NodeName=$1" State=DOWN 'Reason=Drover: removed' && scontrol update "NodeName=$1" State=FUTURE &&
        scontrol delete "NodeName=$1"
}

# Deletes the records of removed workers that nothing names any longer.
sweep_parked() {
    local parked=("$PARKED"/*) name needed nodes unneeded=()
    ((${#parked[@]})) || return 0
    needed=$(nodes_in_demand) || no_answer
    nodes=$(records_of nodes) || no_answer
    for name in "${parked[@]##*/}"; do
        if ! grep -q "^NodeName=$name .* State=FUTURE" <<<"$nodes"; then
            rm "$PARKED/$name"
        elif [[ $'\n'$needed$'\n' != *$'\n'"$name"$'\n'* ]]; then
            unneeded+=("$name")
        fi
    done
    ((${#unneeded[@]} == 0)) || ! delete_record "$(with_commas "${unneeded[@]}")" 2>/dev/null || rm "${unneeded[@]/#/$PARKED/}"
}
