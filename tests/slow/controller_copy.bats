# The copy of the controller's state, and Replace from it. The tests build on each other.
# shellcheck disable=SC2154,SC2016,SC2053 # variables of the support files and of remote shells; patterns as arguments
load ../support/all
load ../support/changes
load ../support/members

export MEMBERS_CLUSTER=lab

setup_file() {
    start_console
    create_cluster lab "{\"image\": \"$NEWER_IMAGE\"}"
}
teardown_file() { remove_console; }
setup() { [[ ! -e $CONSOLE/failed ]] || skip "an earlier test failed"; }
teardown() {
    show_console_log
    [[ ! ${BATS_TEST_COMPLETED:-} ]] || return 0
    : >"$CONSOLE/failed"
    sql 'select fault, trouble, size, saved_at from controller_copies'
    on_controller 'tail -n 40 /var/log/drover/slurmctld.log; cat /var/lib/drover/restore/verdicts' || true
}

on_controller() {
    on_node lab controller bash -c "$1"
}

# submit NAME OPTION...: a job that notes each of its runs, and exits with the status in /shared/NAME.end once that exists.
submit() {
    on_controller "sbatch --parsable --job-name=$1 --chdir=/ --output=/dev/null --mem=10M --time=30 ${*:2}" >"$CONSOLE/$1.id" <<'SCRIPT'
#!/bin/sh
echo "$SLURM_JOB_NAME$SLURM_ARRAY_TASK_ID" >>/shared/runs
until [ -s "/shared/$SLURM_JOB_NAME.end" ]; do sleep 0.5; done
exit "$(cat "/shared/$SLURM_JOB_NAME.end")"
SCRIPT
}

id_of() {
    cat "$CONSOLE/$1.id"
}

# end_with STATUS NAME
end_with() {
    on_node lab worker-1 sh -c "echo $1 >/shared/$2.end"
}

runs() {
    on_node lab worker-1 sort /shared/runs | xargs
}

has_run() {
    [[ " $(runs) " == *" $1 "* ]]
}

is_running_on() {
    on_node lab "$1" sh -c "grep -qsa '^slurmstepd: .$(id_of "$2").batch' /proc/[0-9]*/cmdline"
}

# stands_as NAME 'STATE RESTARTS HELD|FREE'
stands_as() {
    [[ $(on_controller "squeue --noheader --states=all --jobs=$(id_of "$1") --Format=State,RestartCnt,PriorityLong" |
        awk '{ print $1, $2, ($3 ? "FREE" : "HELD") }') == $2 ]]
}

ended_as() {
    [[ $(on_controller "sacct --noheader --allocations --parsable2 --jobs=$(id_of "$1") --format=State,ExitCode") == "$2" ]]
}

history_so_far() {
    on_controller "sacct --parsable2 --jobs=$(id_of earlier) --format=JobID,State,ExitCode,End"
}

copy_has() {
    [[ $(sql "select count(*) from controller_copies where $1") == 1 ]]
}

is_copied_after() {
    copy_has "saved_at > to_timestamp($1)" && return
    on_controller 'scontrol requeue 67108863' &>/dev/null
    return 1
}

# Slurm saves at most every 5 s, and the time is kept in whole seconds: a queue of this second may be older than now.
await_copy() {
    wait_until 60 is_copied_after $((EPOCHSECONDS + 1))
}

console_has_seen() {
    api POST /clusters/lab/refresh
    [[ $(sql "select state from live_jobs where id = '$(id_of "$1")'") == "$2" ]]
}

lose_controller() {
    drover local fail "$(cluster_id lab)" controller lost
    wait_until 60 copy_has 'fault is not null or is_frozen'
}

# Sets `result` to what the operation says of the jobs.
replace_controller() {
    api POST /clusters/lab/nodes/controller/replace '{}'
    assert_code 202
    finish "$(json .operation)"
    result=$(json '.steps[] | select(.name == "settle") | .note')
}

worker_2_has_reason() {
    [[ $(on_controller 'sinfo --noheader --Node --partition=main --nodes=worker-2 --format=%E') == $1 ]]
}

@test "a cluster gets a sealed copy by itself, which follows the queue and the cancelling of a waiting job" {
    local saved
    wait_until 60 copy_has 'manifest is not null and fault is null and trouble is null'
    assert_equal "$(sql "select count(*) from controller_copy_chunks where sealed_data ~ '^H4sI'")" 0
    submit first --hold
    wait_until 30 copy_has "manifest ~ 'chunk jobs-' and next_job_id > $(id_of first)"
    saved=$(sql 'select checked_at from controller_copies')
    wait_until 30 copy_has "checked_at > taken_at and checked_at > '$saved'"
    saved=$(sql 'select saved_at from controller_copies')
    on_controller "scancel $(id_of first)"
    wait_until 30 copy_has "saved_at > '$saved'"
}

