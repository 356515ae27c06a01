#!/usr/bin/env bats
# The health check of a pool site's volumes, on a registered machine.
load support/all

setup_file() {
    start_lab
    boot_machines files head
    share_files files head
    start_console
    add_site
    register_machine head service
    wait_for_machine head free
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

is_checked() {
    api GET "/api/v1/volumes/$1"
    [[ $(json .health.check_pending) == false ]]
}

# define_volume NAME SOURCE [TYPE]
define_volume() {
    api POST /api/v1/volumes "$(jq -nc --arg name "$1" --arg source "$2" --arg mount_type "${3:-}" \
        '{$name, $source, $mount_type, site: "lab", kind: "sfs"}')"
    assert_code 201
    wait_until 90 is_checked "$1"
}

@test "a network source is mounted on trial, and nothing is left behind" {
    define_volume network "$(machine_address files):/srv" fuse.sshfs
    assert_json '[.health.state, .health.size_bytes > 0, .checked_on]' '["healthy",true,"head"]'
    assert_json '.export_to[]' "$(machine_address head)"
    refute on_machine head grep -q sshfs /proc/mounts
    assert_lacks "$(on_machine head ls /run)" drover-volume
}

@test "a source that cannot be mounted is unhealthy, with the cause" {
    define_volume absent "$(machine_address files):/absent" fuse.sshfs
    assert_json .health.state unhealthy
    assert_contains "$(json .health.cause)" 'No such file or directory'
}

@test "a path is healthy once it is on the machine" {
    define_volume path /mnt/data
    assert_json .health.state unhealthy
    on_machine head mkdir /mnt/data
    api POST /api/v1/volumes/path/check
    wait_until 90 is_checked path
    assert_json .health.state healthy
}
