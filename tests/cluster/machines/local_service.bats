#!/usr/bin/env bats
# Local nodes under `drover local serve`, as an installation runs them. The tests build on each other.
bats_require_minimum_version 1.5.0
load ../../support/all

OFF='Local nodes are turned off. An operator turns them on with: sudo systemctl enable --now drover-keeper'

start_service() {
    "$DROVER_PROGRAM" local serve >>"$CONSOLE/log" 2>&1 3>&- 4>&- &
    echo $! >"$CONSOLE/service.pid"
    wait_until 60 test -S "$(console_setting runtime)/keeper.sock"
}

stop_service() {
    local pid
    pid=$(<"$CONSOLE/service.pid")
    rm "$CONSOLE/service.pid"
    kill "$pid"
    wait_until 60 process_gone "$pid"
}

setup_file() {
    export DROVER_LOCAL_NODES=service
    start_console
    add_key
}

teardown_file() {
    [[ ! -e $CONSOLE/service.pid ]] || stop_service
    remove_console
}

teardown() { show_console_log; }

@test "without the service, local plans are refused with the reason" {
    api POST /clusters "$(cluster_json demo)"
    assert_code 422
    assert_json '.errors[] | select(.field == "plan") | .message' "$OFF"
    api GET /plans
    assert_json '[.items[].unavailable] | unique[]' "$OFF"
}

@test "with it a cluster runs a job, on nodes that come from the service and not from the runner" {
    local pid
    SERVICE_MARK=yes start_service
    create_cluster demo '{"workers": 1}'
    assert_equal "$(on_login demo 'srun hostname')" worker-1
    pid=$(drover local list | awk '$2 == "worker-1" { print $4 }')
    ((EUID != 0)) || grep -qz SERVICE_MARK=yes "/proc/$pid/environ"
    run -1 drover local serve
    assert_contains "$output" 'Another service already listens'
}

@test "stopping the service ends the nodes, doctor names the fix, and starting it brings them back" {
    local pids
    on_login demo 'echo kept >/root/file'
    mapfile -t pids < <(node_pids demo | with_start_times)
    stop_service
    assert_all_gone "${pids[@]}"
    api POST /clusters/demo/actions/scale '{"workers": 2}'
    assert_contains "$body" "$OFF"
    run -1 drover doctor
    assert_contains "$output" 'leaves 1 local cluster without nodes'
    assert_contains "$output" 'Fix: sudo systemctl enable --now drover-keeper'
    start_service
    wait_until 60 on_login demo 'grep kept /root/file'
}
