#!/bin/bash
# Closes the partitions that go to new jobs, and reports how many jobs they still have. Slurm would end those.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

partitions=$(<partitions)

jobs_in() {
    squeue --all --noheader --partition="$partitions" --states="$1" --format=%A
}

close() {
    local record wanted=INACTIVE
    record=$(scontrol --oneliner show partition "$1" 2>&1) || true
    [[ $record == PartitionName=* ]] || return 0
    [[ -e now || $record != *' State='@(UP|DRAIN)' '* ]] || wanted=DRAIN
    [[ $record == *" State=$wanted "* ]] || scontrol update "PartitionName=$1" "State=$wanted"
}

clear_out() {
    local job running
    running=$(jobs_in "$HOLDING")
    for job in $running; do
        if scontrol requeue "$job" 2>/dev/null; then
            echo "Requeued job $job"
        elif scancel "$job"; then
            echo "Cancelled job $job, which cannot be requeued"
        fi
    done
    wait_until 20 has_none "$HOLDING,COMPLETING" || return 0
    for job in $(jobs_in PENDING); do
        ! scontrol update "JobId=$job" Partition=main 2>complaint || echo "Moved job $job to main"
    done
    has_none PENDING || die "A queued job could not be moved to main: $(tail -n 1 complaint)"
}

has_none() {
    local found
    found=$(jobs_in "$1") && [[ ! $found ]]
}

# Reading slurm.conf again is what opens them after Cancel.
# shellcheck disable=SC2153 # STATE is from the prelude
: >"$STATE/outdated/configuration"
for partition in ${partitions//,/ }; do
    close "$partition"
done
[[ ! -e now ]] || clear_out
left=$(squeue --all --noheader --array --partition="$partitions" --format=%i | wc -l)
echo "jobs left: $left"
