#!/bin/bash
# Starts those jobs of an active check that have not been started, and says how each stands. `jobs` has a line
# "ID GPUS NODE[,NODE]" for each. The console reads the lines "job ID: ..." and "free: ...".
# shellcheck source=../kit/check-opening.sh
. kit/check-opening.sh
# shellcheck source=../kit/test-partition.sh
. kit/test-partition.sh

START_SECONDS=45 # a round of the backfill scheduler, and some
OPEN_SECONDS=20
MINUTES=(0 4 18 48)
PAIR_MINUTES=5
job_name=$CHECK-$(<operation)
started=$CHECKS/$(<operation) # a file for each job, with its id in Slurm
level=$(<level)
opens=$(<opens)
own=" $(xargs <workers) "

# Whether it is drained for the reason that this check is about.
may_open() {
    [[ $opens && $own == *" $1 "* && ${reasons[$1]:-} == "$opens"* ]]
}

# Sets `obstacle`, which is empty where the worker can be checked now.
find_obstacle() {
    local state=${states[$1]:-}
    obstacle=''
    if [[ ! $state ]]; then
        obstacle="Slurm does not know $1"
    elif [[ $state == *NOT_RESPONDING* ]]; then
        obstacle="$1 does not answer Slurm"
    elif [[ ${cpus_in_use[$1]:-} != 0 || $state == *COMPLETING* ]]; then
        obstacle="$1 has a job"
    elif may_open "$1"; then
        return 0
    elif [[ ${reasons[$1]} ]]; then
        obstacle="$1 is out of service: ${reasons[$1]}"
    elif [[ $reserved == *" $1 "* ]]; then
        obstacle="$1 is reserved"
    elif [[ ${wanted_by[$1]:-} ]]; then
        obstacle="Job ${wanted_by[$1]} waits for $1"
    elif [[ $state != IDLE* || $state == *@(PLANNED|POWER|REBOOT)* ]]; then
        obstacle="$1 is not idle, but $state"
    fi
}

# submit ID GPUS NODES: held, since only then can root give it a QOS that counts towards nobody's fair share.
submit() {
    local nodes name closed=() minutes=${MINUTES[level]} options=() pair=() said
    IFS=, read -ra nodes <<<"$3"
    for name in "${nodes[@]}"; do
        find_obstacle "$name"
        [[ ! $obstacle ]] || { echo "job $1: blocked $obstacle" && return; }
        ! may_open "$name" || closed+=("$name")
    done
    [[ ${has_partition:-} ]] || make_own_partition "$CHECK" 0 60 'active checks' UsageFactor=0
    has_partition=yes
    ((${#nodes[@]} == 1)) || minutes=$PAIR_MINUTES pair=("${nodes[@]}")
    (($2 == 0)) || options+=(--gres="gpu:$2")
    if ((${#closed[@]})); then
        # As maintenance, it may overlap any other. FLEX lets the job have a partner from outside.
        scontrol create "ReservationName=$CHECK-$1" "Nodes=$(with_commas "${closed[@]}")" Users=root StartTime=now \
            Duration=UNLIMITED Flags=MAINT,IGNORE_JOBS,FLEX >/dev/null || true
        options+=(--reservation="$CHECK-$1")
    fi
    if said=$(env --ignore-environment PATH="$PATH" HOME=/root sbatch --parsable --hold --job-name="$job_name" \
        --partition="$CHECK" --nodelist="$3" --nodes="${#nodes[@]}" --ntasks-per-node=1 --exclusive --mem=0 \
        --time="$minutes" --deadline="now+$((minutes + 2))minutes" --no-requeue --chdir=/ --output=/dev/null \
        --comment="Drover's active check, at no cost to anybody" "${options[@]}" \
        --wrap="exec bash $STATE/kit/check-job.sh $1 $level $2 $(<mib) $(grep -c . jobs) ${pair[*]}" 2>complaint); then
        echo "${said%%;*}" >"$started/$1"
        to_open+=("${closed[@]}")
    else
        echo "job $1: over Slurm refused its job: $(tail -n 1 complaint)"
    fi
}

release_held() {
    local held
    held=$(queue --name="$job_name" --user=root --states=PENDING --format='%i %r') || no_answer
    held=$(awk '$2 ~ /^JobHeld/ { print $1 }' <<<"$held" | paste -sd ,)
    [[ $held ]] || return 0
    scontrol update "JobId=$held" "QOS=$CHECK"
    scontrol release "$held"
}

reserved_have_started() {
    local waiting
    waiting=$(queue --name="$job_name" --user=root --states=PENDING --format=%v) && [[ $waiting != *"$CHECK"* ]]
}

report_jobs() {
    local rows id number state submitted reason comment
    local -A row_of=()
    rows=$(SLURM_TIME_FORMAT=%s queue --name="$job_name" --user=root --states=all --format='%i|%T|%V|%r|%k') || no_answer
    while IFS='|' read -r number state; do
        [[ ! $number ]] || row_of[$number]=$state
    done <<<"$rows"
    while read -r id _; do
        [[ -s $started/$id ]] || continue
        number=$(<"$started/$id")
        IFS='|' read -r state submitted reason comment <<<"${row_of[$number]:-}"
        case $state in
        PENDING)
            if ((EPOCHSECONDS - submitted < START_SECONDS)); then
                echo "job $id: waiting"
            else
                scancel "$number"
                echo "job $id: over Slurm did not start its job: $reason"
            fi
            ;;
        RUNNING | CONFIGURING | COMPLETING | SUSPENDED | STOPPED | SIGNALING) echo "job $id: running" ;;
        '') echo "job $id: over Its job ended early" ;;
        *) [[ $comment == "$GAVE_WAY"* ]] && echo "job $id: over $comment" || echo "job $id: over Its job ended as $state" ;;
        esac
    done <./jobs
}

report_free() {
    local name free=''
    for name in "${!states[@]}"; do
        find_obstacle "$name"
        [[ $obstacle ]] || free+=" $name"
    done
    echo "free:$free"
}

# Sets `reserved` to the workers that are so now, or will be before a job of this check must end. Their state shows
# it only some seconds late.
find_reserved() {
    local records record lists=()
    records=$(SLURM_TIME_FORMAT=%s records_of reservations) || no_answer
    while read -r record; do
        [[ $record != "ReservationName=$CHECK-"* && $record =~ \ StartTime=([0-9]+)\ EndTime=([0-9]+) ]] || continue
        ((BASH_REMATCH[1] < EPOCHSECONDS + 60 * MINUTES[level] && BASH_REMATCH[2] > EPOCHSECONDS)) || continue
        setting_in "$record" Nodes
        lists+=(${value:+"$value"})
    done <<<"$records"
    reserved=" $(names_in "${lists[@]}" | xargs) "
}

survey() {
    read_nodes
    find_reserved
    survey_demand || no_answer
}

close_workers
trap close_workers EXIT
trap 'exit 143' TERM
mkdir -p "$started"
to_open=()
survey
while read -r id gpus nodes; do
    [[ ! $id || -s $started/$id ]] || submit "$id" "$gpus" "$nodes"
done <./jobs
release_held
if ((${#to_open[@]})); then
    read_nodes
    for name in "${to_open[@]}"; do
        ! may_open "$name" || open_worker "$name"
    done
    wait_until $OPEN_SECONDS reserved_have_started || true
    close_workers
fi
report_jobs
end_reservations
survey
report_free
