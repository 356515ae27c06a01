# The rarer turns of a repair, on local nodes. IMAGE picks the release of Slurm.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of the jobs
load ../support/all
load ../support/jobs
load ../support/repair
load ../support/slurm_config

setup_file() { start_console; }
teardown_file() { remove_console; }

setup() {
    cluster=c$BATS_TEST_NUMBER
    create_cluster "$cluster" '{"workers": 3}'
    slurm bash -c 'rm -f /shared/{runs,lock,finish}-* /shared/{twice,die}'
}

teardown() {
    show_console_log && show_repairs
    api POST "/clusters/$cluster/actions/terminate" '{}'
    wait_for_operation "$(json .operation)"
}

batch_host() {
    job_field "$1" BatchHost
}

approve() {
    api POST "/clusters/$cluster/incidents/$(json .id)/approve"
    [[ $code == 20? ]] || fail "$code $body"
}

@test "in the mode ask a worker is only drained until the repair is approved; a heterogeneous job goes as a whole" {
    set_repair_mode ask
    job=$(slurm sbatch --parsable --output=/dev/null --gpus=8 --wrap 'sleep 600' : --gpus=8)
    wait_until 90 job_is "$job" RUNNING $'0\nRUNNING 0'
    second=$(job_field "$job" NodeList | tail -n 1)
    on_node "$cluster" "$second" simulate-gpu-fault xid 79 3
    wait_for_incident "$second" '.state == "asking" and (.jobs | length) == 1 and (.steps | length) > 1'
    assert_json '.jobs[0] | "\(.id) \(.fate)"' "$job+1 running"
    approve
    wait_for_incident "$second" '.outcome == "rebooted" and .jobs[0].fate == "restarted"'
    assert_equal "$(job_field "$job" 'State:0 ,RestartCnt' | xargs)" 'RUNNING 1 RUNNING 1'
}

@test "a job that faults keep hitting is held at the fourth, and runs when its owner releases it" {
    start_watchful_job 1 --gpus=1
    for restarts in 1 2 3 4; do
        worker=$(batch_host "$job")
        on_node "$cluster" "$worker" simulate-gpu-fault xid 79 0
        ((restarts == 4)) || wait_until 100 has_tasks "$job" $((restarts + 1))
        wait_until 100 incident_is "$worker" '.state != "resolved"'
        wait_for_incident "$worker" '.state == "resolved"'
    done
    assert_json '.jobs[0].fate' held
    job_is "$job" PENDING 4
    slurm scontrol release "$job"
    wait_for_incident "$worker" '.jobs[0].fate == "restarted"' 200
    assert_nothing_ran_twice
}

@test "a fault that outlasts the reboot, and a worker without disks, get other machines; the third goes to a person" {
    on_node "$cluster" worker-1 simulate-gpu-fault lose 5 lasting
    wait_for_incident worker-1 '.outcome == "replaced"'
    assert_contains "$(json .evidence)" 'After the reboot'
    start_watchful_job 1 --nodelist=worker-2
    drover local fail "$(cluster_id "$cluster")" worker-2 lost
    wait_for_incident worker-2 '.outcome == "replaced"' 200
    wait_until 150 has_tasks "$job" 2

    on_node "$cluster" worker-3 simulate-gpu-fault lose 0 lasting
    wait_for_incident worker-3 '.state == "attention"'
    assert_contains "$(json .note)" 'replaced 2 workers'
    approve
    wait_for_incident worker-3 '.outcome == "replaced"'
    wait_until 30 workers_are_in_service
}

@test "a failed job whose chain has gone on is not run beside its successor" {
    job=$(submit_job "$cluster" 'until [ -e /shared/die ]; do sleep 0.2; done; exit 1' --gpus=1 --job-name=chain)
    next=$(submit_job "$cluster" 'sleep 600' --job-name=chain --dependency=singleton --exclude=worker-1)
    wait_until 60 job_is "$job" RUNNING 0
    set_repair_mode ask
    on_node "$cluster" worker-1 bash -c 'simulate-gpu-fault xid 48 0; touch /shared/die'
    wait_until 90 job_is "$next" RUNNING 0
    wait_for_incident worker-1 '.state == "asking"'
    approve
    wait_for_incident worker-1 '.outcome == "rebooted"'
    assert_contains "$(json '.jobs[0].note')" 'same name'
    job_is "$job" FAILED 0
}

@test "a worker that boots under its job has an incident, and the job starts without Slurm's wait" {
    start_watchful_job 2 --gpus-per-node=8
    worker=$(job_field "$job" BatchHost)
    wait_until 30 answer_has "/clusters/$cluster/jobs/$job" '.run_seconds > 3'
    drover local fail "$(cluster_id "$cluster")" "$worker" off
    drover local boot "$(cluster_id "$cluster")" "$worker"
    wait_for_incident "$worker" '.outcome == "recovered" and .jobs[0].fate == "restarted"'
    assert_equal "$(sql "select restarted_at - stopped_at < interval '120 s' from incident_jobs where incident_id = $(json .id)")" t
    assert_nothing_ran_twice
}

