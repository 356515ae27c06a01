#!/usr/bin/env bats
# The Slurm configuration on a real Slurm 22.05 ("old"), and on 24.11 ("new") where the two differ.
# shellcheck disable=SC2016,SC2154 # nodes expand the scripts; `operation` and `code` are from the helpers

load ../../support/all
load ../../support/slurm_config

setup_file() {
    start_console
    submit_cluster old "$(setting image "${CHOSEN_IMAGE:-v1-slurm22.05-debian12}")"
    submit_cluster new '{"workers": 1, "slurm": {"extra_conf": "NoSuchKey=1"}}'
    wait_for_status old Running
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

slurm() {
    on_node "$1" login bash -c "cd /shared && $2"
}

prints() {
    [[ $("${@:2}") == "$1" ]]
}

# start_job SBATCH_OPTION...: on the old cluster; sets `job`.
start_job() {
    job=$(slurm old "sbatch --parsable $* --wrap 'sleep 900'")
    wait_until 60 prints RUNNING slurm old "squeue -h -j $job -o %T"
}

all_idle() {
    wait_until 60 prints idle slurm "$1" 'sinfo -h -p main -o %t'
    assert_equal "$(slurm "$1" 'squeue -h')" ''
}

@test "a creation that fails on its configuration is corrected at Retry, and a clone carries it" {
    wait_for_status new Failed
    api GET /clusters/new/operations
    assert_contains "$(json '.items[0].error')" 'unrecognized key: NoSuchKey'
    api GET /clusters/new/clone
    assert_json .request.slurm.extra_conf NoSuchKey=1

    api POST /clusters/new/actions/retry "{\"slurm\": $(setting extra_conf 'SlurmctldParameters = idle_on_node_suspend' \
        worker_prolog $'#!/bin/sh\r\necho "$SLURM_JOB_ID" >/tmp/prolog\r\n')}"
    wait_for_status new Running
    assert_equal "$(slurm_value new SlurmctldParameters)" enable_configless,idle_on_node_suspend
    job=$(slurm new 'srun printenv SLURM_JOB_ID')
    assert_equal "$(on_node new worker-1 cat /tmp/prolog)" "$job"
    api GET /clusters/new/configuration/versions
    assert_json '[.items[].state]' '["applied","refused"]'
}

@test "what Drover can tell by itself is refused before anything is written" {
    local case
    for case in \
        'extra_conf|Line 2: Drover keeps clustername|{"extra_conf": "KillWait=9\nclustername = x"}' \
        'extra_conf|Line 1: Include|{"extra_conf": "include /shared/x.conf"}' \
        'extra_conf|Line 1: Drover keeps Prolog|{"extra_conf": "Prolog=/missing"}' \
        'worker_prolog|Line 1|{"worker_prolog": "# first\n#!/bin/sh"}' \
        'partitions[0].name|the name default|{"partitions": [{"name": "default"}]}' \
        'partitions[1].name|already a partition|{"partitions": [{"name": "a"}, {"name": "a"}]}' \
        'partitions[0].nodes|no worker named gpu-001|{"partitions": [{"name": "a", "nodes": "gpu-[001-002]"}]}' \
        'partitions[0].nodes|256|{"partitions": [{"name": "a", "nodes": "n[1-999999999]"}]}'; do
        IFS='|' read -r field message change <<<"$case"
        api POST /clusters/old/actions/configure "$change"
        assert_code 422
        assert_json '.errors[0].field' "$field"
        assert_contains "$(json '.errors[0].message')" "$message"
    done
    api POST '/clusters/old/actions/configure?dry_run=true' '{"extra_conf": "SchedulerType=sched/builtin", "partitions": [
        {"name": "a", "max_time": "2-12", "default_time": 90}, {"name": "b", "max_time": "UNLIMITED", "default_time": "30:00"}]}'
    assert_json '[.times["90", "30:00", "2-12", "UNLIMITED"]]' '["90 minutes","30 minutes","60 hours","no limit"]'
    assert_json '[.diff.extra_conf, .restarts, .jobs_ending]' '["+SchedulerType=sched/builtin",["slurmctld"],0]'
    api GET /clusters/old/configuration/versions
    assert_json .total 0
}

@test "what only Slurm can tell is refused or rolled back, in Slurm's words" {
    configure_is_refused old
    configure_fails old '{"extra_conf": "KillWait=soon"}' refused 'is not a valid number'
    configure_fails old '{"partitions": [{"name": "a", "options": "QOS=nope"}]}' refused 'no QOS named nope'
    for cluster in old new; do
        configure_fails "$cluster" '{"extra_conf": "TaskPlugin=task/bogus"}' refused 'slurmd would not start'
        configure_fails "$cluster" '{"extra_conf": "AccountingStorageTRES=bogus"}' 'rolled back' "Unknown tres type 'bogus'"
        slurm "$cluster" 'srun --gres=gpu:1 true'
    done
}

@test "a failing prolog is caught by the test job, and leaves no node drained and no job held" {
    configure_fails old "$(setting worker_prolog $'#!/bin/bash\necho no scratch disk\nexit 1')" 'rolled back' 'exited with 1: no scratch disk'
    all_idle old
    configure_fails new "$(setting controller_prolog $'#!/bin/bash\nsite-tool\ntrue')" 'rolled back' 'site-tool: command not found'
    all_idle new
}

