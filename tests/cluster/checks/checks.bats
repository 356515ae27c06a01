# shellcheck disable=SC2154 # `operation` is from the support files
load ../../support/all
load ../../support/checks

setup_file() {
    start_console
    create_cluster lab '{"workers": 4}'
    api PUT /clusters/lab/auto-repair '{"mode": "ask"}'
    assert_code 200
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "a worker gets the short check as it joins, inside the one test job" {
    api GET /clusters/lab/checks
    assert_json '[.items[] | "\(.occasion) \(.level) \(.test) \(.verdict) \(.simulated)"] | unique | join(",")' \
        'join 1 dcgm passed true,join 1 nccl passed true'
    assert_json '"\(.total) \(.schedule.every_hours) \(.schedule.level)"' '8 24 2'
    assert_equal "$(in_slurm squeue --all --noheader --states=all --format=%j)" drover-test
}

@test "bad requests name their cause" {
    api POST /clusters/lab/actions/check '{"level": 4}'
    assert_code 422
    api POST /clusters/lab/actions/check '{"nodes": ["login"]}'
    assert_code 422
    assert_contains "$(json .)" 'no worker named'
    api PUT /clusters/lab/check-schedule '{"every_hours": 721}'
    assert_code 422
    api GET '/clusters/lab/checks?verdict=fine'
    assert_code 422
}

@test "a slow pair is narrowed to one worker, which is drained until it passes the same test" {
    on_node lab worker-2 simulate-gpu-fault slow network
    run_check '{"level": 2}'
    assert_equal "$(not_passed)" 'worker-2/nccl_pair=failed worker-2/rdma=failed'
    assert_contains "$(reason_of worker-2)" 'Drover: failed a check: Paired with worker-1 and '
    assert_equal "$(reason_of worker-1)" none

    on_node lab worker-2 simulate-gpu-fault clear
    run_check '{"level": 1, "nodes": ["worker-2"]}'
    assert_equal "$(results 'map(.verdict) | join(" ")')" 'passed passed'
    assert_contains "$(reason_of worker-2)" 'Drover: failed a check: '
    run_check '{"level": 2, "nodes": ["worker-2"]}'
    assert_equal "$(results 'map(.verdict) | join(" ")')" 'passed passed passed passed'
    assert_equal "$(reason_of worker-2)" none
    assert_nothing_left
}

@test "jobs, reservations and drains are respected, and a missing tool is not a pass" {
    job=$(on_login lab "sbatch --parsable --output=/dev/null --nodelist=worker-1 --wrap 'sleep 600'")
    in_slurm scontrol create ReservationName=class Nodes=worker-2 Users=root StartTime=now Duration=60
    in_slurm scontrol update NodeName=worker-3 State=DRAIN Reason=cabling
    on_node lab worker-4 mv /usr/local/bin/dcgmi /usr/local/bin/hidden
    wait_until 30 on_login lab "squeue --noheader --jobs=$job --states=RUNNING | grep -q ."
    run_check '{}'
    assert_equal "$(results 'map(select(.test == "dcgm") | "\(.verdict): \(.detail)") | join("\n")')" \
        'not_run: worker-1 has a job
not_run: worker-2 is reserved
not_run: worker-3 is out of service: cabling
not_run: dcgmi is not installed on worker-4'
    assert_equal "$(reason_of worker-3)" cabling

    in_slurm bash -c "scancel $job; scontrol delete ReservationName=class; scontrol update NodeName=worker-3 State=RESUME"
    on_node lab worker-4 mv /usr/local/bin/hidden /usr/local/bin/dcgmi
}

@test "a long check leaves the cluster's turn free, and gives way to a job while the console is away" {
    on_node lab worker-4 simulate-gpu-fault slow dcgm
    start_check '{"level": 3, "nodes": ["worker-4"]}'
    local check=$operation
    wait_until 30 checks_running 1
    api POST /clusters/lab/actions/update-ssh-keys '{"ssh_keys": ["laptop"]}'
    wait_for_operation "$(json .operation)"
    local id
    id=$(cluster_id lab)

    stop_console
    cluster_id() { echo "$id"; }
    said=$(on_node lab login timeout 20 srun --quiet --chdir=/ --nodelist=worker-4 --gres=gpu:8 echo mine) || true
    resume_console
    assert_equal "$said" mine
    wait_for_operation "$check"
    operation=$check
    assert_contains "$(results '.[0] | "\(.verdict): \(.detail)"')" 'not_run: It gave way to job '
    on_node lab worker-4 simulate-gpu-fault clear
    assert_nothing_left
}

@test "checks cost nobody anything" {
    assert_equal "$(in_slurm sacctmgr -nP show qos drover-check format=usagefactor)" 0.000000
    assert_equal "$(in_slurm sacct -anPX --name="drover-check-$(sql "select min(id) from operations where kind = 'check'")" --format=qos | sort -u)" drover-check
    api POST /clusters/lab/refresh
    wait_until 30 has_seen_checks
    assert_equal "$(sql "select count(*) from gpu_runs(1, '2000-01-01', 'infinity') where name like 'drover-check%'")" 0
    assert_answers_match_openapi
}

has_seen_checks() {
    (($(sql "select count(*) from live_jobs where partition = 'drover-check' and ended_at > started_at") > 0))
}