@test "a person's drain outlasts Slurm's own note and an approved repair, and a job that cannot be killed loses its power" {
    configure "$cluster" "$(setting extra_conf SlurmdTimeout=100)"
    slurm scontrol update NodeName=worker-3 State=DRAIN Reason='new fans'
    drover local fail "$(cluster_id "$cluster")" worker-3 off
    start_watchful_job 1 --gpus=1
    slurm scontrol update NodeName=worker-1 State=DRAIN Reason='new disks'
    # As a process in a dead driver would, this keeps Slurm from ending the job.
    on_node "$cluster" worker-1 bash -c 'pkill -STOP slurmstepd; simulate-gpu-fault xid 79 0'
    wait_for_incident worker-1 '.state == "asking" and .jobs[0].fate != "running"' 200
    approve
    wait_for_incident worker-1 '.outcome == "rebooted"' 300
    assert_json 'any(.steps[]; .text | test("cannot be killed"))' true
    wait_until 60 has_tasks "$job" 2
    [[ $(slurm sinfo --noheader --nodes=worker-1 --format=%E) == 'new disks'* ]]
    [[ $(slurm sinfo --noheader --nodes=worker-3 --format=%E) == 'new fans'* ]]
    refute incident_is worker-3 true
    assert_nothing_ran_twice
}

# The controller has called each worker, later than a dead one would have been acted on.
all_were_called_late() {
    [[ $(sql "select count(*) from worker_calls w join node_readings r using (node_id) join nodes n on n.id = node_id
              where cluster_id = $(cluster_id "$cluster") and fault is not null and tried_at > read_at + interval '65 s'") == 3 ]]
}

@test "cutting the console off from every worker requeues nothing; cutting them all off reboots nothing" {
    start_watchful_job 3
    boots=$(boot_of worker-1 && boot_of worker-2 && boot_of worker-3)
    for worker in worker-{1,2,3}; do
        cut_off "$worker" "$(sql "select host(console_sources[1]) from clusters where name = '$cluster'")"
    done
    wait_until 150 all_were_called_late
    answer_has "/clusters/$cluster/incidents" '.items == []'

    for worker in worker-{1,2,3}; do
        cut_off "$worker"
    done
    wait_until 120 answer_has "/clusters/$cluster/incidents" '[.items[].state] == ["halted", "halted", "halted"]'
    for worker in worker-{1,2,3}; do
        reconnect "$worker"
    done
    wait_until 150 answer_has "/clusters/$cluster/incidents" '[.items[] | .outcome, .jobs[]] == ["recovered", "recovered", "recovered"]'
    wait_until 60 workers_are_in_service
    job_is "$job" RUNNING 0
    assert_equal "$(boot_of worker-1 && boot_of worker-2 && boot_of worker-3)" "$boots"
}

@test "a worker that a person has drained loses its hit job, and is not rebooted unasked" {
    start_watchful_job 1 --gpus=1
    worker=$(batch_host "$job")
    booted=$(boot_of "$worker")
    slurm scontrol update "NodeName=$worker" State=DRAIN Reason='new fans'
    on_node "$cluster" "$worker" simulate-gpu-fault xid 79 0
    wait_for_incident "$worker" '.state == "asking" and .jobs[0].fate == "restarted"'
    assert_equal "$(boot_of "$worker")" "$booted"
}

@test "a worker that a person has drained keeps no breaker tripped after Approve All" {
    slurm scontrol update NodeName=worker-3 State=DRAIN Reason='new fans'
    booted=$(boot_of worker-3)
    for worker in worker-{1,2,3}; do
        on_node "$cluster" "$worker" simulate-gpu-fault xid 79 0
    done
    wait_until 90 answer_has "/clusters/$cluster/incidents" '[.items | sort_by(.node)[].state] == ["halted", "halted", "asking"]'
    api POST "/clusters/$cluster/repairs/approve" '{}'
    assert_json '[.nodes, .left_out]' '[["worker-1","worker-2"],["worker-3"]]'
    wait_until 200 answer_has "/clusters/$cluster/incidents" '[.items | sort_by(.node)[].state] == ["resolved", "resolved", "asking"]'
    assert_equal "$(boot_of worker-3)" "$booted"
}

@test "an approval does not reach to a later silence, and the mode off stops an approved repair" {
    set_repair_mode ask
    start_watchful_job 1 --gpus=1 --nodelist=worker-1
    on_node "$cluster" worker-1 simulate-gpu-fault xid 79 7
    wait_for_incident worker-1 '.state == "asking"'
    approve
    wait_for_incident worker-1 ".note == \"It waits for job $job\""

    cut_off worker-1
    wait_for_incident worker-1 '.kind == "silence" and .state == "asking"'
    reconnect worker-1
    wait_for_incident worker-1 '.kind == "gpu" and .jobs == []' 200
    approve
    wait_for_incident worker-1 ".note == \"It waits for job $job\""
    set_repair_mode off
    wait_for_incident worker-1 '.state == "watching"'
    job_is "$job" RUNNING 0
}

# Again and again, since the change of configuration makes slurmd start anew.
hangs_and_is_noticed() {
    on_node "$cluster" worker-1 pkill -STOP '^(slurmd(-wlm)?|sshd|sshd-session)$'
    [[ $(slurm sinfo --noheader --nodes=worker-1 --format=%T) == *'*' ]]
}

@test "a worker whose programs hang counts as dead once Slurm has given it up" {
    configure "$cluster" "$(setting extra_conf SlurmdTimeout=100)"
    wait_until 400 hangs_and_is_noticed
    wait_for_incident worker-1 '.kind == "silence" and .outcome == "rebooted"' 400
    wait_until 30 workers_are_in_service
}
