#!/usr/bin/env bats
# The workers' own checks with real Slurm, mostly while the console is away. The tests build on each other. IMAGE picks
# the release.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all

setup_file() {
    start_console
    create_cluster lab '{"workers": 3}'
    sql "update clusters set auto_repair = 'ask'"
    local worker
    for worker in worker-{1,2,3}; do
        wait_until 60 node_is "$worker" '.own_checks | .ran_at and .before_jobs and .failed == []'
    done
    cluster_id lab >"$CONSOLE/id"
}
teardown_file() { remove_console; }
teardown() {
    [[ $BATS_TEST_COMPLETED ]] || at worker-1 'tail /var/log/drover/health.log; cat /run/drover/health/found/*; squeue; sinfo -R'
}

node_is() {
    api POST /clusters/lab/refresh
    api GET "/clusters/lab/nodes/$1"
    json --exit-status "$2" >/dev/null
}

# at NODE COMMANDS: it needs no console.
at() {
    drover local enter "$(<"$CONSOLE/id")" "$1" bash -c "cd /tmp; $2"
}

reason_is() {
    # shellcheck disable=SC2053 # a pattern
    [[ $(at controller "sinfo -h -N -n $1 -o %E") == $2 ]]
}

# runs_elsewhere JOB PARTS: well within the two minutes that Slurm would have it wait.
runs_elsewhere() {
    [[ $(at controller "squeue -h -r -j $1 -t running -o %N" | grep -cv worker-1) == "$2" ]]
}

is_empty() {
    [[ ! $(at controller 'squeue -h') ]]
}

# The fault is new, so only the prolog can know of it.
breaks_for_next_job() {
    at controller 'scancel --user=root'
    wait_until 30 is_empty
    at worker-1 'simulate-gpu-fault clear; /var/lib/drover/kit/health/periodic.sh; rm -f /run/drover/health/{faulty-at,relapses}'
    wait_until 40 reason_is worker-1 none
    wait_until 30 at controller 'sinfo -h -N -n worker-1 -o %t | grep -qx idle'
    at worker-1 'simulate-gpu-fault lose 2'
}

@test "an admin's prolog and health check run beside Drover's, which adds under a second" {
    api POST /clusters/lab/actions/configure '{"worker_prolog": "#!/bin/sh\necho $SLURM_JOB_ID >/tmp/prolog\n",
        "extra_conf": "HealthCheckProgram=/bin/true\nHealthCheckInterval=600"}'
    wait_for_operation "$(json .operation)"
    job=$(at controller 'srun -w worker-1 printenv SLURM_JOB_ID')
    assert_equal "$(at worker-1 'cat prolog')" "$job"
    timing='TIMEFORMAT=%R; time /var/lib/drover/kit/health/prolog.sh'
    usual=$(at worker-1 "$timing" 2>&1)
    hanging=$(at worker-1 "simulate-gpu-fault hang; $timing; simulate-gpu-fault clear" 2>&1)
    echo "# The prolog takes $usual s, and $hanging s while nvidia-smi hangs" >&3
    [[ $usual == 0.* && $hanging == 0.* ]]
    reason_is worker-1 none
}

@test "a full disk is shown, refuses Resume, and lets the worker back when it is over" {
    at worker-2 'simulate-gpu-fault disk; /var/lib/drover/kit/health/periodic.sh'
    wait_until 30 node_is worker-2 '.reason == "Drover: health: The disk that holds /simulated-disk is full" and .health == "Node Fault"'
    assert_json '.faults | map([.check, .hardware]) | tojson' '[["disk",false]]'
    api POST /clusters/lab/nodes/worker-2/resume
    assert_code 409
    api GET /clusters/lab/overview
    assert_contains "$(json '.health[] | select(.name == "Node checks") | "\(.verdict) \(.detail)"')" 'fault worker-2: The disk'
    at worker-2 'simulate-gpu-fault clear'
    wait_until 70 node_is worker-2 '.health == "Healthy"'
}

@test "each simulated fault is found, and drains nothing once the worker knows that repairs are off" {
    sql "update clusters set auto_repair = 'off'"
    wait_until 30 node_is worker-3 '.own_checks.drain == false'
    at worker-3 'for fault in "ecc 1" "hot 2" "narrow 3" "replays 4" "inject 0" "nvlink 5" port flap mount disk clock; do
        simulate-gpu-fault $fault; done; /var/lib/drover/kit/health/periodic.sh'
    wait_until 40 node_is worker-3 '[.faults[].check] | sort | join(" ") ==
        "clock dcgm disk ecc mount nvlink pcie-replays pcie-width port port-flaps slowdown"'
    assert_equal "$(at controller 'srun -w worker-3 --gres=gpu:1 hostname')" worker-3
    reason_is worker-3 none
    api POST /clusters/lab/nodes/worker-3/reboot '{}'
    wait_for_operation "$(json .operation)"
    sql "update clusters set auto_repair = 'ask'"
    wait_until 30 node_is worker-3 '.health == "Healthy" and .own_checks.ran_at != null and .own_checks.drain'
    wait_until 30 node_is worker-1 .own_checks.drain
}

@test "without the console, a job that meets a lost GPU runs elsewhere at once, and never there" {
    stop_console
    breaks_for_next_job
    job=$(at controller 'sbatch --parsable -o /dev/null --gres=gpu:1 --wrap "touch /tmp/ran; sleep 600"')
    wait_until 40 runs_elsewhere "$job" 1
    assert_contains "$(at controller "scontrol show job $job")" 'Restarts=1'
    reason_is worker-1 'Drover: health: It has 7 of its 8 GPUs'
    refute at worker-1 'test -e ran'
}

@test "of an array only the task that met the fault is requeued" {
    breaks_for_next_job
    job=$(at controller 'sbatch --parsable -o /dev/null --array=1-3 --gres=gpu:4 --wrap "sleep 600"')
    wait_until 40 runs_elsewhere "$job" 3
    assert_contains "$(at controller "scontrol show job ${job}_3")" 'Restarts=0'
}

@test "a heterogeneous job goes elsewhere whole" {
    breaks_for_next_job
    job=$(at controller 'printf "#!/bin/sh\nsleep 600\n" >het; sbatch --parsable -o /dev/null --gres=gpu:8 : --gres=gpu:8 het')
    wait_until 100 runs_elsewhere "$job" 2
}

@test "srun is told of the fault, and gets no broken GPU" {
    breaks_for_next_job
    run at controller 'srun -w worker-1 --gres=gpu:8 touch ran'
    ((status))
    assert_contains "$output" 'worker-1 has a fault'
    refute at worker-1 'test -e ran'
}

@test "what is injected into DCGM drains with nobody acting, and Resume makes the worker forget it" {
    at worker-2 'simulate-gpu-fault inject 0'
    wait_until 30 reason_is worker-2 'Drover: health: DCGM reports PCIe replays on its GPU 0'
    at controller 'scontrol update NodeName=worker-2 State=RESUME'
    wait_until 30 at worker-2 'test ! -s /run/drover/health/found/dcgm'
    reason_is worker-2 none
}
