#!/usr/bin/env bats
# Replacing the controller and the login node on registered machines, where both get another address. The tests build on
# each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../machines/support/all
load ../support/backup
load ../support/changes

setup_file() {
    local name
    start_lab
    boot_machines first second third fourth node1 node2
    start_console
    add_site "$(jq -nc --arg attach_command "LAB='$LAB' '$checkout/tests/machines/support/attach'" \
        '{$attach_command, public_addresses: ["10.77.0.200/30"]}')"
    for name in first second; do
        register_machine "$name" service
        wait_for_machine "$name" free
    done
    for name in node1 node2; do
        register_machine "$name" lab-cpu
        wait_for_machine "$name" free
    done
    add_volume srv '{"source": "/srv"}'
    create_cluster lab "$(lab_cluster '{"auto_repair": "ask", "slurm": {"extra_conf": "DefMemPerCPU=50"}}')"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# replace NODE: sets `operation`.
replace() {
    api POST "/clusters/lab/nodes/$1/replace" '{}'
    assert_code 202
    operation=$(json .operation)
    finish "$operation"
}

holds() {
    [[ $(sql "select $1") == t ]]
}

key_at() {
    ssh-keyscan -t ed25519 "$1" 2>/dev/null | grep -v '^#' | cut -d ' ' -f 2-
}

is_wholly_applied() {
    api POST /clusters/lab/refresh
    api GET /clusters/lab
    [[ $(json '.partly_applied | length') == 0 ]]
}

has_ended_well() {
    [[ $(on_login lab "sacct --noheader --allocations --duplicates --format=State --jobs=$1" | xargs) == COMPLETED ]]
}

@test "without a free service machine Replace is refused" {
    api POST /clusters/lab/nodes/controller/replace '{}'
    assert_code 409
    assert_contains "$body" 'no free service machine'
    register_machine third service
    register_machine fourth service
    wait_for_machine third free
    wait_for_machine fourth free
    drover backup "$CONSOLE/before.tar"
}

@test "a new login node has the old one's address and host key, and the old machine is held with its files" {
    api GET /clusters/lab
    ssh=$(json --compact-output .ssh) host=$(json .ssh.host)
    key=$(key_at "$host")
    on_login lab 'echo thesis >/root/notes'
    replace login
    assert_equal "$(machine_of lab login)" third
    api GET /clusters/lab
    assert_equal "$(json --compact-output .ssh)" "$ssh"
    assert_equal "$(key_at "$host")" "$key"
    assert_equal "$(on_login lab 'hostname && srun --nodelist=worker-1 hostname' | xargs)" 'third node1'

    wait_for_machine second held
    assert_equal "$(on_machine second cat /root/notes)" thesis
    refute on_machine second grep -qF "$(cut -d ' ' -f 2 "$CONSOLE/laptop.key.pub")" /root/.ssh/authorized_keys
    refute on_machine second pgrep munged
    assert_lacks "$(on_machine second ip -oneline address)" " $host/"
    change lab reconfigure
}

@test "a running job and a waiting srun find a controller at another address" {
    job=$(on_login lab "sbatch --parsable --nodelist=worker-1 --exclusive --chdir=/ --output=/dev/null \
        --wrap 'until [ -e /run/may-end ]; do sleep 1; done; srun touch /run/step-ran'")
    wait_until 60 job_is lab "$job" RUNNING
    on_login lab 'setsid srun --nodelist=worker-1 --job-name=waits --chdir=/ hostname </dev/null &>/root/waited &'
    wait_until 60 on_login lab 'squeue --noheader --name=waits | grep -q .'
    since=$(sql "select now() + interval '7 seconds'")
    wait_until 120 holds "(select checked_at > '$since' from controller_copies)"

    kill_machine first
    kill_machine node2
    replace controller
    assert_equal "$(machine_of lab controller)" fourth
    assert_undisturbed lab "$job"
    on_machine node1 touch /run/may-end
    wait_until 60 has_ended_well "$job"
    on_machine node1 test -e /run/step-ran
    # It may have run on the worker that is off.
    waits=$(on_login lab 'squeue --noheader --name=waits --format=%i')
    assert_equal "$(job_field lab "$waits" Reason)" JobHeldUser
    on_login lab "scontrol release $waits"
    wait_until 90 on_login lab 'grep -qx node1 /root/waited'
}

@test "a worker that was off meanwhile follows" {
    api GET /clusters/lab
    assert_contains "$(json '.partly_applied[].part')" slurm
    boot_machines node2
    wait_until 120 is_wholly_applied
    assert_equal "$(on_login lab 'srun --immediate=60 --nodelist=worker-2 hostname')" node2
}

@test "the old controller finds at its boot that it has been replaced, and the console then stops it for good" {
    stop_console
    boot_machines first
    wait_until 60 on_machine first grep -q 'Another machine has become the controller' /var/log/drover/slurmctld.log
    refute on_machine first pgrep --exact 'slurmctld(-wlm)?'
    resume_console
    wait_until 150 holds 'not exists (select from head_swaps where retired_at is null)'
    assert_equal "$(on_machine first ls /var/lib/drover/enabled)" ''
    on_machine first test -s /var/lib/drover/slurmctld/job_state
}

@test "a backup from before both swaps adopts them" {
    machine_work first clean
    restore_backup before
    finish_check lab succeeded
    assert_equal "$(machine_of lab controller) $(machine_of lab login)" 'fourth third'
    change lab reconfigure
    assert_equal "$(on_login lab 'srun --nodelist=worker-1 hostname')" node1
}

@test "a machine that was the login node in another's place shows its own host key again once it is released" {
    end_cluster lab
    assert_released third fourth
    assert_equal "$(key_at "$(machine_address third)")" "$(cut -d ' ' -f 1,2 "$(machine_root third)/etc/ssh/ssh_host_ed25519_key.pub")"
    assert_equal "$(sql 'select count(lent_host_key) from machines')" 0
}

@test "a living machine that is both is rebooted, and replaced as both by one that cannot mount the volume" {
    machine_work first clean
    wait_for_machine first free
    on_machine third mv /srv /srv.away
    sql "update machines set maintenance_reason = 'Kept back' where name in ('third', 'fourth')"
    create_cluster one "$(lab_cluster '{"workers": 1}')"
    sql 'update machines set maintenance_reason = null'
    job=$(on_login one "sbatch --parsable --chdir=/ --output=/dev/null --wrap 'sleep 900'")
    wait_until 60 job_is one "$job" RUNNING
    api GET /clusters/one
    host=$(json .ssh.host)
    key=$(key_at "$host")
    for action in reboot replace; do
        waiting=$(on_login one 'sbatch --parsable --hold --wrap true')
        api POST "/clusters/one/nodes/login/$action" '{}'
        assert_code 202
        finish "$(json .operation)"
        assert_equal "$(job_field one "$waiting" State)" PENDING
        assert_undisturbed one "$job"
    done
    assert_equal "$(machine_of one controller)" third
    assert_equal "$(sql "select count(*) from operation_steps where note ~ 'Slurm comes back without'")" 1
    assert_equal "$(key_at "$host")" "$key"
    refute on_machine first pgrep --exact 'slurmctld(-wlm)?'
}
