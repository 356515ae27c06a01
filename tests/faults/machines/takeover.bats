#!/usr/bin/env bats
# Two runners on two hosts share a pool cluster. The tests build on each other.
load ../support/all

setup_file() {
    export DROVER_LEASE_SECONDS=3
    start_pool a
    start_second_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

claim_number() {
    sql "select fence from operations where id = $operation"
}

# The other runner must have the operation before this one is back.
crash_busy_runner() {
    local host=$CONSOLE before
    runner_is_idle "$SECOND" || host=$SECOND
    before=$(claim_number)
    kill_runner "$host"
    wait_until 60 sql_holds "(select fence from operations where id = $operation) is distinct from $before"
    "$@"
    start_runner "$host"
}

work_on_record() {
    sql 'table operations order by id; table operation_steps order by 1, 2; table step_outputs order by 1, 2, 3' | md5sum
}

worker_is_shown_as() {
    api GET /clusters/lab/nodes/worker-1
    [[ $(json .reason) == "$1" ]]
}

# The console learns this only through its collector.
assert_collected() {
    inside login scontrol update NodeName=worker-1 State=DRAIN "Reason=$1"
    wait_until 120 worker_is_shown_as "$1"
    inside login scontrol update NodeName=worker-1 State=RESUME
}

@test "the collector passes from a frozen runner to the other, and back when that one dies" {
    assert_collected first
    start_runner "$SECOND"
    signal_runner STOP
    count_fault freeze_runner collector
    assert_collected second
    signal_runner CONT
    kill_runner "$SECOND"
    count_fault crash_runner collector
    assert_collected first-again
    start_runner "$SECOND"
}

@test "the runners take a restart and a configuration over from each other at every step" {
    FAULT=crash_busy_runner strike restart-cluster ask POST /actions/restart-cluster '{}'
    FAULT=crash_busy_runner strike configure ask_configure 601
    assert_configured 601
    assert_sound
}

@test "a runner that wakes after its lease changes neither the node nor the database" {
    local record
    add_key revoked
    stop_runner "$SECOND"
    stop_runner
    mkdir "$CONSOLE/bin"
    ln -s "$checkout/tests/faults/support/slow-ssh" "$CONSOLE/bin/ssh"
    touch "$DROVER_HOME/delay-ssh"
    PATH=$CONSOLE/bin:$PATH start_runner
    ask POST /actions/update-ssh-keys '{"ssh_keys": ["laptop", "revoked"]}'
    wait_until 60 test -e "$DROVER_HOME/ssh-delayed"
    start_runner "$SECOND"
    signal_runner STOP
    count_fault freeze_runner 'update-ssh-keys keys, with its command on the way'
    await_stop succeeded
    ask POST /actions/update-ssh-keys '{"ssh_keys": ["laptop"]}'
    await_stop succeeded
    record=$(work_on_record)

    rm "$DROVER_HOME/delay-ssh"
    wait_until 60 grep -qs 'refuses the older claim' "$DROVER_HOME/ssh-said"
    signal_runner CONT
    wait_until 60 runner_is_idle
    assert_equal "$(work_on_record)" "$record"
    SSH_KEY=revoked refute on_login lab true
    assert_sound
}

@test "a runner that freezes inside a transaction loses its locks and its work" {
    local record
    stop_runner "$SECOND"
    stop_at 'restart-workers workers end'
    ask POST /actions/restart-workers '{}'
    await_stop 'restart-workers workers end'
    signal_runner STOP
    count_fault freeze_runner 'restart-workers workers end'
    go_on_from 'restart-workers workers end'
    start_runner "$SECOND"
    await_stop succeeded
    record=$(work_on_record)
    signal_runner CONT
    wait_until 60 runner_is_idle
    assert_equal "$(work_on_record)" "$record"
    assert_sound
}
