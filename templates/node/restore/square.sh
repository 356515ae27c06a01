#!/bin/bash
# Starts slurmctld on the unpacked copy, out of the other nodes' reach, and sees to it that no job runs again that may
# have ended since. `evidence` is what the workers and the console know. Without a copy it only
# settles the first job id, and all that runs is a stray.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh
# shellcheck source=../kit/saved-state.sh
. kit/saved-state.sh
# shellcheck source=../kit/strays.sh
. kit/strays.sh
# shellcheck source=../kit/cron.sh
. kit/cron.sh
# shellcheck source=database.sh
. database.sh

export SLURM_TIME_FORMAT=%s
VERDICTS=$RESTORE/verdicts
AFTER='after the copy from which the controller was restored'
declare -A COMMENTS=(
    [cancelled]="it was cancelled $AFTER"
    [running]="it was started $AFTER, and was still running outside the queue. Releasing this record runs it again"
    [started]="it was started $AFTER, and may have ended. Release it to run it again"
    [gone]="it left its worker $AFTER, and may have ended well. Release it to run it again"
    [task]="a task of this array may have run $AFTER. Release it if it has not"
    [silent]="it may have run or ended $AFTER, on a worker that did not answer"
    [unseen]="it may have been cancelled $AFTER. Release it if it is still wanted"
)

choose_first_job_id() {
    local highest most first
    highest=$(awk -v highest="$(<highest)" '$1 ~ /^(step|launch)$/ && $2 + 0 > highest + 0 { highest = $2 } END { printf "%d\n", highest }' evidence)
    most=$(sed -nE 's/^MaxJobId=([0-9]+).*/\1/Ip' slurm.conf | tail -n 1)
    first=$(first_job_id "$highest" "$(<margin)" "${most:-67043328}")
    ! grep -qiE '^FirstJobId=' slurm.conf || (($(sed -nE 's/^FirstJobId=([0-9]+).*/\1/Ip' slurm.conf | tail -n 1) < ${first:-0})) || first=''
    echo "$first" >"$RESTORE/first-job-id"
    [[ ! $first ]] || put "$RESTORE/first-job-id" "$FIRST_JOB_ID"
}

# Of six or more tasks that wait at even steps, as in 1-21:2, squeue leaves out the last unless it is asked for by its
# id. It fails on a lone id that does not exist, so the task before goes with it.
list_last_tasks() {
    awk 'split($1, id, "_") == 2 && $2 == id[1] { step[$2] = id[2] - last[$2]; last[$2] = id[2]; count[$2]++ }
        END { for (array in count) if (count[array] >= 5 && step[array] > 1) print array "_" last[array], array "_" (last[array] + step[array]) }' \
        restored-queue | xargs | tr ' ' ,
}

read_queue() {
    local format tasks
    printf -v format '%s:0 ,' JobArrayID JobID State SubmitTime UserID PriorityLong BatchFlag BatchHost RestartCnt NodeList
    queue --states=all --sort=i --Format="${format%,}" >restored-queue || no_answer
    tasks=$(list_last_tasks)
    [[ $tasks ]] || return 0
    queue --states=all --jobs="$tasks" --Format="${format%,}" | awk '!seen[$1]++' restored-queue - >whole-queue || no_answer
    mv whole-queue restored-queue
}

# Accounting was copied after the queue. 4294967294 is Slurm's "no task".
list_records() {
    query "select if(id_array_task = 4294967294, 'record', concat('job ', id_array_job, '_', id_array_task)), id_job,
        if((state & 255) = 4, 'CANCELLED', 'STARTED'), time_submit from $(job_table)
        where time_end >= $(<saved) or time_end = 0 and time_start > 0"
}

