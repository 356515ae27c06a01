#!/usr/bin/env bats
# The runner is killed in every step that restarts or replaces a cluster's software. The tests build on each other.
load support/all

setup_file() {
    start_first_host
    create_subject '{"image": "v2-slurm24.11-debian13"}'
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "restart-workers" { scenario_restart-workers; }
@test "restart-cluster" { scenario_restart-cluster; }

@test "update-image, cancelled while it waits for a job" {
    change lab scale '{"workers": 2}'
    strike_undo update-image waiting ask POST /actions/update-image '{"image": "v3-slurm24.11-debian13"}'
    assert_sound 2
}

@test "update-image" {
    scenario_update-image v3-slurm24.11-debian13
}

@test "cache-image" {
    change lab scale '{"workers": 1}'
    scenario_cache-image
}
