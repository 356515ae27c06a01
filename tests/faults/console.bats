#!/usr/bin/env bats
# Postgres and the web workers fail. The tests build on each other.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

web_workers() {
    pgrep --parent "$(service_pid drover)" --exact drover-web
}

is_healthy() {
    request /healthz
    [[ $code == 200 ]]
}

ask_scale_once() {
    ask POST /actions/scale '{"workers": 2}' --header 'Idempotency-Key: two-workers'
}

@test "while Postgres is down every page says so, and the cluster runs on" {
    local path id
    sign_in
    id=$(cluster_id lab)
    open_form /projects/default/clusters/lab/actions/restart-login
    stop_at 'reconfigure join start'
    ask POST /actions/reconfigure '{}'
    await_stop 'reconfigure join start'
    crash_postgres
    count_fault restart_postgres 'reconfigure join, for a while'

    for path in $(drover routes | awk '$1 == "GET" && $3 != "public" { print $2 }' | sed 's/{[a-z_]*}/1/g') /healthz; do
        browse "$path" --header "Authorization: Bearer $TOKEN"
        assert_equal "$path $code" "$path 503"
    done
    post_form /projects/default/clusters/lab/actions/restart-login
    assert_code 503
    assert_contains "$(page_text)" database
    drover local enter "$id" login srun --chdir=/shared true

    resume_postgres
    go_on_from 'reconfigure join start'
    await_stop succeeded
    assert_equal "$(sql "select count(*) from operations where kind = 'restart-login'")" 0
    assert_sound
}

@test "a request whose web worker is killed changes nothing, and its repeat counts once" {
    local asking first
    stop_at 'scale-up - request'
    ask_scale_once 2>/dev/null 3>&- &
    asking=$!
    wait_until 60 sql_holds 'exists (select from faults.reached)'
    web_workers | xargs kill -KILL
    count_fault kill_web_workers 'scale-up request'
    refute wait "$asking"
    go_on_from 'scale-up - request'
    wait_until 60 is_healthy
    assert_sound 1

    stop_at 'scale-up join start'
    ask_scale_once
    first=$operation
    await_stop 'scale-up join start'
    web_workers | xargs kill -KILL
    count_fault kill_web_workers 'scale-up join'
    go_on_from 'scale-up join start'
    wait_until 60 is_healthy
    ask_scale_once
    assert_equal "$operation" "$first"
    await_stop succeeded
    assert_sound 2
    browse /projects/default/clusters
    assert_code 200
}

@test "Postgres crashes in every step of a scale-down" {
    FAULT=restart_postgres strike scale-down ask POST /actions/scale '{"workers": 1}'
    assert_sound 1
}

@test "Postgres crashes in every step of a scale-up" {
    FAULT=restart_postgres strike scale-up ask POST /actions/scale '{"workers": 2}'
    assert_sound 2
}

@test "Postgres crashes in every step of Delete" {
    FAULT=restart_postgres scenario_delete
}