list_places() {
    local raw nodes
    awk '$3 != "PENDING" && $3 !~ /^(COMPLETED|CANCELLED|FAILED|TIMEOUT|NODE_FAIL|OUT_OF_MEMORY)$/ && NF == 10 { print $2, $10 }' restored-queue |
        while read -r raw nodes; do
            if [[ $nodes == *[[,]* ]]; then
                scontrol show hostnames "$nodes" | sed "s/^/placed $raw /"
            else
                echo "placed $raw $nodes"
            fi
        done
}

# It is slurmctld's saved word that counts, and it has had no time to find a worker silent.
list_open_workers() {
    records_of nodes | awk '!/ State=[^ ]*(DOWN|DRAIN|FUTURE)/ { print "open", substr($1, 10) }'
}

judge() {
    awk -v saved="$(<saved)" -v seen="$(<seen)" -f judge.awk evidence restored-queue | sort --version-sort --key=2 >"$VERDICTS"
}

# judged VERDICT [WHY]
judged() {
    awk -v what="$1" -v why="${2:-}" '$1 == what && (!why || $3 == why) { print $2 }' "$VERDICTS"
}

# for_lists COMMAND [PREFIX [SETTING]]: has scontrol run a command for the jobs on the input, some hundreds at a time.
for_lists() {
    local list
    xargs --no-run-if-empty --max-args=200 | tr ' ' , | while read -r list; do
        scontrol "$1" "${2:-}$list" "${@:3}" || true
    done
}

apply_verdicts() {
    local why job
    for why in "${!COMMENTS[@]}"; do
        awk -v why="$why" '$3 == why && $1 != "stray" { print $2 }' "$VERDICTS" | for_lists update JobId= "AdminComment=Drover: ${COMMENTS[$why]}"
    done
    judged hold | for_lists uhold
    judged pin | for_lists update JobId= Requeue=0
    judged cancel | xargs --no-run-if-empty scancel --quiet || true
    judged reschedule | for_lists requeue
    for job in $(judged withdraw); do
        scontrol requeuehold "$job" || { scancel "$job" && sed -i "s/^withdraw $job /cancel $job /" "$VERDICTS"; }
    done
}

# Slurm saves some seconds late, and a crash meanwhile would free the jobs that were held.
save_verdicts() {
    [[ -s $VERDICTS ]] || return 0
    : >applied
    wait_until 120 has_saved changes_since applied || die "Slurm does not save its queue"
}

# scontrol's own status says little, since it also fails for a job that has ended meanwhile.
check_verdicts() {
    local missed
    read_queue
    missed=$(awk 'FILENAME == ARGV[1] { if ($1 ~ /^(hold|cancel|withdraw)$/) stopped[$2] = $1; next }
        { whole = $1; sub(/[_+].*/, "", whole); what = $1 in stopped ? stopped[$1] : whole in stopped ? stopped[whole] : "" }
        what && ($3 == "PENDING" && $6 != 0 || $3 == "RUNNING" && what == "withdraw") { print $1; exit }' "$VERDICTS" restored-queue)
    [[ ! $missed ]] || die "Slurm did not hold job $missed, which may have run since the copy"
}

# Accounting would count them as running for ever, against their users' limits and shares. 7 is NODE_FAIL.
close_lost_records() {
    local table
    table=$(job_table)
    {
        echo 'create temporary table queued (id int unsigned primary key);'
        awk '{ print $2 }' restored-queue | sort -u | xargs --no-run-if-empty printf '(%s)\n' | xargs --no-run-if-empty --max-args=5000 |
            sed 's/ /,/g; s/.*/insert into queued values &;/'
        echo "update $table set state = 7, time_end = greatest(time_submit, time_start, $(<seen)),
            admin_comment = 'Drover: lost with the controller' where time_end = 0 and id_job not in (select id from queued);"
    } | database slurm_acct_db
}

drain_for_strays() {
    local worker
    awk '$1 == "stray" { print $3 }' "$VERDICTS" | sort -u | while read -r worker; do
        ! grep -qx "open $worker" evidence || scontrol update "NodeName=$worker" State=DRAIN "Reason=$STRAY_REASON"
    done
}

# Jobs are taken, and none starts until settle.sh: members and the configuration may have changed since the copy.
pause_partitions() {
    local name
    mkdir -p "${PAUSED%/*}"
    records_of partitions | awk '/ State=UP / { print substr($1, 15) }' >>"$PAUSED"
    while read -r name; do
        scontrol update "PartitionName=$name" State=DOWN
    done <"$PAUSED"
}

rm -f "$FIRST_JOB_ID" "$RESTORE/first-job-id"
: >"$VERDICTS"
cp origin "$RESTORE/origin"
[[ -e is-exact ]] || choose_first_job_id
if [[ -e has-copy ]]; then
    install_kit
    service_ensure slurmctld
    service_await slurmctld 600 controller_answers
    pause_partitions
    read_queue
    if [[ -e is-exact ]]; then
        awk '$1 == "step" && $4 == "ended" { print "await", $2 }' evidence >"$VERDICTS"
    else
        { list_records && list_places && list_open_workers && list_cron_jobs | sed 's/^/cron /'; } >>evidence
        judge
        apply_verdicts
        save_verdicts
        check_verdicts
        close_lost_records
        drain_for_strays
    fi
else
    : >restored-queue
    judge
fi
awk '$3 == "PENDING" { waiting++ } $3 == "RUNNING" { running++ } END { print waiting + 0, running + 0 }' restored-queue >"$RESTORE/counts"
awk '$1 == "stray" { jobs[$3] = jobs[$3] " " $2 } END { for (worker in jobs) print "strays of " worker ":" jobs[worker] }' "$VERDICTS"
