#!/bin/bash
# Closes the partitions that go to new jobs, and reports how many jobs they still have. Slurm would end those.
# shellcheck source=../kit/evict.sh
. kit/evict.sh
# shellcheck source=../kit/partitions.sh
. kit/partitions.sh
# shellcheck source=../kit/cron.sh
. kit/cron.sh

partitions=$(<partitions)

# Slurm deletes no partition that a reservation belongs to.
refuse_if_reserved() {
    local reservations record value
    reservations=$(records_of reservations) || no_answer
    while read -r record; do
        setting_in "$record" PartitionName
        record=${record%% *}
        [[ ! $value || ,$partitions, != *,$value,* ]] ||
            die "The reservation ${record#*=} belongs to the partition $value. Delete it, or give it another partition"
    done <<<"$reservations"
}

# Such a job never leaves the queue, and cannot be moved.
refuse_if_scheduled() {
    local jobs found
    jobs=$(rows_of squeue --all --partition="$partitions" --format='%A %u') || no_answer
    found=$(awk 'FILENAME == ARGV[1] { cron[$1]; next } $1 in cron { print $1 " of " $2; exit }' <(list_cron_jobs) - <<<"$jobs")
    [[ ! $found ]] ||
        die "Job $found is a scrontab entry in a partition that is to go. Have its owner name another partition, or cancel it"
}

close() {
    local record value wanted=INACTIVE
    record=$(grep "^PartitionName=$1 " <<<"$records") || return 0
    setting_in "$record" State
    [[ -e $CLOSED/$1 ]] || echo "$value" >"$CLOSED/$1"
    [[ -e now || $(<"$CLOSED/$1") != @(UP|DRAIN) ]] || wanted=DRAIN
    [[ $value == "$wanted" ]] || scontrol update "PartitionName=$1" "State=$wanted"
}

# Sets `waiting` to a line for each queued job, or range of an array's tasks: its name, then its partitions that stay.
read_waiting() {
    waiting=$(SLURM_BITSTR_LEN=0 rows_of squeue --all --partition="$partitions" --states=PENDING --format='%i %P') || no_answer
    waiting=$(awk -v leaving=",$partitions," 'NF {
        sub(/%[0-9]+/, "", $1); staying = ""
        for (count = split($2, name, ","); count; count--) if (!index(leaving, "," name[count] ",")) staying = "," name[count] staying
        if ($1 !~ /:/) { print $1, substr(staying, 2); next }
        # scontrol takes no step, as in 812_[0-100:2].
        split($1, part, /[^0-9]+/)
        for (task = part[2] + 0; task <= part[3] + 0; ) {
            for (tasks = ""; task <= part[3] + 0 && length(tasks) < 4000; task += part[4]) tasks = tasks "," task
            print part[1] "_[" substr(tasks, 2) "]", substr(staying, 2)
        }
    }' <<<"$waiting")
}

# A job goes on waiting in its other partitions. One that has no other goes to main.
move_waiting() {
    local job staying
    while read -r job staying; do
        [[ $job ]] || continue
        scontrol update "JobId=$job" "Partition=${staying:-main}" 2>complaint ||
            die "Job $job could not be moved to ${staying:-main}: $(tail -n 1 complaint)"
        echo "Moved job $job to ${staying:-main}"
    done <<<"$waiting"
}

# count_jobs STATES: sets `count`. A job that has started counts in the partition where it runs.
count_jobs() {
    local jobs
    jobs=$(queue --partition="$partitions" --states="$1" --format=%P) || no_answer
    count=$(awk -F , -v leaving=",$partitions," -v states="$1" 'NF {
        for (i = 1; i <= (states == "PENDING" ? NF : 1); i++) if (!index(leaving, "," $i ",")) next
        count++
    } END { print count + 0 }' <<<"$jobs")
}

has_none() {
    count_jobs "$1"
    ((count == 0))
}

refuse_if_reserved
refuse_if_scheduled
records=$(records_of partitions) || no_answer
mkdir -p "$CLOSED"
for partition in ${partitions//,/ }; do
    close "$partition"
done
if [[ -e now ]]; then
    evict_as_confirmed now --partition="$partitions"
    wait_until 20 has_none COMPLETING || true
fi
left=0
for states in PENDING "$HOLDING,COMPLETING"; do
    [[ $states == PENDING && -e now ]] || { count_jobs "$states" && left=$((left + count)); }
done
# Moving comes last, so that Cancel finds the queue as it was.
if ((left == 0)); then
    read_waiting
    move_waiting
    count_jobs "$HOLDING,COMPLETING"
    left=$count
fi
echo "jobs left: $left"
