#!/usr/bin/env bats
# A node is cut off in the middle of an operation.
load support/all

setup_file() {
    start_first_host
    create_subject '{"auto_repair": "ask"}'
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "a new worker that is cut off is given back, and Retry adds another" {
    suffer cut_off worker-2 'scale-up join' ask POST /actions/scale '{"workers": 2}'
    assert_blames worker-2 'SSH did not reach'
    assert_sound 1
    mend_by_retry
    assert_sound 2
}

@test "a scale-down finishes without the worker that it removes" {
    suffer cut_off worker-2 'scale-down remove' ask POST /actions/scale '{"workers": 1}'
    assert_equal "$outcome" succeeded
    assert_sound 1
}

@test "a mount that cannot reach the busy worker is mended by Retry" {
    add_scratch_volume
    suffer cut_off worker-1 'mount mount' ask_mount
    assert_blames worker-1 'SSH did not reach'
    plug_in worker-1
    mend_by_retry
    assert_mounted 1
    assert_sound
}

@test "a configuration that cannot reach the controller is mended by Retry" {
    suffer cut_off controller 'configure apply' ask_configure 601
    assert_blames controller 'SSH did not reach'
    plug_in controller
    mend_by_retry
    assert_configured 601
    assert_sound
}
