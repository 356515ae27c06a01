#!/usr/bin/env bats
# Changing a running cluster on registered machines. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/changes

setup_file() {
    local name
    start_lab
    boot_machines head a b
    start_console
    add_site
    register_machine head service
    for name in a b; do
        register_machine "$name" lab-cpu
    done
    for name in head a b; do
        wait_for_machine "$name" free
    done
    add_volume srv '{"source": "/srv"}'
    create_cluster lab "$(lab_cluster '{"workers": 1}')"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

@test "a job runs on through a scale-up, a restart, a scale-down and a Replace that waits for it" {
    start_job lab --nodelist=worker-1
    change lab scale '{"workers": 2}'
    assert_equal "$(on_login lab 'srun --nodelist=worker-2 --chdir=/ hostname')" b
    api POST /clusters/lab/nodes/worker-1/replace '{}'
    assert_code 409
    change lab restart-cluster
    change lab scale '{"workers": 1}'
    assert_released b

    api POST /clusters/lab/nodes/worker-1/replace '{}'
    operation=$(json .operation)
    wait_until 60 waits_in_step "$operation" vacate
    assert_undisturbed lab "$job"
    on_machine a touch "/shared/end-lab-$job"
    finish "$operation"
    assert_equal "$(on_login lab 'srun --nodelist=worker-1 --chdir=/ hostname')" b
    assert_released a
}

@test "an allocation whose salloc was killed ends, and the one beside it stays" {
    runs() { [[ $(on_login lab 'squeue --noheader --states=RUNNING --sort=j --format=%j' | xargs) == "$1" ]]; }
    on_login lab 'for name in kept killed; do
        setsid --fork salloc --job-name=$name --mem=10 --oversubscribe sleep infinity </dev/null &>/dev/null; done'
    wait_until 60 runs 'kept killed'
    on_login lab 'pkill -KILL -f "^salloc --job-name=killed"'
    wait_until 60 runs kept
    on_login lab 'scancel --name=kept'
}

@test "Update Image changes the packages and keeps the history, and leaves another system to the reimage command" {
    local image
    image=$(lab_image | jq -c '{name: "next", family: "slurm", os, release, slurm_version, packages, providers: ["pool"],
        setup_script: "#!/bin/sh\ntouch /opt/next\n"}')
    api POST /api/v1/images "$image"
    assert_code 201
    api POST /api/v1/images "$(jq -c '. + {name: "other", os: "ubuntu", release: "noble"}' <<<"$image")"
    api POST /clusters/lab/actions/update-image '{"image": "other"}'
    assert_contains "$(json '.errors[0].message')" 'reimage command'

    change lab update-image '{"image": "next"}'
    assert_contains "$(on_login lab 'sacct --allocations --noheader --format=JobName,State' | xargs)" 'wrap COMPLETED'
    on_machine head test -e /opt/next
    on_login lab 'srun --chdir=/ test -e /opt/next'
}
