#!/usr/bin/env bats
# The runner is killed in every step of the operator's work on a machine.
load ../support/all

setup_file() {
    start_pool a
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "preflight" { scenario_preflight; }
@test "clean" { scenario_clean; }
@test "reboot" { scenario_reboot; }
@test "power-cycle" { scenario_power-cycle; }
@test "reimage" { scenario_reimage; }
