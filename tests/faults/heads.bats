#!/usr/bin/env bats
# The runner is killed in every step that reboots or replaces the controller or the login node.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "reboot-head" { scenario_reboot-head; }
@test "replace-login" { scenario_replace-login; }
@test "replace-controller" { scenario_replace-controller; }
