#!/usr/bin/env bats
# What befalls the member who runs the test job keeps no worker out. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members

export MEMBERS_CLUSTER=lab

setup_file() {
    start_console
    create_cluster lab '{"workers": 1, "image": "v3-slurm24.11-debian13"}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "the preview of an update to Debian's Slurm 26.05 says that PMIx goes away" {
    members_api POST '/actions/update-image?dry_run=true' '{"image": "v3-slurm26.05-debian14"}'
    assert_contains "$(json .preview.warnings)" "Debian's Slurm 26.05 has no PMIx"
}

@test "where the member cancels all their jobs, root tests the worker" {
    add_member ada
    on_login lab 'cat >/shared/cancel; chmod 755 /shared/cancel' <<<$'#!/bin/sh\n[ "$(id -un)" != ada ] || { /usr/bin/scancel --me; exec /bin/sleep 10; }'
    apply POST /actions/configure '{"extra_conf": "TaskProlog=/shared/cancel"}'
    apply POST /actions/scale '{"workers": 2}'
    assert_contains "$body" 'The test job was cancelled. It runs again, as root'
    assert_contains "$body" 'worker-2: passed'
}

@test "so it does where the member's job is refused" {
    on_login lab sacctmgr -i modify user ada set GrpWall=0
    apply POST /actions/scale '{"workers": 3}'
    assert_contains "$body" 'Not as ada, whose job is refused'
    on_login lab sacctmgr -i modify user ada set GrpWall=-1
}

# The delay stands for a GrpWall that is used up, which would take minutes of jobs.
@test "and where it is taken but does not start" {
    on_login lab 'cat >/usr/local/bin/srun; chmod 755 /usr/local/bin/srun' <<<$'#!/bin/sh\n[ "$(id -un)" != ada ] || set -- --begin=now+1hour "$@"\nexec /usr/bin/srun "$@"'
    apply POST /actions/scale '{"workers": 4}'
    assert_contains "$body" "Slurm's reason: BeginTime. It runs again, as root"
    assert_equal "$(on_login lab squeue --all --noheader --states=PENDING)" ''
}
