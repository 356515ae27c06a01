#!/usr/bin/env bats
# What Slurm does under Drover's own settings, on 22.05 ("old") and 24.11 ("new"). The tests build on each other.
# shellcheck disable=SC2016 # nodes expand the scripts

load ../../support/all
load ../../support/jobs
load ../../support/members
load ../../support/slurm_config

PARTITIONS='[{"name": "short", "max_time": 30}, {"name": "gpu-long", "max_time": "7-0", "default_time": "2-0"},
    {"name": "tiny", "options": "QOS=tiny"}, {"name": "own", "options": "TRESBillingWeights=CPU=2,GRES/gpu=3"}]'

setup_file() {
    start_console
    submit_cluster old '{"image": "v1-slurm22.05-debian12", "workers": 1}'
    create_cluster new '{"workers": 1}'
    wait_for_status old Running
    make_key ada
    on_both add_limits
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

add_limits() {
    MEMBERS_CLUSTER=$cluster
    apply POST /groups '{"name": "vision", "gpu_cap": 4, "time_limit": "1-0"}'
    add_member ada '{"groups": ["vision"]}'
    slurm 'sacctmgr -i add qos tiny MaxWall=5 && sacctmgr -i modify account vision set QOS+=tiny' >/dev/null
    configure "$cluster" "{\"partitions\": $(jq -c '.[:3]' <<<"$PARTITIONS")}"
}

slurm() {
    on_node "$cluster" login bash -c "cd /shared && $1"
}

prints() {
    [[ $("${@:2}") == "$1" ]]
}

# as_ada SBATCH_OPTION...: prints the job's id.
as_ada() {
    JOB_USER=ada submit_job "$cluster" 'sleep 900' --output=/dev/null "$@"
}

# allocation_of SRUN_OPTIONS
allocation_of() {
    slurm "srun --quiet $1 sh -c 'squeue -h -j \$SLURM_JOB_ID -O tres-alloc:0'"
}

weighs_gpus() {
    assert_equal "$(allocation_of '-c 32' | grep -o 'billing=[0-9]*')" billing=32
    assert_contains "$(allocation_of --gres=gpu:8)" billing=864
    assert_contains "$(allocation_of '-p short --gres=gpu:1')" cpu=8,mem=58976M,node=1,billing=108
    configure "$cluster" "{\"partitions\": $PARTITIONS}"
    assert_contains "$(allocation_of '-p own --gres=gpu:1')" billing=19
    wait_for_answer "/clusters/$cluster/overview" '[.partitions[] | select(.live)] | length == 5'
    assert_json '[.partitions[].changed_by_hand[]]' '[]'
}

@test "fair share weighs GPUs most in every partition, and a GPU brings its share of CPUs and memory" {
    on_both weighs_gpus
}

# assert_gets TIME_LIMIT SBATCH_OPTION...: and the job runs.
assert_gets() {
    local job
    job=$(as_ada "${@:2}")
    wait_until 60 prints "RUNNING $1" slurm "squeue -h -j $job -o '%T %l'" ||
        fail "$cluster, ${*:2}: $(slurm "squeue -h -j $job -o '%T %l %r'")"
    slurm "scancel $job"
}

gets_smallest_limit() {
    assert_gets 30:00 -p short
    assert_gets 1-00:00:00 -p gpu-long
    assert_gets 1-00:00:00
    assert_gets 1-00:00:00 -p short,main
    assert_gets 5:00 -p short --qos=tiny
    assert_gets 2:00:00 -p short,gpu-long -t 120
    assert_gets 20:00 -p tiny,short -t 20
    # Slurm would offer a job the whole of a budget.
    slurm 'sacctmgr -i modify account vision set MaxWall=-1 && sacctmgr -i modify account root set GrpTRESMins=cpu=100000'
    wait_until 30 slurm 'scontrol show assoc_mgr flags=assoc | grep -q GrpTRESMins=cpu=100000'
    wait_until 30 as_ada --test-only -p short
    assert_gets 30:00 -p short
    slurm 'sacctmgr -i modify account vision set MaxWall=1-0 && sacctmgr -i modify account root set GrpTRESMins=cpu=-1'
    wait_until 30 slurm '! scontrol show assoc_mgr flags=assoc | grep -q GrpTRESMins=cpu=100000'
}

@test "a job that asks for no time gets the smallest limit that applies" {
    on_both gets_smallest_limit
}

# assert_sbatch_refuses PART_OF_THE_ERROR SBATCH_OPTION...
assert_sbatch_refuses() {
    local said
    ! said=$(as_ada "${@:2}" 2>&1) || fail "$cluster took ${*:2}"
    assert_contains "$said" "$1"
}

refuses_the_impossible() {
    assert_sbatch_refuses 'time limit is invalid' -p short -t 31
    assert_sbatch_refuses AssocMaxWallDurationPerJobLimit -t 2-0
    assert_sbatch_refuses AssocGrpGRES --gres=gpu:5
    assert_sbatch_refuses 'at most 5 minutes' --qos=tiny -t 6
    assert_sbatch_refuses 'Node count' --nodes=2
    assert_sbatch_refuses 'not available' --mem=1T
    # What only has to wait is taken.
    slurm 'scontrol update PartitionName=short State=DOWN && scontrol update NodeName=worker-1 State=DRAIN Reason=fan'
    as_ada -p short
    as_ada --gres=gpu:4
    slurm 'scontrol update NodeName=worker-1 State=DOWN Reason=fan'
    as_ada --gres=gpu:4 --nodelist=worker-1
    slurm 'scancel -u ada && scontrol update PartitionName=short State=UP && scontrol update NodeName=worker-1 State=RESUME'
}

@test "sbatch refuses a job that can never start" {
    on_both refuses_the_impossible
}

refits_queued_jobs() {
    local asked automatic
    asked=$(as_ada --hold -p short -t 30)
    automatic=$(as_ada --hold -p short)
    slurm "scontrol update PartitionName=short MaxTime=10 && scontrol release $asked,$automatic"
    wait_until 120 prints 'RUNNING 10:00' slurm "squeue -h -j $automatic -o '%T %l'"
    assert_equal "$(slurm "squeue -h -j $asked -o '%T %l'")" 'PENDING 30:00'
    slurm 'scancel -u ada'
}

@test "a lowered limit shortens the queued jobs that asked for no time, and no other" {
    on_both refits_queued_jobs
}

keeps_output() {
    local job
    job=$(submit_job "$cluster" 'echo run; sleep 900' "--output=/shared/$cluster.log")
    wait_until 60 prints run slurm "cat $cluster.log"
    slurm "scontrol requeue $job"
    wait_until 60 prints PENDING slurm "squeue -h -j $job -o %T"
    slurm "scontrol update JobId=$job StartTime=now"
    wait_until 90 prints 2 slurm "grep -cx run $cluster.log"
    slurm "scancel $job"
}

@test "a requeued job keeps the output of its earlier run" {
    on_both keeps_output
}

fails_without_image() {
    local image job said
    for image in typo "/shared/con,tain'ers/typo"; do
        ! said=$(on_node "$cluster" login srun --job-name=typo "--container=$image" true 2>&1) || fail 'srun succeeded'
        assert_contains "$said" "No such image: $image"
    done
    job=$(submit_job "$cluster" true --job-name=typo --container=/shared/typo --export=NONE "--output=/shared/$cluster.out")
    wait_for_answer "$jobs/$job" '.state == "FAILED"'
    assert_contains "$(slurm "cat $cluster.out")" 'No such image: /shared/typo'
    wait_for_answer "$jobs?view=history" '[.items[] | select(.name == "typo") | .state] == ["FAILED", "FAILED", "FAILED"]'
    wait_until 60 prints idle slurm 'sinfo -h -p main -o %t'
}

@test "a job whose container image does not exist says so, and fails" {
    cluster=new jobs=/clusters/new/jobs fails_without_image
}

@test "Slurm 22.05 refuses containers" {
    run on_node old login srun --container=/shared/any true
    assert_contains "$output" '--container needs Slurm 23.11 or later'
}

tries_scripts_though_busy() {
    local job bad='"worker_prolog": "#!/bin/sh\nexit 3"'
    job=$(submit_job "$cluster" 'sleep 900' --output=/dev/null)
    wait_until 60 prints RUNNING slurm "squeue -h -j $job -o %T"
    configure_fails "$cluster" "{$bad}" 'rolled back' 'No worker was idle to try the Worker Prolog'
    configure_fails "$cluster" "{$bad, \"if_busy\": \"beside\"}" 'rolled back' 'worker_prolog exited with 3'
    configure_fails "$cluster" '{"extra_conf": "TaskProlog=/missing", "if_busy": "beside"}' 'rolled back' '/missing exited with 127'
    configure_fails "$cluster" '{"controller_prolog": "#!/bin/sh\nid -un; exit 4"}' 'rolled back' 'exited with 4: slurm'
    configure "$cluster" '{"worker_epilog": "#!/bin/sh\ntest $SLURMD_NODENAME = worker-1", "if_busy": "beside"}'
    api GET "/clusters/$cluster/configuration"
    assert_contains "$(json .note)" 'was tried outside a job, on worker-1'
    assert_equal "$(slurm "squeue -h -j $job -O State:0,RestartCnt:0")" RUNNING0
    slurm "scancel $job"
}

@test "with no idle worker a new prolog is stopped, or by choice tried beside the running job" {
    cluster=new tries_scripts_though_busy
}

tries_scripts_though_closed() {
    wait_until 60 prints idle slurm 'sinfo -h -p main -o %t'
    slurm 'scontrol update PartitionName=main State=DRAIN'
    configure_fails "$cluster" '{"worker_prolog": "#!/bin/sh\nexit 3"}' 'rolled back' 'worker_prolog exited with 3'
    assert_equal "$(slurm 'sinfo --all -h -o "%R %a" | grep -E "^(main|drover)"')" 'main drain'
    slurm 'scontrol update PartitionName=main State=UP'
}

@test "a new prolog is tried although root has closed main" {
    on_both tries_scripts_though_closed
}

takes_dots() {
    configure "$cluster" '{"partitions": [{"name": "gpu-long"}, {"name": "gpu.long", "nodes": "worker-1"}]}'
    assert_equal "$(slurm 'srun --quiet -p gpu.long printenv SLURM_JOB_PARTITION')" gpu.long
    configure "$cluster" '{"partitions": [{"name": "gpu-long"}]}'
    assert_equal "$(slurm 'sinfo -h -o %R' | sort | xargs)" 'gpu-long main'
}

@test "a partition's name may have a dot" {
    cluster=new takes_dots
}

@test "Reconfigure mends a loopback address for a node's name, and keeps root's other names" {
    on_node new worker-1 sh -c 'printf "%s\n" "127.0.1.1 worker-1" " 127.0.0.1	cache Worker-1.lab login # mine" >>/etc/hosts'
    for _ in 1 2; do
        api POST /clusters/new/actions/reconfigure
        wait_for_operation "$(json .operation)"
        assert_lacks "$(on_node new worker-1 getent ahosts worker-1 worker-1.lab login || true)" 127.0.
        assert_equal "$(on_node new worker-1 grep -v '^#' /etc/hosts | grep -c '^127.0.0.1 cache ')" 1
    done
}
