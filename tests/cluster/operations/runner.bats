#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # commands are expanded on the nodes; `operation` is from the support files
# One cluster is taken through every way in which its creation can go wrong, each mended in turn, and then runs.
# The tests depend on their order. RUNNER_TEST_IMAGE names another image than the default.

load ../../support/all

setup_file() {
    start_console
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

retry() {
    api POST /clusters/lab/actions/retry
    assert_code 202
    operation=$(json .operation)
}

# assert_fails_with PART...: the operation fails with an error that has every part, and leaves the cluster Failed.
assert_fails_with() {
    wait_for_operation "$operation" failed
    local part
    for part; do
        assert_contains "$(json .error)" "$part"
    done
    assert_equal "$(cluster_status lab)" Failed
    assert_equal "$(sql "select advice <> '' from operations where id = $operation")" t
}

# In order, with each run of equal states given once.
step_states() {
    sql "select state from operation_steps where operation_id = $operation order by position" | uniq | xargs
}

fence() {
    sql "select fence from operations where id = $operation"
}

# hold_node CLUSTER NODE: takes the node's lock, so that an operation stays in its first step there.
hold_node() {
    on_node "$1" "$2" sh -c 'touch /run/held
        setsid -f flock /run/drover.lock sh -c "touch /run/locked; while [ -e /run/held ]; do sleep 0.1; done; rm /run/locked" \
            >/dev/null 2>&1 </dev/null'
    wait_until 60 on_node "$1" "$2" test -e /run/locked
}

release_node() {
    on_node "$1" "$2" rm /run/held
}

# is_held_beyond FENCE: a newer claim than that has done all of the step but the held node.
is_held_beyond() {
    [[ $(sql "select count(*) + 1 = max(nodes_total) from operations o
              join operation_steps s on s.operation_id = o.id and s.name = 'prepare' and s.state = 'running'
              join step_outputs using (operation_id, position)
              where o.id = $operation and fence > $1 and step_outputs.finished_at > '${since:--infinity}'") == t ]]
}

runner_pid() {
    pgrep -P "$(service_pid drover)" -x drover-runner
}

has_no_operation_child() {
    ! pgrep -P "$(runner_pid)" -x drover-op
}

has_no_ssh_connection() {
    ! pgrep -f "^ssh: $(console_setting runtime)/"
}

# resumes_after COMMAND...: the held operation is claimed again after the command.
resumes_after() {
    local before since
    before=$(fence) since=$(sql 'select now()')
    "$@"
    wait_until 120 is_held_beyond "$before"
}

# Queues the creation's steps for a cluster that runs.
provision_again() {
    operation=$(sql "insert into operations (project_id, cluster_id, kind, title, cancellable, created_at)
                     select project_id, id, 'create', 'Again', false, now() from clusters where name = 'lab' returning id")
    wait_for_operation "$operation"
}

job_is() {
    [[ $(on_node lab login sacct --noheader --allocations --parsable2 --format=state --jobs="$1") == "$2" ]]
}

# Each daemon's process, and when each of Drover's files was written.
node_footprint() {
    local node
    for node in controller login worker-1; do
        on_node lab "$node" sh -c 'pgrep -lx "munged|mariadbd|slurmdbd|slurmctld(-wlm)?|slurmd(-wlm)?"
            find /etc/hosts /etc/slurm /root/.ssh /var/lib/drover/kit /var/lib/drover/munge -type f -printf "%p %i %T@\n" 2>&- || true'
    done
}

address_of() {
    sql "select address from nodes where name = '$1' and cluster_id = $(cluster_id lab)"
}

# connects SOURCE NODE PORT: from an address of worker-2.
connects() {
    on_node lab worker-2 python3 -c 'import socket, sys
socket.create_connection((sys.argv[2], int(sys.argv[3])), 1, (sys.argv[1], 0))' "$1" "$(address_of "$2")" "$3" 2>/dev/null
}

@test "nodes that SSH cannot reach fail the creation, which names them and the step" {
    wait_until 30 test -f "$DROVER_HOME/ssh/console_key"
    chmod 644 "$DROVER_HOME/ssh/console_key" # ssh does not use a key that others can read
    submit_cluster lab "${RUNNER_TEST_IMAGE:+{\"image\": \"$RUNNER_TEST_IMAGE\"\}}"
    assert_fails_with 'Set up names, firewall and munge' 'controller and 3 other nodes' 'SSH did not reach the node'
    assert_equal "$(step_states)" 'succeeded failed skipped'
}

@test "a changed host key stops work before anything is sent" {
    local key=/var/lib/drover/ssh_host_ed25519_key
    on_node lab worker-1 sh -c "mv $key $key.own && ssh-keygen -q -t ed25519 -N '' -f $key && s6-svc -r -wr /run/service/sshd"
    wait_until 60 connects "$(address_of worker-2)" worker-1 22
    # Only now, or the collector could open a connection under the old host key, and the retry would share it.
    chmod 600 "$DROVER_HOME/ssh/console_key"
    retry
    assert_fails_with 'on worker-1:' 'host key is not the one on record'
    refute on_node lab worker-1 test -e /var/lib/drover/munge
    on_node lab worker-1 sh -c "mv $key.own $key && rm $key.pub && s6-svc -r -wr /run/service/sshd"
    wait_until 60 connects "$(address_of worker-2)" worker-1 22
}

@test "a node refuses a fence below the highest that it has seen" {
    on_node lab worker-1 sh -c 'echo 999999 >/var/lib/drover/fence'
    retry
    assert_fails_with 'on worker-1:' 'has seen claim 999999'
    refute on_node lab worker-1 test -e /var/lib/drover/munge
    on_node lab worker-1 rm /var/lib/drover/fence
}

@test "a step that fails on a node keeps that node's output" {
    on_node lab worker-2 mv /usr/sbin/slurmd /usr/sbin/slurmd.away
    # From here on, this node's name in Slurm is not its hostname.
    on_node lab worker-1 hostname rack7
    retry
    assert_fails_with '"Set up names, firewall and munge" failed on worker-2: slurmd is not installed'
    api GET "/operations/$operation"
    assert_json '.steps[].outputs[] | select(.exit_code != 0) | "\(.node)|\(.exit_code)|\(.output)"' \
        'worker-2|1|slurmd is not installed'
    on_node lab worker-2 mv /usr/sbin/slurmd.away /usr/sbin/slurmd
}

@test "a user's job does not reach a worker that has not passed its test" {
    worker_is_reserved() {
        [[ $(on_node lab login sinfo --noheader --nodes=worker-1 --format=%t) == maint ]]
    }
    on_node lab worker-2 mkdir -p /var/lib/drover/slurmd/name
    retry
    assert_fails_with '"Join the workers" failed on worker-2'
    on_node lab worker-2 rmdir /var/lib/drover/slurmd/name
    wait_until 60 worker_is_reserved
    refute on_node lab login srun --immediate true
    on_node lab login sbatch --parsable --chdir=/shared --wrap true >"$CONSOLE/early-job"
}

@test "Cancel stops a creation and leaves the cluster Failed" {
    hold_node lab worker-1
    retry
    wait_until 120 is_held_beyond 0
    api POST "/operations/$operation/cancel"
    assert_code 202
    wait_for_operation "$operation" cancelled
    assert_equal "$(cluster_status lab)" Failed
    assert_equal "$(step_states)" 'succeeded cancelled skipped'
    wait_until 60 has_no_operation_child
}

@test "a creation outlasts kill -9 of its child and of the runner, and a restart of the console" {
    kill_child() { kill -9 "$(pgrep -P "$(runner_pid)" -x drover-op)"; }
    kill_runner() { kill -9 "$(runner_pid)"; }
    restart_console() { stop_console && wait_until 60 has_no_ssh_connection && resume_console; }
    retry
    wait_until 120 is_held_beyond 0
    resumes_after kill_child
    resumes_after kill_runner
    resumes_after restart_console
    assert_equal "$(sql "select interruptions from operations where id = $operation")" 2

    # Every connection to Postgres is lost, as in its restart.
    sql "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database()
         and pid <> pg_backend_pid()" >/dev/null
    release_node lab worker-1
    wait_for_status lab Running
    assert_equal "$(step_states)" 'succeeded'
    wait_until 120 job_is "$(<"$CONSOLE/early-job")" COMPLETED
}

@test "the cluster has its GPUs, accounts for them, and has room for 100,000 jobs" {
    assert_equal "$(on_login lab 'srun -N2 --gres=gpu:2 sh -c "echo \$SLURMD_NODENAME \$CUDA_VISIBLE_DEVICES" | sort')" \
        $'worker-1 0,1\nworker-2 0,1'
    gpus_are_accounted() {
        [[ $(on_node lab login sacct --noheader --parsable2 --format=alloctres) == *gres/gpu=4* ]]
    }
    wait_until 60 gpus_are_accounted
    on_login lab 'sbatch --test-only --array=1-100000 --wrap true'
    assert_equal "$(on_login lab 'sinfo --noheader --Node --format="%N %f"')" $'worker-1 worker-1\nworker-2 worker-2'
    assert_equal "$(sql "select found_slurm from clusters where name = 'lab'")" "$(on_login lab 'sinfo -V | cut -d " " -f 2')"
}

@test "the same steps change nothing on a healthy cluster, and mend drift, while a job runs on" {
    local job before
    job=$(on_node lab login sbatch --parsable --chdir=/shared --nodes=2 --exclusive --no-requeue \
        --wrap 'until [ -e /shared/done ]; do sleep 0.1; done')
    on_node lab login scontrol update NodeName=worker-2 State=DRAIN Reason=by-hand
    before=$(node_footprint)
    provision_again
    assert_equal "$(node_footprint)" "$before"
    on_node lab login scontrol show node worker-2 | grep -q Reason=by-hand
    on_node lab login scontrol update NodeName=worker-2 State=RESUME

    job_runs() { [[ $(on_node lab login squeue --noheader --jobs="$job" --format=%T) == RUNNING ]]; }
    wait_until 120 job_runs
    on_node lab controller rm /etc/slurm/slurm.conf
    on_node lab worker-1 sh -c 's6-svc -d -wD /run/service/drover-slurmd && nft delete table inet drover'
    provision_again
    on_node lab worker-1 pgrep -x 'slurmd(-wlm)?'
    on_node lab worker-1 nft list table inet drover
    job_runs
    on_node lab login touch /shared/done
    wait_until 120 job_is "$job" COMPLETED
    assert_equal "$(cluster_status lab)" Running
}

@test "the firewall opens what the rules say on the login node alone, and never Slurm's ports" {
    local own stranger
    own=$(address_of worker-2)
    stranger=${own%.*}.250
    on_node lab worker-2 ip address add "$stranger/32" dev eth0
    on_node lab login sh -c 'for port in 8000 6818; do setsid -f python3 -m http.server $port >/dev/null 2>&1 </dev/null; done'
    wait_until 60 connects "$own" login 8000
    wait_until 60 connects "$own" login 6818
    connects "$stranger" login 22
    refute connects "$stranger" login 8000

    sql "insert into security_rules (group_id, protocol, first_port, last_port, source)
         select id, rule.* from security_groups, (values ('tcp', 6000, 9000, cidr '$stranger/32'),
             ('any', 1, 65535, '2001:db8::/32'), ('any', 53, 53, '192.0.2.0/24'), ('icmp', 1, 65535, '0.0.0.0/0')) rule"
    provision_again
    connects "$stranger" login 8000
    refute connects "$stranger" login 6818
    refute connects "$stranger" controller 6817
    refute connects "$stranger" worker-1 22
    connects "$own" controller 6817
}

@test "after a boot of every node the cluster comes back by itself, with its queue" {
    local job operations
    job=$(on_node lab login sbatch --parsable --hold --chdir=/shared --nodes=2 --gres=gpu:8 --wrap true)
    # Local nodes share the host's uptime, so Slurm does not see their boot; this is what it does where it sees one.
    on_node lab login scontrol update NodeName=worker-1 State=DOWN Reason='Node unexpectedly rebooted'
    on_node lab login scontrol update NodeName=worker-2 State=DOWN Reason=by-hand
    # As if the controller had stopped before it saved the end of the test's reservation.
    on_node lab login scontrol create ReservationName=drover-test Nodes=ALL Users=root StartTime=now Duration=UNLIMITED \
        Flags=IGNORE_JOBS,MAINT
    is_saved() {
        on_node lab controller sh -c 'cd /var/lib/drover/slurmctld && grep -q by-hand node_state && grep -q gpu:8 job_state &&
            grep -q drover-test resv_state'
    }
    wait_until 60 is_saved
    operations=$(sql 'select count(*) from operations')
    stop_console
    drover local stop
    resume_console

    states_are() { [[ $(on_node lab login sinfo --noheader --Node --format='%t %E' 2>&1) == "$1" ]]; }
    wait_until 90 states_are $'idle none\ndown by-hand'
    on_node lab login sh -c "scontrol update NodeName=worker-2 State=RESUME && scontrol release $job"
    wait_until 90 job_is "$job" COMPLETED
    on_node lab controller nft list table inet drover
    on_node lab login srun --constraint=worker-1 true
    assert_equal "$(sql 'select count(*) from operations')" "$operations"
}

@test "Terminate overrides work that is under way, and leaves no secret, node or connection" {
    local creation
    sql "update clusters set status = 'failed' where name = 'lab'"
    hold_node lab worker-1
    retry
    creation=$operation
    wait_until 120 is_held_beyond 0
    api POST /clusters/lab/actions/terminate
    assert_code 202
    wait_for_status lab Terminated
    wait_for_operation "$creation" cancelled
    wait_until 60 has_no_operation_child
    wait_until 60 has_no_ssh_connection
    assert_lacks "$(drover local list)" worker-1
    assert_equal "$(sql "select count(sealed_munge_key), count(ssh_host), count(terminated_at) from clusters")" '0|0|1'
    assert_equal "$(sql 'select count(*) from nodes where released_at is null')" 0
}

@test "one machine may be controller and login node, and a CPU plan has no GPUs" {
    kill -STOP "$(runner_pid)"
    submit_cluster plain '{"plan": "local-cpu", "workers": 1}'
    sql "delete from nodes where name = 'login' and address is null;
         update nodes set is_login = true where name = 'controller' and address is null"
    kill -CONT "$(runner_pid)"
    wait_for_status plain Running
    assert_equal "$(on_login plain 'hostname; srun hostname')" $'controller\nworker-1'
    assert_equal "$(on_login plain 'sinfo --noheader --format=%G')" '(null)'
}

@test "Delete finishes though a node is unreachable" {
    on_node plain worker-1 ip link set eth0 down
    api DELETE /clusters/plain
    assert_code 202
    wait_for_operation "$(json .operation)"
    api GET /clusters/plain
    assert_code 404
}
