#!/usr/bin/env bats
# The runner is killed in every step of the changes to members, volumes and the network.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "members" { scenario_members; }
@test "folders" { scenario_folders; }
@test "mount" { scenario_mount; }
@test "unmount" { scenario_unmount; }
@test "addresses" { scenario_addresses; }
@test "firewall" { scenario_firewall; }
@test "kit" { scenario_kit; }
@test "peers" { scenario_peers; }
