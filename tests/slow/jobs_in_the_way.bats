#!/usr/bin/env bats
# Operations on workers end only the jobs that were agreed to, and take no worker for idle without proof.
# shellcheck disable=SC2016 # variables of remote shells
load ../support/all
load ../support/changes
load ../support/jobs
load ../support/slurm_config
load ../support/releases

setup_file() {
    start_console
    add_key
}
teardown_file() { remove_console; }
teardown() {
    show_console_log
    delete_clusters
}

worker_of() {
    slurm squeue --noheader --array --format='%i %N' | awk -v job="$1" '$1 == job { print $2 }'
}

evicts_one_task() {
    local array
    array=$(long_job --array=1-3 --gres=gpu:8)
    await_standing "$array" 'RUNNING 0 RUNNING 0 RUNNING 0'
    node_action "$(worker_of "${array}_3")" reboot '{"when": "now"}'
    finish "$operation"
    assert_equal "$(standing "$array")" 'RUNNING 0 RUNNING 0 PENDING 1'
    slurm scancel "$array"

    array=$(long_job --array=1-3 --gres=gpu:8 --no-requeue)
    await_standing "$array" 'RUNNING 0 RUNNING 0 RUNNING 0'
    change "$cluster" scale "$(jq -n --arg worker "$(worker_of "${array}_3")" '{remove: [$worker], when: "now"}')"
    assert_equal "$(standing "$array")" 'RUNNING 0 RUNNING 0 CANCELLED 0'
}

@test "evicting the last task of an array leaves the other tasks running" {
    on_both_releases evicts_one_task
}

evicts_one_task_of_partition() {
    local array
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-1"}, {"name": "two", "nodes": "worker-2"}]}'
    array=$(long_job --array=1-2 --gres=gpu:8 --partition=one)
    await_standing "$array" 'RUNNING 0 PENDING 0'
    slurm scontrol update "JobId=${array}_2" Partition=two
    await_standing "$array" 'RUNNING 0 RUNNING 0'
    configure "$cluster" '{"when": "now", "partitions": [{"name": "one", "nodes": "worker-1"}]}'
    assert_equal "$(standing "$array")" 'RUNNING 0 PENDING 1'
}

@test "deleting a partition now evicts only the tasks that run in it" {
    on_both_releases evicts_one_task_of_partition '{"workers": 2}'
}

# squeue does this when the controller is slow.
silence_squeue() {
    on_node "$cluster" controller sh -c 'printf "%s\n" "#!/bin/sh" "echo slurm_load_jobs error: Socket timed out on send/recv operation >&2" \
        >/usr/local/bin/squeue.new && chmod +x /usr/local/bin/squeue.new && mv /usr/local/bin/squeue.new /usr/local/bin/squeue'
}

needs_proof_of_idleness() {
    local job
    job=$(long_job --nodelist=worker-2)
    await_standing "$job" 'RUNNING 0'
    slurm scontrol suspend "$job"
    start_change "$cluster" scale '{"remove": ["worker-2"]}'
    wait_until 60 waits_in_step "$operation" vacate
    silence_squeue
    finish "$operation" failed
    assert_contains "$(json .error)" 'The controller does not answer'
    assert_equal "$(standing "$job") $(reasons "$cluster")" 'SUSPENDED 0 worker-1 none worker-2 none'
    on_node "$cluster" controller rm /usr/local/bin/squeue
}

@test "a scale-down does not take a silent squeue for an idle worker" {
    on_both_releases needs_proof_of_idleness '{"workers": 2}'
}

@test "'now' does not reach a job that started after it was asked for" {
    local cluster=later job asked
    create_cluster "$cluster" "$(setting lifecycle_script $'#!/bin/sh\nwhile [ -e /shared/hold ]; do sleep 0.2; done')"
    slurm touch /shared/hold
    start_change "$cluster" scale '{"workers": 3}'
    node_action worker-1 reboot '{"when": "now"}'
    asked=$EPOCHSECONDS
    job=$(long_job --nodelist=worker-1 --hold)
    is_later() { ((EPOCHSECONDS > asked + 5)); }
    wait_until 10 is_later
    slurm scontrol release "$job"
    await_standing "$job" 'RUNNING 0'
    slurm rm /shared/hold
    wait_until 120 waits_in_step "$operation" vacate
    assert_equal "$(standing "$job")" 'RUNNING 0'
}

