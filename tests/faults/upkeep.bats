#!/usr/bin/env bats
# The runner is killed in every step of the changes to keys, the login node and the configuration.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "update-ssh-keys" { scenario_update-ssh-keys; }
@test "install-packages" { scenario_install-packages; }
@test "registries" { scenario_registries; }
@test "restart-login" { scenario_restart-login; }
@test "reconfigure" { scenario_reconfigure; }
@test "check" { scenario_check; }
@test "configure" { scenario_configure; }
@test "recover" { scenario_recover; }
