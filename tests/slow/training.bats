#!/usr/bin/env bats
# The manual's multi-node PyTorch example, as it is printed. Its image takes minutes to build and 1.5 GB of disk.
# shellcheck disable=SC2154 # variables of the support files

load ../support/all
load ../support/jobs
load ../support/repair

IMAGE=v2-pytorch2.6-slurm24.11-debian13

setup_file() {
    start_console
    drover image build "$IMAGE"
    create_cluster torch "{\"workers\": 4, \"image\": \"$IMAGE\"}"
    tar -C "$checkout/docs/examples" -c train.py train.sbatch | on_login torch 'tar -C /shared -x'
}
setup() { cluster=torch; }
teardown_file() { remove_console; }
teardown() {
    show_console_log
    [[ ${BATS_TEST_COMPLETED:-} ]] || slurm bash -c 'squeue; sinfo --list-reasons; tail -n 40 /shared/train-*.out'
}

output_of() {
    slurm cat "/shared/train-$1.out"
}

# losses_of JOB: the one that each rank has ended with.
losses_of() {
    output_of "$1" | sed -En 's/^worker-[0-9]: rank [01] of 2, loss //p' | xargs
}

# Holds rank 0 where a fault hurts most, with half a checkpoint on the volume. Sets `worker` and `trainer`.
freeze_while_saving() {
    local draft=/shared/train-$job.pt.draft-$1
    wait_until 240 job_is "$job" RUNNING "$1"
    worker=$(job_field "$job" BatchHost)
    trainer=$(on_node torch "$worker" python3 - "/shared/train-$job.pt" "$draft" <"$BATS_TEST_DIRNAME/support/freeze-while-saving.py")
    slurm truncate --size=1000 "$draft"
}

@test "torchrun under sbatch trains one model on two nodes" {
    job=$(on_login torch 'cd /shared && sbatch --parsable train.sbatch')
    wait_until 600 job_is "$job" COMPLETED 0
    read -r first second <<<"$(losses_of "$job")"
    assert_equal "$first" "$second"
    [[ $first == 0.0* ]]
    echo "$first $second" >"$CONSOLE/undisturbed"
}

@test "with nobody acting it resumes through XID 79, a power cut and a crash on a vanished GPU, and ends with the same loss" {
    job=$(on_login torch 'cd /shared && sbatch --parsable --gpus-per-node=1 train.sbatch')
    freeze_while_saving 0
    on_node torch "$worker" simulate-gpu-fault xid 79 0

    freeze_while_saving 1
    drover local fail "$(cluster_id torch)" "$worker" off

    freeze_while_saving 2
    on_node torch "$worker" bash -c "simulate-gpu-fault lose 0; kill -KILL $trainer"

    wait_until 600 job_is "$job" COMPLETED 3
    assert_equal "$(losses_of "$job")" "$(<"$CONSOLE/undisturbed")"
    starts=$(output_of "$job" | sed -En 's/^Starting after step ([0-9]+) .*/\1/p')
    echo "# note: it started after the steps $(xargs <<<"$starts"), and ended with the losses $(losses_of "$job")" >&3
    assert_equal "$(wc -l <<<"$starts")" 4
    sort --numeric-sort --unique --check <<<"$starts"
    assert_equal "$(slurm find /shared -maxdepth 1 -name '*.draft-*' -o -name '.train-*')" ''
    wait_until 180 answer_has /clusters/torch/incidents '[.items[].state] == ["resolved", "resolved", "resolved"]'
    wait_until 60 workers_are_in_service
}

@test "a requeued job's srun starts on the very worker that lost its power under it, where PMIx has left its socket" {
    start_watchful_job 1 --nodelist=worker-4
    on_node torch worker-4 test -S "/var/lib/drover/slurmd/spool/stepd.slurm.pmix.$job.0"
    drover local fail "$(cluster_id torch)" worker-4 off
    drover local boot "$(cluster_id torch)" worker-4
    wait_until 200 has_tasks "$job" 2
    finish_job "$job"
    wait_until 60 job_is "$job" COMPLETED 1
}
