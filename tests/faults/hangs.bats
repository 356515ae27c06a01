#!/usr/bin/env bats
# An SSH command never ends.
load support/all

setup_file() {
    start_first_host
    create_subject
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "a command that hangs is ended at its time limit, and Retry mends that" {
    add_key desktop
    suffer hang_command login 'update-ssh-keys keys' ask POST /actions/update-ssh-keys '{"ssh_keys": ["laptop", "desktop"]}'
    assert_blames login 'time limit'
    refute command_hangs login
    unhang_command login
    mend_by_retry
    SSH_KEY=desktop on_login lab true
    assert_sound
}

@test "a command that hangs on after its runner was killed is waited for, and not run beside" {
    add_key tablet
    hang_command login
    ask POST /actions/update-ssh-keys '{"ssh_keys": ["laptop", "tablet"]}'
    wait_until 60 command_hangs login
    count_fault hang_command 'update-ssh-keys keys on login, with the runner killed'
    crash_runner unhang_command login
    await_stop succeeded
    refute command_hangs login
    SSH_KEY=tablet on_login lab true
    assert_sound
}

@test "a connection that falls silent is given up, and Retry mends that" {
    suffer freeze_sshd worker-1 'restart-workers workers' ask POST /actions/restart-workers '{}'
    assert_blames worker-1 'SSH did not reach'
    thaw_sshd worker-1
    mend_by_retry
    assert_sound
}
