#!/usr/bin/env bats
# The runner is killed in every step that makes or ends a cluster. The tests build on each other.
load support/all

setup_file() {
    start_first_host
}

teardown_file() { remove_hosts; }
teardown() { show_work; }

@test "create, with a term that is charged once" {
    scenario_create '{"term": "1-month"}'
    assert_equal "$(sql "select count(*) from ledger where kind = 'committed'")" 1
}

@test "delete" {
    sql "update meters set stopped = true, ends_at = now() where kind = 'committed'; delete from meters where follows"
    put_to_use
    scenario_delete
}

@test "terminate" {
    submit_subject
    wait_for_status lab Running
    start_long_job
    scenario_terminate
}
