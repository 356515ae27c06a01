#!/usr/bin/env bats
# The runner is killed in every step of a repair, and of its operations. The tests build on each other.
load support/all
load ../support/jobs
load ../support/repair

setup_file() {
    start_first_host
    create_subject '{"plan": "local-gpu8", "workers": 3}'
}

setup() { cluster=lab; }
teardown_file() { remove_hosts; }
teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || sql 'select incident_id, at, text from incident_steps order by id; select id, state, phase, note from incidents'
    show_work
}

@test "repair" { scenario_repair; }
@test "replace, for a repair" { scenario_replace_for_repair; }
@test "the repair's own turns, after an XID" { scenario_turns_after_xid; }
@test "the repair's own turns, for a worker that is cut off" { scenario_turns_after_cut; }
