#!/usr/bin/env bats
# The manual's multi-node PyTorch example, as it is printed. Its image takes minutes to build and 1.5 GB of disk.

load ../support/all

IMAGE=v1-pytorch2.6-slurm24.11-debian13

setup_file() {
    start_console
    drover image build "$IMAGE"
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "torchrun under sbatch trains one model on two nodes" {
    create_cluster torch "{\"plan\": \"local-cpu\", \"image\": \"$IMAGE\"}"
    tar -C "$BATS_TEST_DIRNAME/../../docs/examples" -c train.py train.sbatch | on_login torch 'tar -C /shared -x'
    local job
    job=$(on_login torch 'cd /shared && sbatch --parsable train.sbatch')
    has_ended() { [[ ! $(on_login torch "squeue --noheader --jobs $job") ]]; }
    wait_until 600 has_ended
    run on_login torch "cat /shared/train-$job.out"
    assert_contains "$(on_login torch "scontrol show job $job")" JobState=COMPLETED
    assert_equal "$(sed -En 's/: rank [01] of 2, weights / /p' <<<"$output" | sort)" \
        $'worker-1 1.00 2.00 3.00 4.00\nworker-2 1.00 2.00 3.00 4.00'
}
