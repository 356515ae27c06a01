#!/usr/bin/env bats
# What plain srun does on each Slurm, and across changes of image and hardware. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members

export MEMBERS_CLUSTER=lab
RANKS='python3 -c "from mpi4py import MPI; print(MPI.COMM_WORLD.allreduce(1))"'

setup_file() {
    start_console
    submit_cluster old '{"workers": 1, "image": "v1-slurm22.05-debian12"}'
    create_cluster lab '{"workers": 2, "image": "v3-slurm24.11-debian13"}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

job_is() {
    [[ $(on_login "$MEMBERS_CLUSTER" squeue --states=all --noheader --format=%T --jobs="$1") == "$2" ]]
}

# Stands for a smaller machine that joins: local nodes have no hardware of their own to report.
assert_queued_jobs_keep_memory() {
    local options jobs=() job found=()
    for options in --cpus-per-task=4 --exclusive --gres=gpu:8 --gpus=2 --mem=7372 '--mem-per-cpu=100 --cpus-per-task=2'; do
        jobs+=("$(on_login "$MEMBERS_CLUSTER" "sbatch --parsable --hold --output=/dev/null $options --wrap true")")
    done
    sql "update clusters set memory_per_cpu = 3000, cpus_per_gpu = 4 where name = '$MEMBERS_CLUSTER'"
    apply POST /actions/reconfigure
    jobs+=("$(on_login "$MEMBERS_CLUSTER" 'sbatch --parsable --hold --output=/dev/null --wrap true')")
    on_login "$MEMBERS_CLUSTER" scontrol release "${jobs[@]}"
    for job in "${jobs[@]}"; do
        wait_until 90 job_is "$job" COMPLETED
        found+=("$(on_login "$MEMBERS_CLUSTER" squeue -h -t all --noconvert -O tres-alloc:200 -j "$job" | grep -oP 'mem=\K[0-9]+')")
    done
    assert_equal "${found[*]}" '29488 471808 471808 117952 7372 200 3000'
}

@test "a job keeps PMIx while Update Image takes it away, and new jobs work without it" {
    local job update
    answer_is '' .mpi srun
    add_member ada
    job=$(as_member ada "sbatch --parsable --ntasks=2 --output=ranks --wrap 'until [ -e go ]; do sleep 0.2; done; srun $RANKS'")
    wait_until 60 job_is "$job" RUNNING
    members_api POST /actions/update-image '{"image": "v3-slurm26.05-debian14"}'
    assert_code 202
    update=$(json .operation)
    is_waiting() { api GET "/operations/$update" && [[ $(json .state) == @(waiting|failed) ]]; }
    wait_until 400 is_waiting
    as_member ada touch go
    wait_for_operation "$update"
    assert_equal "$(as_member ada cat ranks | xargs)" '2 2'
    answer_is '' .mpi mpirun
    assert_equal "$(as_member ada 'srun --nodes=2 hostname' | sort | xargs)" 'worker-1 worker-2'
}

@test "without PMIx, mpirun starts the ranks and srun fails rather than run each alone" {
    assert_equal "$(as_member ada "salloc --quiet --nodes=2 mpirun $RANKS" | xargs)" '2 2'
    assert_equal "$(as_member ada "salloc --quiet --nodes=2 srun --nodes=1 --ntasks=1 $RANKS")" 1
    run as_member ada "srun --nodes=2 $RANKS"
    ((status != 0))
    assert_contains "$output" 'or use "mpirun"'
}

@test "an MpiDefault that does not load is refused, also while no worker is idle" {
    local job
    job=$(on_login lab 'sbatch --parsable --nodes=2 --output=/dev/null --wrap "sleep 600"')
    wait_until 60 job_is "$job" RUNNING
    members_api POST /actions/configure '{"extra_conf": "MpiDefault=pmix"}'
    assert_code 202
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" "Invalid MPI type 'pmix'"
    on_login lab scancel "$job"
    as_member ada srun true
}

@test "where GPUs are real, the test job's task fails with CUDA's cause, and tries it without root's rights" {
    task() { on_node lab worker-1 env SLURMD_NODENAME=gpu CUDA_VISIBLE_DEVICES=0,1 "STAND_IN_CUDA=$1" bash -c "$(<"$BATS_TEST_DIRNAME/../../templates/node/steps/test-job.sh")" task 2 real; }
    build_libcuda "$CONSOLE"
    on_login lab 'cat >/shared/libcuda.so.1' <"$CONSOLE/libcuda.so.1"
    on_node lab worker-1 install -m 644 /shared/libcuda.so.1 /usr/lib/
    assert_equal "$(task gpus=2)" $'gpu: CUDA works on 2 GPUs\ngpu: passed'
    assert_contains "$(task init=802)" 'gpu: CUDA fails with error 802: Fabric Manager'
    assert_equal "$(task gpus=1)" 'gpu: CUDA finds 1 GPU of 2'
    on_node lab worker-1 chmod 600 /usr/lib/libcuda.so.1
    assert_contains "$(task gpus=2)" 'cannot be loaded'
    on_node lab worker-1 rm /usr/lib/libcuda.so.1
}

@test "a worker that lacks a member's home fails the test job's task, unless homes are on the login node's own disk" {
    task() { on_node lab worker-1 setpriv --reuid=65534 env SLURMD_NODENAME=new USER=ada "$@" bash -c "$(<"$BATS_TEST_DIRNAME/../../templates/node/steps/test-job.sh")" task 0 real; }
    assert_equal "$(task HOME=/shared/absent)" 'new: ada cannot use their home /shared/absent'
    assert_equal "$(task HOME=/shared/absent HOME_MAY_BE_MISSING=yes)" 'new: passed'
    assert_equal "$(task HOME=/root HOME_MAY_BE_MISSING=yes)" 'new: ada cannot use their home /root'
}

@test "queued jobs keep their memory when the defaults fall" {
    assert_queued_jobs_keep_memory
}

@test "on Slurm 22.05 they do too, a member tests a new worker, and containers are refused" {
    MEMBERS_CLUSTER=old
    wait_for_status old Running
    answer_is '' .mpi none
    assert_queued_jobs_keep_memory
    add_member bea
    apply POST /actions/scale '{"workers": 2}'
    assert_contains "$body" 'The test job runs as bea'
    run on_login old srun --container=/shared/any true
    assert_contains "$output" '--container needs Slurm 23.11 or later'
    run on_login old sbatch --container=/shared/any --wrap true
    assert_contains "$output" '--container needs Slurm 23.11 or later'
    members_api GET /container-runtimes
    assert_contains "$(json .cache_obstacle)" 'Containers need Slurm 23.11'
}
