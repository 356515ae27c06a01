# shellcheck shell=bash
# Slurm starts no job on a drained worker. So for its check the worker is reserved and resumed, and drained again as
# soon as the job has started. A note holds its reason meanwhile, in case the script is killed.
# shellcheck source=drain.sh
. "${BASH_SOURCE[0]%/*}/drain.sh"
# shellcheck source=check-way.sh
. "${BASH_SOURCE[0]%/*}/check-way.sh"

CHECKS=$STATE/checks
OPENED=$CHECKS/opened

# After read_nodes.
open_worker() {
    mkdir -p "$OPENED"
    echo "${reasons[$1]}" >"$OPENED/$1.new"
    sync "$OPENED/$1.new"
    mv "$OPENED/$1.new" "$OPENED/$1.reason"
    sync "$OPENED"
    scontrol update "NodeName=$1" State=RESUME
}

# A reason that a person has given meanwhile stays.
close_workers() {
    local note name
    for note in "$OPENED"/*.reason; do
        name=$(basename "$note" .reason)
        read_nodes
        [[ ! -v reasons[$name] ]] || is_held_by_person "$name" ||
            scontrol update "NodeName=$name" State=DRAIN "Reason=$(<"$note")"
        rm "$note"
    done
}

# After close_workers. Slurm refuses to delete one whose job has not ended.
end_reservations() {
    local records name
    records=$(records_of reservations) || no_answer
    while read -r name _; do
        [[ $name != "ReservationName=$CHECK-"* ]] || scontrol delete "$name" 2>/dev/null || true
    done <<<"$records"
}
