# shellcheck disable=SC2154 # `operation` is from the support files
load ../support/all
load ../support/checks

setup_file() {
    start_console
    create_cluster lab '{"workers": 3}'
}
teardown_file() { remove_console; }
setup() { set_mode ask; }
teardown() {
    show_console_log
    sql "update incidents set state = 'resolved', outcome = 'recovered', resolved_at = now() where resolved_at is null and due_at is null"
    for worker in worker-{1,2,3}; do
        on_node lab "$worker" simulate-gpu-fault clear
        in_slurm scontrol update "NodeName=$worker" State=RESUME 2>/dev/null || true
    done
}

set_mode() {
    api PUT /clusters/lab/auto-repair "{\"mode\": \"$1\"}"
    assert_code 200
}

# queue_as OCCASION LEVEL WORKER: as Drover does by itself. Sets `operation`.
queue_as() {
    operation=$(sql "with queued as (insert into operations (project_id, cluster_id, kind, title, parameters, cancellable, created_at)
        select 1, cluster_id, 'check', 'Check', jsonb_build_object('nodes', array[name], 'node_ids', array[id::text],
            'level', $2, 'occasion', '$1'), true, now() from nodes where name = '$3' and removal is null returning id) table queued")
}

@test "after a repair only the check reaches the worker, which stays drained although it fails" {
    set_mode off
    # An incident that gets no turns. Without one, Drover would lift the drain as a leftover.
    sql "insert into incidents (cluster_id, node_id, gpus, kind, cause, state, phase, began_at, opened_at, due_at)
         select cluster_id, id, 8, 'gpu', 'XID 79', 'repairing', 'check', now(), now(), null from nodes where name = 'worker-1'"
    in_slurm scontrol update NodeName=worker-1 State=DRAIN 'Reason=Drover: repair'
    job=$(on_login lab "sbatch --parsable --output=/dev/null --nodelist=worker-1 --wrap true")
    on_node lab worker-1 simulate-gpu-fault fail dcgm1
    queue_as repair 1 worker-1
    wait_for_operation "$operation"
    assert_equal "$(not_passed)" worker-1/dcgm=failed
    assert_equal "$(reason_of worker-1)" 'Drover: repair'
    assert_equal "$(in_slurm squeue --noheader --jobs="$job" --format=%T)" PENDING
    assert_nothing_left

    on_node lab worker-1 simulate-gpu-fault clear
    on_node lab worker-1 simulate-gpu-fault slow dcgm
    queue_as repair 3 worker-1
    wait_until 30 checks_running 1
    api POST "/operations/$operation/cancel"
    wait_for_operation "$operation" cancelled
    assert_equal "$(reason_of worker-1)" 'Drover: repair'
    assert_equal "$(in_slurm squeue --noheader --jobs="$job" --format=%T)" PENDING
    assert_nothing_left
    in_slurm scancel "$job"
}

@test "a worker that a killed script had opened is drained again" {
    in_slurm bash -c 'mkdir -p /var/lib/drover/checks/opened && echo "Drover: failed a check: earlier" >/var/lib/drover/checks/opened/worker-2.reason'
    run_check '{"nodes": ["worker-1"]}'
    assert_equal "$(reason_of worker-2)" 'Drover: failed a check: earlier'
}

@test "a failure drains nothing while repairs are off, or where most workers fail" {
    set_mode off
    on_node lab worker-2 simulate-gpu-fault fail nccl
    run_check '{}'
    assert_equal "$(not_passed)" worker-2/nccl=failed
    set_mode ask
    on_node lab worker-3 simulate-gpu-fault fail nccl
    run_check '{}'
    assert_equal "$(not_passed)" 'worker-2/nccl=failed worker-3/nccl=failed'
    assert_equal "$(reason_of worker-2) $(reason_of worker-3)" 'none none'
    on_node lab worker-2 simulate-gpu-fault clear
    on_node lab worker-3 simulate-gpu-fault clear
    run_check '{}'
    assert_equal "$(not_passed)" ''
}

@test "a long check gives way to a drain, and not to a job that is held or too large to start" {
    busy=$(on_login lab "sbatch --parsable --output=/dev/null --nodelist=worker-1 --exclusive --wrap 'sleep 600'")
    held=$(on_login lab "sbatch --parsable --output=/dev/null --hold --wrap true")
    wait_until 30 on_login lab "squeue --noheader --jobs=$busy --states=RUNNING | grep -q ."
    on_node lab worker-2 simulate-gpu-fault slow dcgm
    start_check '{"level": 3, "nodes": ["worker-2"]}'
    wait_until 30 checks_running 1
    large=$(on_login lab "sbatch --parsable --output=/dev/null --nodes=3 --wrap true")
    in_slurm bash -c '. /var/lib/drover/kit/check-way.sh && give_way'
    checks_running 1
    in_slurm scontrol update NodeName=worker-2 State=DRAIN Reason=cabling
    wait_for_operation "$operation"
    assert_equal "$(results '.[0].detail')" 'It gave way to a drain of worker-2'
    in_slurm scancel "$busy" "$held" "$large"
}

@test "a worker that fails as it joins is drained, and its cluster is created all the same" {
    create_cluster flawed "$(jq -n '{workers: 2, lifecycle_script: "#!/bin/sh\n[ $(hostname) != worker-2 ] || simulate-gpu-fault slow nvlink\n"}')"
    assert_contains "$(on_node flawed controller sinfo --noheader --Node --nodes=worker-2 --format=%E)" \
        "Drover: "
    api GET '/clusters/flawed/checks?verdict=failed'
    assert_json '.items[] | "\(.node) \(.occasion): \(.detail). \(.consequence)"' \
        "worker-2 join: NCCL's all-reduce reached 237 GB/s, below the plan's floor of 360. The worker was drained."
}
