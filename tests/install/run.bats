#!/usr/bin/env bats
# `make run` and `make stop`: starting, stopping and surviving.

bats_require_minimum_version 1.5.0
load ../support/all

setup_file() {
    CONSOLE=$("$checkout/tests/support/console" new)
    export CONSOLE DROVER_HOME=$CONSOLE/home
    mkdir "$CONSOLE/a home with spaces, and a path that is far too long for the name of a socket to fit below it"
    ln -s "$CONSOLE/a home"* "$DROVER_HOME"
    printf '# mine\r\nsession_hours = 12\r\n' >"$DROVER_HOME/drover.conf"
    resume_console
    cp "$CONSOLE/log" "$CONSOLE/first-start.txt"
    TOKEN=$(drover token create --user admin)
    export TOKEN
    create_cluster steady '{"workers": 1, "plan": "local-cpu"}'
}

teardown_file() {
    remove_console
}

setup() {
    URL=$(<"$CONSOLE/url")
}

teardown() {
    show_console_log
    [[ ! ${OTHER:-} ]] || CONSOLE=$OTHER remove_console
}

is_healthy() {
    request /healthz 2>/dev/null && [[ $code == 200 ]]
}

# The servers and their children.
server_pids() {
    local name
    for name in postgres nginx drover; do
        service_pid "$name"
        pgrep --parent "$(service_pid "$name")"
    done
}

runs_a_job() {
    [[ $(on_login "$1" 'srun --immediate=5 echo ran' 2>/dev/null) == ran ]]
}

