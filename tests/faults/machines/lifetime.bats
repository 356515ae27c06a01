#!/usr/bin/env bats
# The runner is killed in every step of a cluster's life on registered machines. The tests build on each other.
load ../support/all

setup_file() {
    start_pool a
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "create" {
    scenario_create
    put_to_use
}

@test "reconfigure" { scenario_reconfigure; }
@test "reboot-node" { scenario_reboot-node; }
@test "terminate" { scenario_terminate; }
