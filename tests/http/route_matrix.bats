#!/usr/bin/env bats
# Every route in the route table, as everybody: nothing leaks, and nothing changes. support/matrix.js does the asking.

load support/all

runner_is_alone() {
    [[ $(sql "select count(*) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
              and state <> 'idle'") == 0 ]] && ! pgrep --parent "$RUNNER" --runstates R,S,D >/dev/null
}

# The runner is paused, so that whatever changes is a request's doing.
pause_runner() {
    kill -CONT "$RUNNER"
    kill -STOP "$RUNNER"
    runner_is_alone
}

setup_file() {
    start_console
    DATABASE=$(console_setting database)
    RUNNER=$(pgrep -P "$(service_pid drover)" -x drover-runner)
    export DATABASE RUNNER
    wait_until 60 pause_runner
    drover routes >"$CONSOLE/routes"
    sql "$(<"$BATS_TEST_DIRNAME/support/matrix.sql")" >"$CONSOLE/things"
}

teardown_file() {
    if [[ ${RUNNER:-} ]]; then
        sql "update operations set state = 'cancelled'; update machines set maintenance_reason = 'not real'"
        kill -CONT "$RUNNER"
    fi
    remove_console
}

matrix() {
    node "$BATS_TEST_DIRNAME/support/matrix.js" "$1"
}

@test "signed out, every route but the public ones asks for credentials" {
    matrix nobody
}

@test "a viewer reads the project, and is refused all else" {
    matrix viewer
}

@test "a researcher is refused what admins and operators do" {
    matrix researcher
}

@test "an admin is refused what operators do" {
    matrix admin
}

@test "an operator finds everything, and neither reading nor a dry run changes anything" {
    matrix operator
}

@test "another project's things do not exist, even by their names and ids below one's own project" {
    matrix outsider
}

@test "a request that changes anything writes to the audit log" {
    matrix audit
}