@test "a destroyed controller comes back from an old copy with its queue, and nothing runs twice" {
    local name history
    submit earlier --nodelist=worker-2
    end_with 5 earlier
    on_controller 'sacctmgr -i add qos handmade && scontrol create PartitionName=own Nodes=worker-2 MaxMemPerNode=900 &&
        scontrol create ReservationName=later StartTime=now+9days Duration=60 Users=root Nodes=worker-2'
    submit steady --nodelist=worker-1 --gpus=1
    submit meanwhile --nodelist=worker-1
    submit early --nodelist=worker-1
    for name in quick stray unwanted; do
        submit "$name" --nodelist=worker-2 --begin=now+1day
    done
    submit tasks --nodelist=worker-2 --begin=now+1day --array=1-3
    on_controller "seq 1000 | xargs -P 4 -I {} sbatch --quiet --job-name=bulk --chdir=/ --output=/dev/null --nodelist=worker-1 \
        --exclusive --dependency=afterany:$(id_of steady) --wrap 'echo {} >>/shared/bulk'"
    wait_until 60 has_run early
    wait_until 60 ended_as earlier 'FAILED|5:0'
    history=$(history_so_far)
    await_copy
    sql 'update controller_copies set is_frozen = true'

    add_member ada
    submit late --hold
    for name in early quick tasks; do
        end_with 0 "$name"
    done
    on_controller "scancel $(id_of unwanted); scontrol update JobId=$(id_of quick),$(id_of stray),$(id_of tasks)_1 StartTime=now"
    wait_until 90 has_run tasks1
    wait_until 60 ended_as quick 'COMPLETED|0:0'
    wait_until 60 console_has_seen stray RUNNING
    wait_until 60 console_has_seen early COMPLETED
    lose_controller
    end_with 3 meanwhile
    # Of these, only the worker is to know.
    for name in live_jobs finished_jobs; do
        sql "delete from $name where name in ('quick', 'tasks')"
    done

    wait_until 60 preview_warns "Started after the copy: $(id_of stray)."
    assert_contains "$body" "Submitted after the copy, and lost: $(id_of late)."
    replace_controller

    stands_as steady 'RUNNING 0 FREE'
    wait_until 60 ended_as meanwhile 'FAILED|3:0'
    stands_as quick 'PENDING 0 HELD'
    stands_as stray 'PENDING 0 HELD'
    wait_until 90 stands_as early 'PENDING 1 HELD'
    stands_as unwanted 'CANCELLED *'
    assert_equal "$(on_controller 'squeue --noheader --array --name=tasks --sort=i --format="%K %r"' | sort | xargs)" '1 JobHeldUser 2 BeginTime 3 BeginTime'
    assert_equal "$(on_controller 'squeue --noheader --name=bulk --format=%Q | grep -cvx 0')" 1000
    assert_contains "$result" "may have run: $(id_of early), $(id_of quick), $(id_of stray), $(id_of tasks)_1."
    assert_contains "$result" "outside the queue, on drained workers: $(id_of stray)."
    assert_contains "$result" "gone from the queue: $(id_of late)"

    assert_contains "$(on_controller 'scontrol show partition own')" MaxMemPerNode=900
    assert_contains "$(on_controller 'scontrol show reservation later; sacctmgr --noheader show qos handmade format=name')" handmade
    assert_equal "$(history_so_far)" "$history"
    assert_equal "$(as_member ada 'srun --nodelist=worker-1 --mem=10M --time=1 id -un')" ada
    submit fresh --nodelist=worker-1
    (($(id_of fresh) > $(id_of late) + 9000))
    wait_until 90 has_run fresh
    end_with 0 fresh
    assert_equal "$(runs)" 'earlier early fresh meanwhile quick steady stray tasks1'
}

preview_warns() {
    api POST '/clusters/lab/nodes/controller/replace?dry_run=true' '{}'
    [[ $body == *"$1"* ]]
}

@test "a job that started after the copy runs to its end, and its worker then returns" {
    is_running_on worker-2 stray
    worker_2_has_reason 'Drover: finishing a job*'
    end_with 0 stray
    wait_until 60 worker_2_has_reason none
    refute is_running_on worker-2 stray
}

@test "a living controller gives an exact copy, and the queue then goes on by itself" {
    sql 'update controller_copies set is_frozen = true'
    submit last --hold
    replace_controller
    assert_contains "$result" 'last, exact copy'
    stands_as steady 'RUNNING 0 FREE'
    stands_as last 'PENDING 0 HELD'
    submit next --hold
    assert_equal "$(id_of next)" $(($(id_of last) + 1))
    end_with 0 steady
    wait_until 90 on_node lab worker-1 test -s /shared/bulk
    wait_until 60 ended_as steady 'COMPLETED|0:0'
    on_controller 'scancel --name=bulk'
    assert_equal "$(runs)" 'earlier early fresh meanwhile quick steady stray tasks1'
}

@test "a controller that starts anew does not replace the copy" {
    local manifest
    await_copy
    on_controller 'echo another >/var/lib/drover/slurmctld/drover-lineage; scontrol requeue 67108863' || true
    wait_until 60 copy_has "fault ~ 'started anew'"
    manifest=$(sql 'select manifest from controller_copies')
    assert_lacks "$manifest" another
}

@test "without a copy the preview says so, running jobs go on, and no id is given twice" {
    submit survivor --nodelist=worker-2
    wait_until 90 console_has_seen survivor RUNNING
    lose_controller
    sql 'delete from controller_copies'
    preview_warns 'Drover has no copy'
    replace_controller
    assert_contains "$result" 'There was no copy'
    submit anew --nodelist=worker-1
    (($(id_of anew) > $(id_of survivor)))
    wait_until 90 has_run anew
    wait_until 60 worker_2_has_reason 'Drover: finishing a job*'
    is_running_on worker-2 survivor
}

@test "the copy ends with the cluster" {
    wait_until 60 copy_has 'manifest is not null'
    change lab terminate
    assert_equal "$(sql 'select (select count(*) from controller_copies) + count(*) from controller_copy_chunks')" 0
}
