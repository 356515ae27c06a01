#!/usr/bin/env bats
# The runner is killed in every step that adds, removes, replaces or reboots a worker. The tests build on each other.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "scale-up" { scenario_scale-up; }
@test "scale-down" { scenario_scale-down; }
@test "replace" { scenario_replace; }
@test "reboot-node" { scenario_reboot-node; }
