# shellcheck shell=bash
# How active checks keep out of users' way. It asks only Slurm, so it works while the console is away.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"

CHECK=drover-check # the partition and the QOS, and how the names of jobs and reservations begin
GAVE_WAY='It gave way to'
# A job that waits for one of these would not start on a free worker either. Any other reason may be for want of one.
OTHER_REASONS='^(JobHeld|JobHold|job.requeued.in.held|launch.failed|Dependency|BeginTime|Assoc|QOS|Max[A-Z]|Partition(Down|Inactive|Config|NodeLimit|TimeLimit)|JobArrayTaskLimit|Licenses|Invalid|BadConstraints|AccountNotAllowed|Reservation)'
REQUESTS_LOOKED_AT=50

# Sets `check_jobs`, with a line "JOB RESERVATION NODE..." for each that runs, `places`, with a line "NODE PARTITION
# STATE" for each, and `wanted_by`, which gives a waiting job for each worker that one could use.
survey_demand() {
    local jobs job reservation nodes checked='' partitions count required name looked=0
    declare -gA wanted_by=()
    check_jobs=''
    jobs=$(rows_of squeue --all --states=PENDING,RUNNING --format='%T|%i|%P|%D|%n|%N|%v|%r') &&
        places=$(rows_of sinfo --all --Node --format='%N %R %T') || return
    while IFS='|' read -r _ job _ _ _ nodes reservation _; do
        [[ $nodes != *[[,]* ]] || nodes=$(names_in "$nodes" | xargs)
        check_jobs+="$job $reservation $nodes"$'\n'
        checked+=" $nodes"
    done < <(grep -E "^RUNNING\|[0-9]+\|$CHECK\|" <<<"$jobs")
    while IFS='|' read -r job partitions count required; do
        # Past the limit nothing is worked out, and every worker counts as wanted.
        ((++looked <= REQUESTS_LOOKED_AT)) || partitions='' count=1 required=''
        for name in $(workers_for "$partitions" "${count%%[!0-9]*}" "$(names_in "$required" | xargs)" "$checked"); do
            wanted_by[$name]=${wanted_by[$name]:-$job}
        done
        ((looked <= REQUESTS_LOOKED_AT)) || break
    done < <(awk -F '|' -v ours="$CHECK" -v other="$OTHER_REASONS" \
        '$1 == "PENDING" && $3 != ours && $8 !~ other && !seen[$3, $4, $5]++ { sub(/_\[.*/, "", $2); print $2 "|" $3 "|" $4 "|" $5 }' <<<"$jobs")
}

# workers_for PARTITIONS COUNT REQUIRED CHECKED: those that a job could use, or none if there would be too few even
# without the checks.
workers_for() {
    awk -v partitions=",$1," -v count="$2" -v required="$3" -v checked=" $4 " '
        BEGIN { is_confined = split(required, names, " ") >= count + 0 && required != "" }
        (partitions == ",," || index(partitions, "," $2 ",")) && (!is_confined || index(" " required " ", " " $1 " ")) &&
            ($3 !~ /^(alloc|down|drain|fail|inval|future)/ || index(checked, " " $1 " ")) && !seen[$1]++ { usable[++found] = $1 }
        END { if (found >= count + 0) for (i = 1; i <= found; i++) print usable[i] }' <<<"$places"
}

# Ends every check that is in somebody's way, and not only the caller's. A drain means that somebody wants the worker
# empty, unless the check has a reservation: then the worker was drained before.
give_way() {
    local job reservation nodes name cause
    survey_demand || return 0
    while read -r job reservation nodes; do
        cause=''
        for name in $nodes; do
            [[ $reservation == "$CHECK"* || ! $'\n'$places =~ $'\n'"$name $CHECK drain" ]] || cause="a drain of $name"
            [[ ! ${wanted_by[$name]:-} || $'\n'$places =~ $'\n'"$name $CHECK drain" ]] || cause="job ${wanted_by[$name]}"
        done
        [[ ! $cause ]] || scontrol update "JobId=$job" "Comment=$GAVE_WAY $cause" || true
        [[ ! $cause ]] || echo "$job"
    done <<<"$check_jobs" | xargs --no-run-if-empty scancel || true
}

# keep_giving_way CHECKS: each check looks out for all, at random times and the more seldom the more there are. So one of
# them looks every second or two, and none depends on another.
keep_giving_way() {
    local count=$1
    while nap "$((RANDOM % (count < 30 ? 3 * count : 90) + 1))"; do
        give_way
        count=$(grep -c . <<<"${check_jobs:-}") || count=1
    done
}
