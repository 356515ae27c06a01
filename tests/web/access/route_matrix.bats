#!/usr/bin/env bats
# Every route in the route table, as everybody: nothing leaks, and nothing changes. support/matrix.js does the asking.

load ../../support/all

# signal_tree SIGNAL PID
signal_tree() {
    local child
    kill "-$1" "$2" 2>/dev/null || return 0
    for child in $(pgrep --parent "$2"); do
        signal_tree "$1" "$child"
    done
}

# The runner and its chores are paused between transactions, so that whatever changes is a request's doing.
pause_runner() {
    signal_tree CONT "$RUNNER"
    signal_tree STOP "$RUNNER"
    [[ $(sql "select count(*) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()
              and backend_type = 'client backend' and state <> 'idle'") == 0 ]]
}

setup_file() {
    start_console
    DATABASE=$(console_setting database)
    RUNNER=$(pgrep -P "$(service_pid drover)" -x drover-runner)
    export DATABASE RUNNER
    wait_until 60 pause_runner
    drover routes >"$CONSOLE/routes"
    sql "$(<"$checkout/tests/support/matrix.sql")" >"$CONSOLE/things"
}

teardown_file() {
    if [[ ${RUNNER:-} ]]; then
        sql "update operations set state = 'cancelled'; update clusters set status = 'terminated'"
        signal_tree CONT "$RUNNER"
    fi
    remove_console
}

matrix() {
    node "$checkout/tests/support/matrix.js" "$1"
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
