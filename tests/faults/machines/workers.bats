#!/usr/bin/env bats
# The runner is killed in every step that changes a pool cluster's workers. The tests build on each other.
load ../support/all

setup_file() {
    start_pool a b
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "scale-up" { scenario_scale-up; }
@test "scale-down" { scenario_scale-down; }
@test "replace" { scenario_replace; }