@test "all four scripts run where and when they should" {
    local name scripts=()
    for name in {worker,controller}_{prolog,epilog}; do
        scripts+=("$name" $'#!/bin/bash\n'"echo \"$name \$HOSTNAME \$(id -un)\" >>/shared/order/\$SLURM_JOB_ID")
    done
    slurm old 'mkdir -m 777 order'
    configure old "$(setting "${scripts[@]}")"
    job=$(slurm old "srun -w worker-2 sh -c 'echo job >>order/\$SLURM_JOB_ID; echo \$SLURM_JOB_ID'")
    wait_until 30 prints 5 slurm old "wc -l <order/$job"
    assert_equal "$(slurm old "head -n 3 order/$job; tail -n 2 order/$job | sort")" \
        "$(printf '%s\n' 'controller_prolog controller slurm' 'worker_prolog worker-2 root' job \
            'controller_epilog controller slurm' 'worker_epilog worker-2 root')"
}

@test "a restart of Slurm 22.05 keeps the partitions' states, and leaves no GPU allocated to nothing" {
    configure old '{"partitions": [{"name": "short", "nodes": "worker-2", "default": true}, {"name": "shut", "state": "DOWN"}]}'
    assert_lacks "$(json '.steps')" Restarting
    start_job --gres=gpu:3
    on_node old controller s6-svc -wr -r /run/service/drover-slurmctld
    assert_equal "$(slurm old 'srun --quiet --gres=gpu:2 printenv CUDA_VISIBLE_DEVICES')" 3,4
    assert_equal "$(slurm old 'sinfo -h -o "%P %a %N"')" $'main up worker-[1-2]\nshort* up worker-2\nshut down worker-[1-2]'
    wait_until 30 prints 1 slurm old 'scontrol -d show node worker-2 | grep -c "GresUsed=gpu:h100:3(IDX:0-2)"'
    assert_contains "$(slurm old "scontrol show job $job")" Restarts=0
}

@test "with no idle worker a script goes live untried only by choice, and a drained node stays so" {
    slurm old 'scontrol update NodeName=worker-1 State=DRAIN Reason=fan'
    configure old '{"worker_epilog": "#!/bin/sh\n", "if_busy": "untried"}'
    api GET /clusters/old/configuration
    assert_contains "$(json .note)" 'Worker Epilog is in force untried'
    assert_json '.partitions | length' 2
    assert_equal "$(slurm old 'sinfo -h -R -o "%N %E"')" 'worker-1 fan'
    slurm old 'scontrol update NodeName=worker-1 State=RESUME'
}

operation_waits() {
    api GET "/operations/$operation"
    [[ $(json .state) == waiting ]]
}

preview_has_job() {
    api POST '/clusters/old/actions/configure?dry_run=true' '{"partitions": [], "when": "now"}'
    [[ $(json '[.leaving.jobs[].id]') == "[\"$job\"]" ]]
}

@test "deleting a partition waits for its job, Cancel opens it again, and now requeues the job" {
    job=$(slurm old 'squeue -h -o %i')
    wait_until 60 preview_has_job
    assert_json .jobs_ending 1
    start_configure old '{"partitions": []}'
    wait_until 60 operation_waits
    assert_equal "$(slurm old 'sinfo -h -p short -o %a')" drain
    api POST /clusters/old/actions/configure '{"extra_conf": "KillWait=9"}'
    assert_code 409

    api POST "/operations/$operation/cancel"
    wait_for_operation "$operation" cancelled
    assert_equal "$(slurm old 'sinfo -h -p short -o %a')" up
    assert_contains "$(slurm old "scontrol show job $job")" Restarts=0

    configure old '{"partitions": [], "when": "now"}'
    assert_equal "$(slurm old 'sinfo -h -o %P')" 'main*'
    assert_equal "$(slurm old "squeue -h -o '%i %P'")" "$job main"
    slurm old "scancel $job"
}

@test "a runner that is killed in the middle still rolls back" {
    all_idle new
    start_configure new "$(setting extra_conf KillWait=7 worker_epilog \
        $'#!/bin/bash\n: >/tmp/began\nuntil [[ -e /tmp/go ]]; do sleep 0.1; done\nexit 3')"
    wait_until 120 on_node new worker-1 test -e /tmp/began
    kill -KILL "$(pgrep -P "$(service_pid drover)" -x drover-runner)"
    on_node new worker-1 touch /tmp/go
    wait_for_operation "$operation" failed
    assert_contains "$(json .error)" 'exited with 3'
    assert_equal "$(slurm_value new KillWait)" '30 sec'
    all_idle new
}

@test "two admins get a conflict and not a lost edit, and a version can be restored" {
    local dialog=/projects/default/clusters/new/actions/configure started_from
    sign_in
    open_form "$dialog"
    started_from=$(input_value base_version)
    TOKEN=$(add_user admin2 default admin) configure new '{"partitions": [{"name": "theirs"}]}'
    post_form "$dialog" "base_version=$started_from" extra_conf=KillWait=9 intent=apply
    assert_code 409
    assert_contains "$(page_text)" 'admin2 changed the configuration while you were editing'
    assert_contains "$(page_text)" KillWait=9

    api GET /clusters/new/configuration
    assert_json '[.author, .diff.partitions]' '["admin2","+theirs: enabled, state UP\n+theirs: nodes ALL"]'
    submit_form "/projects/default/clusters/new/configuration/versions/$started_from/restore" intent=apply
    assert_code 303
    wait_for_operation "$(sql 'select max(id) from operations')"
    assert_equal "$(slurm new 'sinfo -h -o %P')" 'main*'
    assert_answers_match_openapi
}
