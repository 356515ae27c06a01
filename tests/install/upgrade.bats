#!/usr/bin/env bats
# Clusters that 0.1.0 itself has made, with jobs in what root made by hand, go through an upgrade and every action after.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/changes
load ../support/slurm_config
load ../support/releases

RELEASE=f6159bf

setup_file() {
    local this=$checkout released=$BATS_FILE_TMPDIR/released
    git -C "$this" cat-file -e "$RELEASE" || skip 'this checkout lacks the history of 0.1.0'
    mkdir "$released"
    git -C "$this" archive "$RELEASE" | tar -x -C "$released"
    make --silent --directory "$released" >/dev/null
    checkout=$released DROVER_PROGRAM=$released/build/drover start_console
    create_cluster old '{"workers": 3, "image": "v1-slurm22.05-debian12"}'
    create_cluster new '{"workers": 3, "image": "v2-slurm24.11-debian13"}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

start_work() {
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-1"}]}'
    slurm scontrol create PartitionName=byhand 'Nodes=worker-[1-2]' DefMemPerCPU=100
    slurm scontrol update PartitionName=one TRESBillingWeights=CPU=3
    slurm scontrol create ReservationName=today StartTime=now Duration=600 Users=root Nodes=worker-2
    slurm sacctmgr --immediate modify account root set GrpJobs=40
    long_job --partition=byhand --array=1-2 --gres=gpu:4 >"$CONSOLE/$cluster.array"
    long_job --reservation=today --gres=gpu:8 >"$CONSOLE/$cluster.reserved"
    await_standing "$(<"$CONSOLE/$cluster.array")" 'RUNNING 0 RUNNING 0'
    await_standing "$(<"$CONSOLE/$cluster.reserved")" 'RUNNING 0'
}

assert_untouched() {
    assert_equal "$(standing "$(<"$CONSOLE/$cluster.array")") $(standing "$(<"$CONSOLE/$cluster.reserved")")" \
        'RUNNING 0 RUNNING 0 RUNNING 0'
    assert_equal "$(shown partition byhand Nodes DefMemPerCPU) $(shown partition one Nodes) $(shown reservation today Nodes)" \
        'worker-[1-2] 100 worker-1 worker-2'
    assert_contains "$(slurm sacctmgr --noheader --parsable2 show associations format=GrpJobs)" 40
}

kits_are_current() {
    [[ $(sql "select count(*) from operations where kind = 'kit' and state = 'succeeded'") == 2 ]]
}

checks_itself() {
    api GET "/clusters/$cluster/nodes/worker-1"
    json --exit-status ".own_checks | .ran_at != null and (.before_jobs | not)" >/dev/null
}

@test "the upgrade leaves the jobs running" {
    for cluster in old new; do
        start_work
    done
    stop_console
    resume_console
    wait_until 120 kits_are_current
    for cluster in old new; do
        wait_until 60 checks_itself
        assert_untouched
    done
}

@test "so does a crash that is the controller's first start since" {
    cluster=old
    kill_controller
    assert_untouched
}

@test "the next change brings the new defaults, as its preview says, and keeps root's weights" {
    local change='{"extra_conf": "KillWait=20", "partitions": [{"name": "one", "nodes": "worker-1"}, {"name": "two", "max_time": 30}]}'
    for cluster in new old; do
        api POST "/clusters/$cluster/actions/configure?dry_run=true" "$change"
        assert_contains "$(json .effects)" 'fair share weighs GPUs most'
        configure "$cluster" "$change"
        assert_untouched
        assert_contains "$(slurm scontrol show config)" kit/health/prolog.sh
        # Since its crash, Slurm 22.05 starts no step in a job from before.
        [[ $cluster == old ]] ||
            assert_equal "$(slurm srun --jobid="$(<"$CONSOLE/$cluster.reserved")" --overlap --chdir=/ printenv TMPDIR)" /tmp
        assert_contains "$(slurm srun --nodelist=worker-3 --chdir=/ printenv TMPDIR)" /var/lib/drover/scratch/
        [[ $cluster == old ]] || slurm sh -c 'echo "0 0 1 1 * true" | scrontab -'
        assert_equal "$(shown partition main TRESBillingWeights) $(shown partition one TRESBillingWeights)" 'CPU=1,GRES/gpu=100 CPU=3'
        assert_contains "$(slurm sbatch --partition=two --time=31 --wrap true 2>&1)" 'time limit is invalid'
        assert_equal "$(shown job "$(slurm sbatch --parsable --hold --wrap true)" AdminComment)" automatic-time-limit
        assert_contains "$(on_node "$cluster" worker-1 srun --nodelist=worker-3 --container=typo true 2>&1)" 'No such image'
    done
}

@test "every action leaves the jobs running too" {
    for cluster in new old; do
        change "$cluster" restart-cluster
        change "$cluster" scale '{"workers": 4}'
        node_action worker-3 replace
        finish "$operation"
        change "$cluster" reconfigure
        change "$cluster" scale '{"remove": ["worker-4"]}'
        assert_untouched
        assert_equal "$(slurm srun --immediate=60 --partition=two --nodelist=worker-3 --gres=gpu:8 hostname)" worker-3
    done
}
