# shellcheck disable=SC2154,SC2016 # variables of the support files, and of the jobs
load ../../support/all
load ../../support/jobs
load ../../support/repair

setup_file() {
    start_console
    create_cluster heal '{"workers": 4}'
}
setup() { cluster=heal; }
teardown_file() { remove_console; }
teardown() { show_console_log && show_repairs; }

@test "after XID 79 a two-node job runs again elsewhere, its neighbour runs to its end, and the worker returns" {
    slurm scontrol update NodeName='worker-[3-4]' State=DRAIN Reason=spare
    start_watchful_job 2 --gpus-per-node=4
    training=$job
    start_watchful_job 1 --gpus=2 --nodelist=worker-1
    neighbour=$job
    slurm scontrol update NodeName='worker-[3-4]' State=RESUME
    booted=$(boot_of worker-1)

    on_node heal worker-1 simulate-gpu-fault xid 79 1
    wait_until 100 has_tasks "$training" 4
    job_is "$training" RUNNING 1
    [[ $(slurm tail -n 2 "/shared/runs-$training") != *worker-1* ]]
    wait_for_incident worker-1 ".note == \"It waits for job $neighbour\" and .jobs[0].fate == \"restarted\""
    assert_json '[.state, (.jobs[] | .id)] | join(" ")' "repairing $training"
    [[ $(json .cause) == 'GPU 1 '*'XID 79'* && $(json .evidence) == *'Simulated fault'* ]]
    job_is "$neighbour" RUNNING 0
    assert_equal "$(boot_of worker-1)" "$booted"
    api POST /clusters/heal/nodes/worker-1/resume
    assert_code 409

    finish_job "$neighbour"
    wait_for_incident worker-1 '.outcome == "rebooted"'
    [[ $(boot_of worker-1) != "$booted" ]]
    wait_until 30 workers_are_in_service
    job_is "$neighbour" COMPLETED 0
    finish_job "$training"
    assert_nothing_ran_twice
}

@test "a job that died of the fault is requeued with what waits for it, unless it must not be; a second fault replaces the machine" {
    dying='until [ -e /shared/die ]; do sleep 0.2; done; [ -n "$SLURM_RESTART_COUNT" ]'
    slurm scontrol update NodeName='worker-[2-4]' State=DRAIN Reason=spare
    died=$(submit_job heal "$dying" --gpus=1 --array=7)_7
    kept=$(submit_job heal "$dying" --gpus=1 --no-requeue)
    wait_until 60 job_is "$kept" RUNNING 0
    start_watchful_job 1 --gpus=1 --no-requeue
    own_fault=$(submit_job heal "$dying" --gpus=1)
    dependent=$(submit_job heal true --dependency="afterok:$died")
    wait_until 60 job_is "$own_fault" RUNNING 0
    slurm scontrol update NodeName='worker-[2-4]' State=RESUME
    node_id=$(sql "select id from nodes where name = 'worker-1'")

    on_node heal worker-1 bash -c 'touch /shared/die; for gpu in 0 1 2; do simulate-gpu-fault xid 48 $gpu; done'
    wait_until 100 job_is "$dependent" COMPLETED 0
    job_is "$died" COMPLETED 1
    job_is "$kept" FAILED 0
    job_is "$own_fault" FAILED 0
    wait_for_incident worker-1 ".note == \"It waits for job $job\" and any(.jobs[]; .fate == \"restarted\")"
    assert_json '.jobs | sort_by(.id | split("_")[0] | tonumber) | map("\(.id) \(.fate)") | join(", ")' \
        "$died restarted, $kept ended, $job running"
    job_is "$job" RUNNING 0

    finish_job "$job"
    wait_for_incident worker-1 '.outcome == "replaced"'
    (($(sql "select max(id) from nodes where name = 'worker-1'") > node_id))
    wait_until 30 workers_are_in_service
}

@test "of three silent workers, the dead and the cut-off one lose their power and their jobs move; the one that only the console misses is left alone" {
    api POST /clusters/heal/actions/scale '{"workers": 6}'
    wait_for_operation "$(json .operation)"
    declare -A jobs=()
    for worker in 1 2 3; do
        slurm scontrol update NodeName='worker-[1-6]' State=DRAIN Reason=spare
        slurm scontrol update NodeName="worker-$worker$([[ $worker != 1 ]] || echo ,worker-4)" State=RESUME
        start_watchful_job $((worker == 1 ? 2 : 1)) --exclusive
        jobs[$worker]=$job
    done
    slurm scontrol update NodeName='worker-[1-2,4-6]' State=RESUME
    booted=$(boot_of worker-3)

    drover local fail "$(cluster_id heal)" worker-1 off
    cut_off worker-2
    cut_off worker-3 "$(sql "select host(console_sources[1]) from clusters")"
    wait_until 200 has_tasks "${jobs[1]}" 4
    wait_until 100 has_tasks "${jobs[2]}" 2
    for worker in 1 2; do
        wait_for_incident "worker-$worker" '.outcome == "rebooted" and .jobs[0].fate == "restarted"'
        assert_json '[.jobs[].id] | join(" ")' "${jobs[$worker]}"
    done
    assert_nothing_ran_twice
    assert_equal "$(sql "select fault is not null from node_readings r join nodes n on n.id = r.node_id where name = 'worker-3'")" t
    job_is "${jobs[3]}" RUNNING 0
    assert_equal "$(boot_of worker-3)" "$booted"
    run ! incident_is worker-3 true
    reconnect worker-3
    wait_until 30 workers_are_in_service
    slurm scancel --me
}

all_incidents_are() {
    api GET /clusters/heal/incidents
    json --exit-status --arg state "$1" --argjson count "$2" '[.items[] | select(.state == $state)] | length == $count' >/dev/null
}

@test "when most workers fail together nothing is requeued or rebooted, until an admin says so for one" {
    start_watchful_job 1 --gpus=8 --nodelist=worker-4
    operations=$(sql 'select max(id) from operations')
    for worker in 3 4 5 6; do
        on_node heal "worker-$worker" simulate-gpu-fault xid 119
    done
    wait_until 60 all_incidents_are halted 4
    wait_for_incident worker-5 '.note | test("4 of 6 workers")'
    assert_equal "$(sql "select count(*) from operations where id > $operations")" 0
    api POST "/clusters/heal/incidents/$(json .id)/approve"
    wait_for_incident worker-5 '.outcome == "rebooted"'
    all_incidents_are halted 3
    job_is "$job" RUNNING 0
    assert_equal "$(sql "select count(*) from operations where id > $operations and kind = 'repair'")" 1
    assert_answers_match_openapi
}
