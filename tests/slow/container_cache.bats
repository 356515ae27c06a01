#!/usr/bin/env bats
# Fetched images and named containers over time: requeues, schedules, a registry that is down, and idle weeks.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members
load ../support/registry

export MEMBERS_CLUSTER=box
FETCHED=/shared/containers/.fetched

setup_file() {
    start_console
    create_cluster box '{"workers": 1}'
    add_member one
    on_login box 'bash -s /tmp/tiny.tar' <"$checkout/tests/support/make-image.sh"
    start_registry box
    trust_registry box
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# publish REPOSITORY VERSION: moves its tag `latest`.
publish() {
    on_node box login umoci config --image /tmp/layout:tiny --tag marked --config.env "VERSION=$2"
    push_image box oci:/tmp/layout:marked "$1:latest"
}

state_is() {
    [[ $(as_member one "squeue --noheader --states=all --jobs=$1 --format=%T") == "$2" ]]
}

# run_again JOB
run_again() {
    on_login box "scontrol requeue $1"
    wait_until 60 state_is "$1" PENDING
    on_login box "scontrol update JobId=$1 StartTime=now"
}

# has_lines FILE LINES: those that begin with "version".
has_lines() {
    [[ $(as_member one "grep ^version $1 | xargs") == "$2" ]]
}

@test "a requeued job tries a failed fetch again, and then keeps its image although the tag moves" {
    local job
    job=$(as_member one 'sbatch --parsable --output=requeued --container-image=login:5000/late --wrap "echo version \$VERSION"')
    wait_until 60 state_is "$job" FAILED
    publish late 1
    run_again "$job"
    wait_until 120 state_is "$job" COMPLETED
    publish late 2
    run_again "$job"
    wait_until 120 has_lines requeued 'version 1 version 1'
}

@test "each run of a scrontab entry gets what the tag stands for then" {
    publish nightly a
    as_member one 'scrontab -' <<<$'#SCRON --output=nightly\n* * * * * srun --container-image=login:5000/nightly sh -c "echo version \\$VERSION"'
    wait_until 200 as_member one 'grep -q "version a" nightly'
    publish nightly b
    wait_until 300 as_member one 'grep -q "version b" nightly'
    as_member one 'scrontab -r'
}

@test "idle images go although new tags keep coming, and a running job's stays" {
    local job
    publish busy busy
    job=$(as_member one 'sbatch --parsable --output=busy --container-image=login:5000/busy --wrap "echo version; exec sleep 600"')
    wait_until 60 has_lines busy version
    on_node box login find $FETCHED -maxdepth 3 ! -name pins -exec touch --no-dereference --date='15 days ago' {} +
    publish fresh fresh
    as_member one 'srun --container-image=login:5000/fresh ls'
    only_two_stay() {
        [[ $(on_login box "cat $FETCHED/sha256-*/source" | sed 's/@.*//' | sort | xargs) == 'login:5000/busy login:5000/fresh' ]]
    }
    wait_until 60 only_two_stay
    as_member one "scancel $job"
}

@test "a named container outlasts a step of weeks, and goes after idle ones" {
    local job age=(on_node box worker-1 touch --date='15 days ago' /var/lib/drover/layers/{trash,20000/named/long})
    job=$(as_member one 'sbatch --parsable --output=long --container-image=login:5000/fresh --container-name=long \
        --wrap "echo kept >/result; echo version; until [ -e ~/stop ]; do sleep 1; done"')
    wait_until 60 has_lines long version
    "${age[@]}"
    as_member one 'touch stop'
    wait_until 60 state_is "$job" COMPLETED
    assert_equal "$(as_member one 'srun --container-name=long cat /result')" kept
    "${age[@]}"
    as_member one 'srun --container-image=login:5000/fresh ls'
    wait_until 30 refute on_node box worker-1 test -e /var/lib/drover/layers/20000/named/long
}

@test "while the registry is down the cached copy serves, also a member with credentials of their own" {
    local step='srun --container-image=login:5000/fresh sh -c "echo version \$VERSION" 2>&1' said
    signal_registry box TERM
    for said in "$(as_member one "$step")" "$(as_member one "mkdir -p .config/enroot &&
        echo machine login login one password secret >.config/enroot/.credentials && $step")"; do
        assert_contains "$said" 'Using the cached copy of login:5000/fresh:latest, which may be out of date'
        assert_contains "$said" 'version fresh'
    done
}
