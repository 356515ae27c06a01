# shellcheck disable=SC2034,SC2154 # variables of the other support files
# Repairs, on a subject with three GPU workers. They need tests/support/repair.bash. The job on worker-1 is a bystander.

# start_victim WORKER: sets `job`, which is free to run again on the other one.
start_victim() {
    local spare=worker-$((5 - ${1#worker-}))
    inside login scontrol update "NodeName=$spare" State=DRAIN Reason=spare
    start_watchful_job 1 --gpus=8 --exclude=worker-1
    inside login scontrol update "NodeName=$spare" State=RESUME
    last_operation=$(sql 'select max(id) from operations')
}

break_gpu() {
    inside "$1" simulate-gpu-fault xid 79 0
}

# provoke KIND WORKER: sets `operation`.
provoke() {
    local asked="from operations where kind = '$1' and id > $last_operation"
    break_gpu "$2"
    wait_until 180 sql_holds "exists (select $asked)"
    operation=$(sql "select id $asked")
}

# assert_repaired WORKER OUTCOME OPERATIONS: the last are the kinds of the reboots and replacements that it took.
assert_repaired() {
    wait_for_incident "$1" ".outcome == \"$2\" and [.jobs[].fate] == [\"restarted\"]" 240
    assert_equal "$(sql "select kind from operations where id > $last_operation and kind in ('repair', 'replace')" | xargs)" "$3"
    assert_equal "$(sql "select count(*) from incidents where resolved_at is null")" 0
    wait_until 60 has_tasks "$job" 2
    finish_job "$job"
    wait_until 60 job_is "$job" COMPLETED 1
    assert_nothing_ran_twice
    assert_sound 3
}

scenario_repair() {
    start_victim worker-2
    strike repair provoke repair worker-2
    assert_repaired worker-2 rebooted repair
}

# Follows scenario_repair, so that this is the worker's second fault.
scenario_replace_for_repair() {
    start_victim worker-2
    inside worker-2 touch /opt/old-machine
    strike replace provoke replace worker-2
    assert_repaired worker-2 replaced replace
    refute inside worker-2 test -e /opt/old-machine
}

pass_incident_step() {
    sql "insert into faults.passed_steps values ('$1')"
}

# Sets `held` to the digest of the step that an incident is held at, or to nothing once all are over.
is_held_or_over() {
    held=$(sql 'select min(digest) from faults.held_steps')
    [[ $held ]] || sql_holds "(select bool_and(due_at is null) and max(opened_at) > '$1' from incidents)"
}

# strike_incident COMMAND...: the command brings about a fault. Whenever its repair has done something new, the runner is
# killed before that is recorded.
strike_incident() {
    local held since struck=0
    since=$(sql 'truncate faults.passed_steps; select now()')
    stop_at 'incident - step'
    "$@"
    while wait_until 240 is_held_or_over "$since" && [[ $held ]]; do
        crash_runner pass_incident_step "$held"
        count_fault crash_runner "step $((++struck)) of an incident"
    done
    go_on_from 'incident - step'
    ((struck >= 5)) || fail "only $struck steps were struck"
}

scenario_turns_after_xid() {
    start_victim worker-2
    strike_incident break_gpu worker-2
    assert_repaired worker-2 rebooted repair
}

scenario_turns_after_cut() {
    start_victim worker-3
    strike_incident inside worker-3 ip link set eth0 down
    assert_repaired worker-3 rebooted ''
}
