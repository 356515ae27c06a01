#!/usr/bin/env bats
# Restoring a console whose clusters are on registered machines. The tests build on each other.
# shellcheck disable=SC2154 # variables of the support files
load ../machines/support/all
load ../support/backup
load ../support/changes

setup_file() {
    start_lab
    boot_machines head a b
    start_console
    add_site
    register_machine head service
    register_machine a lab-cpu
    wait_for_machine head free
    wait_for_machine a free
    add_volume srv '{"source": "/srv"}'
    drover backup "$CONSOLE/empty.tar"
    create_cluster first "$(lab_cluster '{"workers": 1}')"
    drover backup "$CONSOLE/first.tar"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# restore NAME: into a home that has lost everything.
restore() {
    stop_console
    rm -r "$DROVER_HOME"
    "$checkout/conf/dev/with-database" restore "$CONSOLE/$1.tar"
    resume_console
}

job_runs() {
    assert_equal "$(on_machine head squeue --noheader --Format=State,RestartCnt | xargs)" 'RUNNING 0'
}

@test "a cluster that is as the backup has it passes its check, and can be changed" {
    start_job first
    restore first
    finish_check first succeeded
    change first reconfigure
    assert_undisturbed first "$job"
}

@test "a worker on a machine that the backup lacks holds up changes, and is adopted once that is registered" {
    local check
    register_machine b lab-cpu
    wait_for_machine b free
    drover backup "$CONSOLE/registered.tar"
    change first scale '{"workers": 2}'
    drover backup "$CONSOLE/larger.tar"
    restore first
    finish_check first failed
    check=$(json .id)
    assert_contains "$(json .error)" 'can register them: worker-2 at'
    api POST /clusters/first/actions/reconfigure '{}'
    assert_code 409
    register_machine b lab-cpu
    wait_for_machine b failing
    api POST "/operations/$check/retry" '{}'
    finish_check first succeeded
    wait_for_machine b in_use
}

@test "a worker on a known machine is adopted and billed, and one that was removed is dropped and held" {
    restore registered
    finish_check first succeeded
    assert_equal "$(sql 'select nodes from meters order by id desc limit 1')" 2
    start_job first --nodelist=worker-2
    change first reconfigure
    assert_undisturbed first "$job"
    on_machine b touch "/shared/end-first-$job"
    change first scale '{"remove": ["worker-2"]}'
    restore larger
    finish_check first succeeded
    assert_contains "$(json '.steps[0].note')" 'no longer billed: worker-2.'
    assert_equal "$(sql 'select nodes from meters order by id desc limit 1')" 1
    wait_for_machine b held
    change first reconfigure
    job_runs
    change first terminate
    assert_released head a
}

@test "machines that have passed to a later cluster are held, and its job runs on" {
    create_cluster second "$(lab_cluster '{"workers": 1}')"
    start_job second
    restore first
    finish_check first succeeded
    assert_equal "$(cluster_status first)" Terminated
    wait_for_machine a held
    assert_equal "$(sql 'select count(*) from live_jobs')" 0
    api DELETE /clusters/first
    finish "$(json .operation)"
    job_runs
}

@test "machines that the backup takes for free are given to nobody until they are cleaned" {
    restore empty
    wait_for_machine head failing
    wait_for_machine a failing
    assert_contains "$body" 'still set up for a cluster'
    job_runs
    machine_work a clean
    assert_released a
}