strands_jobs() {
    local pinned lonely free excluding queued_excluding
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-2"}]}'
    excluding=$(long_job --exclude=worker-2 --gres=gpu:4)
    await_standing "$excluding" 'RUNNING 0'
    queued_excluding=$(long_job --exclude=worker-2 --gres=gpu:4 --hold)
    pinned=$(long_job --nodelist=worker-2 --hold)
    lonely=$(long_job --partition=one --hold)
    free=$(long_job --partition=one,main --hold)
    wait_until 60 answer_has "/clusters/$cluster/jobs/$free" .id
    wait_until 60 preview_has scale '{"remove": ["worker-2"]}' "2 jobs cannot start on the workers that stay, and would be stranded in the queue: $pinned, $lonely."
    change "$cluster" scale '{"remove": ["worker-2"]}'
    change "$cluster" restart-cluster
    assert_equal "$(standing "$excluding") $(standing "$pinned") $(standing "$lonely")" 'RUNNING 0 PENDING 0 PENDING 0'
    slurm scontrol release "$queued_excluding"
    await_standing "$queued_excluding" 'RUNNING 0'
    change "$cluster" scale '{"workers": 2}'
    slurm scontrol release "$pinned"
    await_standing "$pinned" 'RUNNING 0'
}

@test "a scale-down names the queued jobs that it strands, and they stay queued" {
    on_both_releases strands_jobs '{"workers": 2}'
}

# effects_have JSON TEXT: for wait_until.
effects_have() {
    api POST "/clusters/$cluster/actions/configure?dry_run=true" "$1"
    [[ $(json .effects) == *"$2"* ]]
}

narrows_partition() {
    local running wide pinned narrow='{"partitions": [{"name": "both", "nodes": "worker-1"}]}'
    configure "$cluster" '{"partitions": [{"name": "both"}]}'
    running=$(long_job --partition=both --nodelist=worker-2)
    wide=$(long_job --partition=both --nodes=2 --hold)
    pinned=$(long_job --partition=both --nodelist=worker-2 --hold)
    long_job --partition=both --hold
    await_standing "$running" 'RUNNING 0'
    wait_until 60 effects_have "$narrow" "stranded in the queue: $wide, $pinned."
    configure "$cluster" "$narrow"
    change "$cluster" restart-cluster
    assert_equal "$(standing "$running") $(standing "$wide") $(standing "$pinned")" 'RUNNING 0 PENDING 0 PENDING 0'
}

@test "taking a worker out of a partition names the jobs that it strands, and ends none" {
    on_both_releases narrows_partition '{"workers": 2}'
}

@test "a scale-down whose choice has got a job does not take a partition's only worker instead" {
    local cluster=second job
    create_cluster "$cluster" "$(setting lifecycle_script $'#!/bin/sh\nwhile [ -e /shared/pause ]; do sleep 0.2; done')"
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-1"}]}'
    slurm touch /shared/pause
    api PUT "/clusters/$cluster/lifecycle-script" '{"rerun_lifecycle_script": true}'
    assert_code 200
    start_change "$cluster" reconfigure
    start_change "$cluster" scale '{"workers": 1}'
    job=$(long_job --nodelist=worker-2)
    await_standing "$job" 'RUNNING 0'
    slurm rm /shared/pause
    wait_until 120 waits_in_step "$operation" vacate
    assert_equal "$(shown partition one Nodes) $(reasons "$cluster")" 'worker-1 worker-1 none worker-2 Drover: scale down'
}

@test "a reboot that waits ends as no longer needed when its worker is replaced or removed" {
    local cluster=needless job reboot boot
    create_cluster "$cluster"
    job=$(long_job --nodelist=worker-2)
    await_standing "$job" 'RUNNING 0'
    node_action worker-2 reboot
    reboot=$operation
    wait_until 60 waits_in_step "$reboot" vacate
    node_action worker-2 replace '{"when": "now"}'
    finish "$operation"
    finish "$reboot"
    assert_json '[.steps[].state] | join(" ")' 'succeeded skipped skipped skipped'
    assert_contains "$(json '.steps[0].note')" 'No longer needed'

    slurm scancel "$job"
    job=$(long_job --nodelist=worker-2)
    await_standing "$job" 'RUNNING 0'
    node_action worker-2 reboot
    reboot=$operation
    wait_until 60 waits_in_step "$reboot" vacate
    change "$cluster" scale '{"remove": ["worker-2"], "when": "now"}'
    finish "$reboot"
    assert_contains "$(json '.steps[0].note')" 'No longer needed'
}

