#!/usr/bin/env bats
# The controller's disk fills up in the middle of an operation.
load support/all

setup_file() {
    start_first_host
    submit_subject
    wait_for_status lab Running
    give_small_disk
    put_to_use
}

teardown_file() { remove_hosts; }
teardown() {
    show_work
    free_disk controller
}

@test "a configuration" {
    suffer fill_disk controller 'configure apply' ask_configure 601
    assert_blames controller 'disk is full'
    free_disk controller
    mend_by_retry
    assert_configured 601
    assert_sound
}

@test "a scale-up" {
    suffer fill_disk controller 'scale-up controller' ask POST /actions/scale '{"workers": 2}'
    assert_blames controller 'disk is full'
    free_disk controller
    mend_by_retry
    assert_sound 2
}

@test "a scale-down" {
    suffer fill_disk controller 'scale-down remove' ask POST /actions/scale '{"workers": 1}'
    assert_blames controller 'disk is full'
    free_disk controller
    mend_by_retry
    assert_sound 1
}

@test "a new member" {
    suffer fill_disk controller 'members members' ask_member grace
    assert_blames controller 'No space left'
    free_disk controller
    mend_by_retry
    assert_equal "$(inside login sacctmgr --noheader --parsable2 show associations user=grace format=user)" grace
    assert_sound
}

@test "a restart, which must not stop a controller that cannot save its queue" {
    suffer fill_disk controller 'restart-cluster controller' ask POST /actions/restart-cluster '{}'
    assert_blames controller 'disk is full'
    long_job_runs
    free_disk controller
    mend_by_retry
    assert_sound
}
