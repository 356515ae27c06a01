# shellcheck disable=SC2154 # variables of the other support files
# Console hosts whose runners are the test's to start, kill and freeze. A host is the folder of a console, and is
# CONSOLE where none is named.

web_only() {
    local whole=$DROVER_PROGRAM
    WHOLE_PROGRAM=$whole DROVER_PROGRAM=$checkout/tests/faults/support/web-only "$@"
}

start_first_host() {
    web_only start_console
    sql "$(<"$checkout/tests/faults/support/stops.sql")"
    start_runner "$CONSOLE"
    wait_until 60 sql_holds 'exists (select from console_key)'
}

# Exports SECOND. It has its own home and runtime folder, and the first host's database, secret key and public address.
start_second_host() {
    SECOND=$("$checkout/tests/support/console" new)
    export SECOND
    mkdir --mode 700 "$SECOND/home"
    cp "$DROVER_HOME/secret.key" "$SECOND/home"
    printf '%s\n' "database = $(console_setting database)" "public_url = $URL" >"$SECOND/home/drover.conf"
    web_only "$checkout/tests/support/console" start "$SECOND"
}

# on_second_host COMMAND...: its requests go there, with the same cookies.
on_second_host() {
    URL=$(<"$SECOND/url") "$@"
}

remove_hosts() {
    local host
    for host in ${SECOND:+"$SECOND"} ${CONSOLE:+"$CONSOLE"}; do
        stop_runner "$host"
        "$checkout/tests/support/console" remove "$host"
    done
}

start_runner() {
    local host=${1:-$CONSOLE}
    DROVER_HOME=$host/home env --default-signal "$DROVER_PROGRAM" serve --role runner </dev/null >>"$host/runner.log" 2>&1 3>&- 4>&- &
    echo $! >"$host/runner.pid"
    disown $!
}

# Its supervisor, the runner, and the runner's children.
runner_pids() {
    local file=${1:-$CONSOLE}/runner.pid supervisor runner
    [[ -e $file ]] || return 0
    supervisor=$(<"$file")
    echo "$supervisor"
    runner=$(pgrep --parent "$supervisor") || return 0
    echo "$runner"
    pgrep --parent "$runner" || true
}

# signal_runner SIGNAL [HOST]. A chore may end by itself meanwhile.
signal_runner() {
    runner_pids "${2:-}" | xargs --no-run-if-empty kill -s "$1" 2>/dev/null || true
}

kill_runner() {
    signal_runner KILL "${1:-}"
    rm "${1:-$CONSOLE}/runner.pid"
}

stop_runner() {
    local file=${1:-$CONSOLE}/runner.pid
    [[ -e $file ]] || return 0
    signal_runner CONT "${1:-}"
    kill "$(<"$file")"
    wait_until 60 process_gone "$(<"$file")"
    rm "$file"
}

runner_is_idle() {
    ! pgrep --exact drover-op --parent "$(runner_pids "${1:-}" | paste -sd ,)" >/dev/null
}

sql_holds() {
    [[ $(sql "select $1") == t ]]
}

postgres_answers() {
    sql_holds true 2>/dev/null
}

# Without a checkpoint, as in a crash. It stays away until resume_postgres.
crash_postgres() {
    local pid
    pid=$(service_pid postgres)
    kill -STOP "$(<"$CONSOLE/pid")"
    kill -QUIT "$pid"
    wait_until 60 process_gone "$pid"
}

resume_postgres() {
    kill -CONT "$(<"$CONSOLE/pid")"
    wait_until 120 postgres_answers
}

# For teardown.
show_work() {
    postgres_answers || resume_postgres
    [[ ${BATS_TEST_COMPLETED:-} ]] && return
    say "--- seed $SEED; the newest operations, and the end of the runners' logs"
    sql "select id, kind, state, error from operations order by id desc limit 4;
         delete from faults.stops"
    show_failure "$(sql 'select coalesce(max(operation_id), 0) from step_outputs where exit_code <> 0')" || true
    tail -n 15 "$CONSOLE/runner.log" ${SECOND:+"$SECOND/runner.log"}
}