@test "the first start prints the address and a link that sets the password once" {
    assert_contains "$(<"$CONSOLE/first-start.txt")" "Drover is running at $URL"
    link=$(grep -o "$URL/set-password?token=.*" "$CONSOLE/first-start.txt")
    assert_equal "$(sql 'select count(*) from users where password_hash is not null')" 0

    open_form "${link#"$URL"}"
    post_form /set-password "token=${link#*=}" "password=$PASSWORD" "confirmation=$PASSWORD"
    assert_code 303
    BROWSER_NAME=second open_form /sign-in
    BROWSER_NAME=second post_form /set-password "token=${link#*=}" 'password=another password' 'confirmation=another password'
    refute assert_code 303
    sign_in
    refute grep -r -- "${link#*=}" "$DROVER_HOME/logs/"
    assert_equal "$(grep -c -- "${link#*=}" "$CONSOLE/log")" 1
}

@test "a home that is running, a port in use and a bad port are each named" {
    run -1 "$checkout/conf/dev/run"
    assert_contains "$output" 'already running'

    OTHER=$("$checkout/tests/support/console" new)
    run -1 env DROVER_HOME="$OTHER/home" DROVER_PORT="${URL##*:}" "$checkout/conf/dev/run"
    assert_contains "$output" "Port ${URL##*:} is in use"
    run -1 env DROVER_HOME="$OTHER/home" DROVER_PORT=eighty "$checkout/conf/dev/run"
    assert_contains "$output" 'DROVER_PORT must be a whole number'
    is_healthy
}

@test "Ctrl-C stops the servers, a job runs on, and the next start finds it" {
    job=$(on_login steady 'sbatch --parsable --output /dev/null --wrap "sleep 600"')
    mapfile -t pids < <(server_pids | with_start_times)
    stop_console INT
    assert_all_gone "${pids[@]}"
    assert_contains "$(<"$CONSOLE/log")" 'Drover has stopped'

    resume_console
    assert_lacks "$(<"$CONSOLE/log")" set-password
    assert_equal "$(grep -c '^session_hours = 12' "$DROVER_HOME/drover.conf")" 1
    assert_equal "$(grep -c '^database' "$DROVER_HOME/drover.conf")" 1
    assert_equal "$(cluster_status steady)" Running
    on_login steady "until squeue -h -j $job -o %T | grep -qx RUNNING; do sleep 0.1; done; scancel $job"
}

@test "what kill -9 leaves behind does not block the next start" {
    mapfile -t pids < <(server_pids)
    kill -STOP "$(<"$CONSOLE/pid")"
    kill -KILL "$(service_pid nginx)" "$(service_pid postgres)" "$(service_pid drover)" "$(<"$CONSOLE/pid")"
    wait_until 30 process_gone "$(<"$CONSOLE/pid")"
    resume_console
    for pid in "${pids[@]}"; do
        wait_until 30 process_gone "$pid"
    done
    assert_equal "$(cluster_status steady)" Running
}

@test "without Postgres the console answers 503, and it recovers when Postgres is back" {
    sign_in
    serve=$(service_pid drover)
    # Frozen, the script cannot start Postgres again before the test has looked.
    kill -STOP "$(<"$CONSOLE/pid")"
    kill -INT "$(service_pid postgres)"
    wait_until 30 process_gone "$(service_pid postgres)"
    request /healthz
    health=$code
    browse /projects/default/clusters
    page="$code $(header content-type)"
    api GET /clusters
    kill -CONT "$(<"$CONSOLE/pid")"

    assert_equal "$health" 503
    assert_contains "$page" '503 text/html'
    assert_code 503
    assert_contains "$(header content-type)" application/problem+json

    wait_until 60 is_healthy
    for _ in 1 2 3 4; do
        assert_equal "$(cluster_status steady)" Running
    done
    assert_equal "$(service_pid drover)" "$serve"
    create_cluster afterwards '{"workers": 1, "plan": "local-cpu"}'
    api DELETE /clusters/afterwards
    wait_for_operation "$(json .operation)"
}

@test "without the web workers nginx answers 502 in the API's own format" {
    kill -STOP "$(<"$CONSOLE/pid")"
    kill -TERM "$(service_pid drover)"
    wait_until 30 process_gone "$(service_pid drover)"
    request '/set-password?token=not-for-the-log'
    page="$code $(page_text)"
    api GET /clusters
    kill -CONT "$(<"$CONSOLE/pid")"

    assert_contains "$page" '502 '
    assert_contains "$page" 'Drover is not answering'
    assert_code 502
    assert_json .status 502
    refute grep -r not-for-the-log "$DROVER_HOME/logs/"
    wait_until 60 is_healthy
}

@test "two homes run side by side and share nothing" {
    on_login steady 'echo first > /shared/owner'
    first=("$CONSOLE" "$URL" "$TOKEN")
    start_console
    OTHER=$CONSOLE
    TOKEN=${first[2]} api GET /clusters
    assert_code 401
    create_cluster steady '{"workers": 1, "plan": "local-cpu"}'
    on_login steady 'test ! -e /shared/owner'

    CONSOLE=${first[0]} URL=${first[1]} TOKEN=${first[2]}
    assert_equal "$(on_login steady 'cat /shared/owner')" first
}

@test "make stop ends the nodes too, and the next start boots them from their disks" {
    on_login steady 'echo kept > /root/note'
    mapfile -t pids < <({ node_pids steady && server_pids; } | with_start_times)
    "$checkout/conf/dev/stop"
    assert_all_gone "${pids[@]}"

    resume_console
    wait_until 120 runs_a_job steady
    assert_equal "$(on_login steady 'cat /root/note')" kept
}

@test "where user namespaces are forbidden the console starts, and says how to allow them" {
    OTHER=$("$checkout/tests/support/console" new)
    # The limit is the new namespace's own, and the user in it is not root.
    unshare --map-user 1000 --map-group 1000 --keep-caps sh -c 'echo 0 >/proc/sys/user/max_user_namespaces &&
        exec setpriv --ambient-caps -all --inh-caps -all "$@"' - "$checkout/tests/support/console" start "$OTHER"
    URL=$(<"$OTHER/url") is_healthy
    assert_contains "$(<"$OTHER/log")" 'Local clusters cannot start on this machine yet'
    assert_contains "$(<"$OTHER/log")" user.max_user_namespaces
}