readings_since() {
    [[ $(sql "select read_at > '$2'::timestamptz + interval '12 seconds' from node_readings r join nodes n on n.id = r.node_id
              where n.cluster_id = $(cluster_id "$1") and n.name = 'worker-1'") == t ]] ||
        { api GET "/clusters/$1/nodes" && false; }
}

reasons_are() {
    api GET "/clusters/$cluster/nodes"
    [[ $(reasons "$cluster") == "$1" ]]
}

@test "a reboot that is cancelled once it has begun leaves the drain until the next boot has been read" {
    local cluster=cancelled job
    create_cluster "$cluster" '{"workers": 1}'
    wait_until 60 readings_since "$cluster" 2000-01-01
    # A registered machine takes a while to go down, and a local node does not. So this is the record that a reboot
    # leaves when it is cancelled just after giving the order.
    sql "insert into operations (project_id, cluster_id, kind, title, parameters, state, cancellable, created_at, finished_at)
         select c.project_id, c.id, 'reboot-node', 'Reboot worker-1', jsonb_build_object('node', n.name, 'node_id', n.id, 'boot', r.boot),
             'cancelled', true, now(), now()
         from clusters c join nodes n on n.cluster_id = c.id join node_readings r on r.node_id = n.id where c.name = '$cluster' and n.is_worker"
    slurm scontrol update NodeName=worker-1 State=DRAIN 'Reason=Drover: reboot'
    wait_until 90 readings_since "$cluster" "$(sql 'select now()')"
    assert_equal "$(reasons "$cluster")" 'worker-1 Drover: reboot'
    drover local fail "$(cluster_id "$cluster")" worker-1 off
    drover local boot "$(cluster_id "$cluster")" worker-1
    wait_until 120 reasons_are 'worker-1 none'
}

trusts() {
    on_node "$cluster" "$1" sh -c 'nft list table inet drover; cat /etc/hosts' | grep -qwF "$2"
}

has_forgotten() {
    api GET "/clusters/$cluster/nodes"
    ! trusts "$@"
}

@test "a worker that was out of reach at a scale-down forgets the released address once it answers" {
    local cluster=missed address
    create_cluster "$cluster" '{"workers": 3}'
    address=$(sql "select address from nodes where cluster_id = $(cluster_id "$cluster") and name = 'worker-3'")
    on_node "$cluster" worker-1 sh -c 's6-svc -d -wD /run/service/sshd; pkill sshd || true'
    change "$cluster" scale '{"remove": ["worker-3"]}'
    trusts worker-1 "$address"
    on_node "$cluster" worker-1 s6-svc -u /run/service/sshd
    wait_until 120 has_forgotten worker-1 "$address"
    on_node "$cluster" worker-1 grep -qw worker-2 /etc/hosts
}

@test "a scale-down that fails before Slurm has let go leaves the worker, its machine and its partitions" {
    local cluster=stubborn
    create_cluster "$cluster"
    configure "$cluster" '{"partitions": [{"name": "both", "nodes": "worker-[1-2]"}]}'
    on_node "$cluster" controller sh -c 'printf "%s\n" "#!/bin/sh" "case \"\$*\" in *NodeName=worker-2\ State=FUTURE|delete\ NodeName=*) echo told to refuse >&2; exit 1;; esac" \
        "exec /usr/bin/scontrol \"\$@\"" >/usr/local/bin/scontrol && chmod +x /usr/local/bin/scontrol'
    change "$cluster" scale '{"remove": ["worker-2"]}' failed
    assert_equal "$(shown partition both Nodes) $(reasons "$cluster")" 'worker-[1-2] worker-1 none worker-2 none'
    api GET "/clusters/$cluster/configuration"
    assert_contains "$(json '.partitions[0].nodes')" worker-2
    assert_equal "$(slurm srun --immediate=60 --nodelist=worker-2 hostname)" worker-2
}
