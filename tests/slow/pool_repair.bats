#!/usr/bin/env bats
# Repairs on registered machines, without a power command and with one. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../machines/support/all
load ../support/jobs
load ../support/repair
load ../support/slurm_config

setup_file() {
    start_lab
    boot_machines head1 work1 work2 work3
    start_console
    add_site
    register_machine head1 service
    for name in work1 work2 work3; do
        register_machine "$name" lab-cpu
    done
    for name in head1 work1 work2 work3; do
        wait_for_machine "$name" free
    done
    add_volume srv '{"source": "/srv"}'
    create_cluster demo "$(lab_cluster '{"workers": 2}')"
}

setup() { cluster=demo; }
teardown_file() { remove_console; }
teardown() { show_console_log && show_repairs && show_machine_logs; }

slurm() {
    on_machine head1 "$@"
}

# Sets `job`, and the `worker` and `machine` that it runs on.
start_job() {
    job=$(slurm sbatch --parsable --chdir=/tmp "$@" --wrap 'exec sleep 9999')
    wait_until 90 job_is "$job" RUNNING 0
    worker=$(job_field "$job" BatchHost)
    machine=$(machine_of demo "$worker")
    wait_until 30 runs_the_job "$machine"
}

runs_the_job() {
    on_machine "$1" pgrep --full --exact 'sleep 9999' >/dev/null
}

waits_for_slurm() {
    [[ $(job_field "$job" Reason) == BeginTime ]]
}

unplug() {
    ip link set "port$(machine_address "$1" | cut -d . -f 4)" "${2:-down}"
}

@test "without a power command Slurm's time-out decides, and the worker is rebooted before it returns" {
    configure demo "$(setting extra_conf SlurmdTimeout=100)"
    start_job --nodelist=worker-1
    booted=$(machine_pid "$machine")
    unplug "$machine"
    wait_for_incident "$worker" 'any(.steps[]; .text | test("no power command"))'
    job_is "$job" RUNNING 0
    wait_until 200 job_is "$job" PENDING 1
    wait_for_incident "$worker" '.jobs[0].fate == "requeued"'
    wait_until 100 waits_for_slurm
    runs_the_job "$machine"

    unplug "$machine" up
    wait_for_incident "$worker" '.outcome == "rebooted"' 200
    [[ $(machine_pid "$machine") != "$booted" ]]
    wait_until 30 workers_are_in_service
    slurm scancel "$job"
}

@test "with a power command the job moves once the power is cut, and a machine that fails again is held as it is" {
    configure demo "$(setting extra_conf '')"
    start_job --nodelist=worker-1
    on_machine "$machine" touch /var/tmp/results
    api PATCH /api/v1/sites/lab "$(jq -n --arg command "kill -KILL $(machine_pid "$machine")" '{power_cycle_command: $command}')"
    assert_code 200
    unplug "$machine"
    wait_for_incident worker-1 'any(.steps[]; .text | test("power was cut")) and .jobs[0].fate == "requeued"'
    wait_until 60 process_gone "$(<"$LAB/machines/$machine/power.pid")"
    boot_machines "$machine"
    wait_for_incident worker-1 '.outcome == "replaced"' 400
    wait_until 150 job_is "$job" RUNNING 1
    assert_equal "$(machine_of demo worker-1)" work3
    api GET "/api/v1/machines/$machine"
    assert_json .state held
    assert_contains "$body" uncleaned
    on_machine "$machine" test -e /var/tmp/results -a -e /var/log/slurm/slurmd.log
    refute on_machine "$machine" pgrep -x 'slurmd(-wlm)?'
}
