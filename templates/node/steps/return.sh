#!/bin/bash
# Waits for a worker that has booted to answer the controller, and lifts the drain if it is Drover's.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

answers() {
    local record
    record=$(scontrol --oneliner show node "$(<node)") && [[ $record != *NOT_RESPONDING* ]] &&
        [[ $record =~ SlurmdStartTime=([0-9T:-]+) ]] &&
        (($(date -d "${BASH_REMATCH[1]}" +%s) >= EPOCHSECONDS - $(<booted_seconds_ago) - SECONDS))
}

wait_until 120 answers || die "slurmd on $(<node) has not registered with the controller"
mapfile -t lifts <lifts
lift node "${lifts[@]}"
read_reason "$(<node)"
[[ -z $found ]] || echo "It stays out of service: $found"
