#!/usr/bin/env bats
# Machines that die, and the operator's ways of getting them back. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../machines/support/all

setup_file() {
    start_lab
    boot_machines head1 head2 head3 head4 work1 work2
    start_console
    add_site
    register_machine head1 service
    register_machine head2 service
    register_machine work1 lab-cpu
    wait_for_machine head1 free
    wait_for_machine head2 free
    wait_for_machine work1 free
    add_volume srv '{"source": "/srv"}'
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# Holds a creation on the machines that have /etc/hold, when the controller already knows its workers.
SCRIPT='#!/bin/sh
touch /etc/script-ran
while [ -e /etc/hold ]; do sleep 0.1; done'

add_spare() {
    register_machine "$@"
    wait_for_machine "$1" free
}

has_reached_script() {
    test -e "$(machine_root "$1")/etc/script-ran" || status_is_one_of demo Failed
}

await_script() {
    wait_until 300 has_reached_script "$1"
    refute status_is_one_of demo Failed || wait_for_status demo Running
}

retry() {
    api POST /clusters/demo/actions/retry '{}'
    assert_code 202
    operation=$(json .operation)
}

set_commands() {
    api PATCH /api/v1/sites/lab "$(jq -nc "$@" '$ARGS.named')"
    assert_code 200
}

@test "a worker that dies mid-create fails the cluster, and Retry names it while there is no other" {
    on_machine work1 touch /etc/hold
    submit_cluster demo "$(lab_cluster "$(jq -n --arg lifecycle_script "$SCRIPT" '$ARGS.named + {workers: 1}')")"
    await_script work1
    kill_machine work1
    wait_for_status demo Failed
    assert_contains "$(<"$LAB/mirror.log")" '/debian/pool/'
    retry
    wait_for_operation "$operation" failed
    assert_contains "$(json .error)" 'work1 does not answer over SSH'
}

@test "Retry completes on another worker, and holds the dead one" {
    add_spare work2 lab-cpu
    on_machine work2 touch /etc/hold
    retry
    await_script work2
    assert_equal "$(machine_of demo worker-1)" work2
    wait_for_machine work1 held
    assert_contains "$(json .held_reason)" 'It was replaced in default/demo'
    # It gets as far as the test job, which needs the login node.
    kill_machine head2
    on_machine work2 rm /etc/hold
    wait_for_operation "$operation" failed
    assert_json '.steps[] | select(.state == "failed").name' test
    wait_until 60 on_machine head1 sh -c "scontrol show node worker-1 | grep -q 'NodeHostName=work2'"
}

@test "Retry completes on another controller and login node" {
    kill_machine head1
    add_spare head3 service
    add_spare head4 service
    retry
    wait_for_status demo Running
    assert_json .ssh.host "$(machine_address head4)"
    assert_equal "$(on_login demo 'srun hostname')" work2
}

@test "a machine in use can be neither cleaned nor rebooted" {
    api POST /api/v1/machines/work2/clean '{}'
    assert_code 409
    assert_contains "$body" 'The cluster default/demo is using it'
    api POST /api/v1/machines/work2/reboot '{}'
    assert_code 409
}

@test "Delete finishes without a machine, and never deletes under a mount; both are held until they are cleaned" {
    kill_machine work2
    on_machine head4 sh -c 'echo precious >/srv/data && mkdir /var/lib/drover/odd && mount --bind /srv /var/lib/drover/odd'
    api DELETE /clusters/demo
    wait_for_operation "$(json .operation)"
    assert_released head3
    wait_for_machine head4 held
    assert_contains "$(json .held_reason)" '/var/lib/drover/odd is a mount'
    assert_equal "$(on_machine head4 cat /srv/data)" precious
    wait_for_machine work2 held
    assert_contains "$(json .held_reason)" 'SSH did not reach'

    boot_machines work2
    on_machine head4 umount /var/lib/drover/odd
    machine_work work2 clean
    sign_in
    submit_form /machines/head4/clean
    follow_redirect
    assert_contains "$(page_text)" 'Clean head4'
    wait_until 180 machine_work_has_ended head4
    assert_released work2 head4
}

@test "a rebooted machine is free again, and the packages' own services stay off" {
    local before
    before=$(machine_pid work2)
    machine_work work2 reboot
    refute assert_equal "$(machine_pid work2)" "$before"
    assert_released work2
}

@test "the power-cycle command gets the machine in its environment, and has a time limit" {
    api POST /api/v1/machines/work2/power-cycle '{}'
    assert_code 409
    set_commands --arg power_cycle_command 'echo "cycling $MACHINE_NAME at $MACHINE_ADDRESS"'
    machine_work work2 power-cycle
    assert_json '.steps[0].outputs[0].output' "cycling work2 at $(machine_address work2)"
    set_commands --arg power_cycle_command 'echo begun; sleep 600' --argjson command_seconds 1
    machine_work work2 power-cycle failed
    assert_contains "$(json .error)" 'time limit of 1 s'
    assert_json '.steps[0].outputs[] | select(.node == "work2").output' begun
    wait_for_machine work2 free
}

@test "a released machine with a volume's folder is reimaged only when asked, and its new host key is asked about" {
    local key=/etc/ssh/ssh_host_ed25519_key
    submit_cluster again "$(lab_cluster '{"workers": 1}')"
    wait_for_status again Running
    set_commands --argjson command_seconds 60 --arg reimage_command \
        "[ \$MACHINE_NAME != work2 ] || nsenter --target $(machine_pid work2) --all --root sh -c 'rm $key* && ssh-keygen -q -t ed25519 -N \"\" -f $key && systemctl restart ssh'"
    end_cluster again
    wait_for_machine work2 held
    machine_work work2 reimage
    wait_for_machine work2 unaccepted
    assert_json .offered_key.fingerprint "$(machine_fingerprint work2)"
    api POST /api/v1/machines/work2/accept-key "{\"fingerprint\": \"$(machine_fingerprint work2)\"}"
    wait_for_machine work2 free
    assert_answers_match_openapi
}
