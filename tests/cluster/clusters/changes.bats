#!/usr/bin/env bats
# Changing running clusters. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/changes
load ../../support/jobs
load ../../support/releases
load ../../support/slurm_config

OLD_IMAGE=v2-slurm24.11-debian13
NEW_IMAGE=$NEWEST_IMAGE

setup_file() {
    local script=$'#!/bin/sh\n[ ! -e /shared/fail ] || { echo told to fail; exit 7; }\necho ran >>/opt/lifecycle'
    start_console
    submit_cluster old '{"image": "v1-slurm22.05-debian12"}'
    create_cluster new "$(setting image "$OLD_IMAGE" lifecycle_script "$script")"
    wait_for_status old Running
    add_key desktop
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# When each of Drover's services started, and when each of its files was written.
state_of() {
    local node
    for node in "${@:2}"; do
        on_node "$1" "$node" sh -c 'pgrep -x "munged|slurmd(-wlm)?|slurmdbd|mariadbd"; pgrep -ox "slurmctld(-wlm)?"
            stat -c "%n %y" /etc/hosts /etc/slurm/* 2>/dev/null; true'
    done
}

billed_workers() {
    sql "select nodes from meters where cluster_id = $(cluster_id "$1") order by id desc limit 1"
}

preview_names_job() {
    api POST "/clusters/$1/actions/scale?dry_run=true" '{"remove": ["worker-2"]}'
    [[ $(json '.preview.jobs[0].id') == "$2" ]]
}

# A preview chooses by the last snapshot, and only a preview may choose a worker that a partition names.
scale_down_would_take() {
    api POST "/clusters/$1/actions/scale?dry_run=true" '{"workers": 2}'
    [[ $(json '.preview.vacated[]') == "$2" ]]
}

keeps_a_long_job() {
    local name=$1 before
    start_job "$name" --gres=gpu:2 --nodelist=worker-2
    change "$name" update-ssh-keys '{"ssh_keys": ["laptop", "desktop"]}'
    configure "$name" "$(setting extra_conf SchedulerType=sched/builtin)"
    configure_is_refused "$name"
    configure_is_rolled_back "$name"

    before=$(state_of "$name" controller worker-2 | grep -v /etc/hosts)
    change "$name" scale '{"workers": 3}'
    assert_equal "$(state_of "$name" controller worker-2 | grep -v /etc/hosts)" "$before"
    assert_equal "$(billed_workers "$name")" 3
    assert_equal "$(on_login "$name" 'srun --nodes=3 --chdir=/shared hostname' | sort | xargs)" 'worker-1 worker-2 worker-3'
    configure "$name" '{"partitions": [{"name": "short", "nodes": "worker-[1-2]"}]}'

    start_job "$name" --nodelist=worker-3
    wait_until 60 scale_down_would_take "$name" worker-1
    change "$name" scale '{"workers": 2}'
    assert_equal "$(reasons "$name")" 'worker-2 none worker-3 none'
    assert_equal "$(on_login "$name" 'sinfo --noheader --partition=short --format=%N')" worker-2
    assert_equal "$(billed_workers "$name")" 2
    end_job "$name" "$job"

    change "$name" restart-login
    change "$name" restart-cluster
    change "$name" reconfigure
    job=$(on_login "$name" 'squeue --noheader --nodelist=worker-2 --format=%i')
    assert_undisturbed "$name" "$job"
    assert_equal "$(on_login "$name" 'srun --immediate=60 --nodelist=worker-2 --gres=gpu:6 printenv CUDA_VISIBLE_DEVICES')" 2,3,4,5,6,7
    assert_equal "$(on_login "$name" 'srun --immediate=60 --nodelist=worker-3 --gres=gpu:8 echo all')" all
    echo "$job" >"$CONSOLE/$name.job"
}

@test "a long job runs on through every change that does not concern it, on Slurm 22.05" {
    keeps_a_long_job old
}

@test "a long job runs on through every change that does not concern it, on Slurm 24.11" {
    keeps_a_long_job new
}

@test "a preview names the jobs and partitions in the way, and bad requests are refused" {
    wait_until 60 preview_names_job old "$(<"$CONSOLE/old.job")"
    assert_contains "$(json .preview.warnings)" short
    assert_equal "$(reasons old)" 'worker-2 none worker-3 none'
    local request
    while IFS='|' read -r action request part; do
        api POST "/clusters/old/actions/$action" "$request"
        assert_code 422
        assert_contains "$(json '.errors[0].message')" "$part"
    done <<END
scale|{"workers": 0}|less than 1
scale|{"workers": 200}|Inventory not available
scale|{"workers": 500}|at most 256 workers
scale|{"remove": ["login"]}|no worker named
scale|{"workers": 1, "when": "soon"}|"wait" or "now"
update-ssh-keys|{"ssh_keys": []}|at least one SSH key
update-image|{"image": "v3-slurm24.11-debian13"}|at most 3 releases back, and 22.05 is 4 back
update-image|{"image": "v3-slurm26.05-debian14"}|at most 3 releases back, and 22.05 is 7 back
END
    api POST /clusters/new/actions/update-image '{"image": "v1-slurm22.05-debian12"}'
    assert_contains "$(json '.errors[0].message')" 'cannot be downgraded'
}

@test "while a scale-down waits, keys change, Cancel undoes the drain, and Terminate ends the cluster" {
    start_change old scale '{"remove": ["worker-2"]}'
    local waiting=$operation
    wait_until 60 waits_in_step "$waiting" vacate
    assert_equal "$(reasons old)" 'worker-2 Drover: scale down worker-3 none'
    api POST /clusters/old/actions/scale '{"workers": 3}'
    assert_code 409
    api POST /clusters/old/actions/commit '{"term": "1-month"}'
    assert_code 409

    make_key stray
    on_login old "echo '$(<"$CONSOLE/stray.key.pub")' >>/root/.ssh/authorized_keys"
    change old update-ssh-keys '{"ssh_keys": ["desktop"]}'
    refute on_login old true
    SSH_KEY=stray refute on_login old true
    SSH_KEY=desktop
    sign_in
    browse /projects/default/clusters/old/details
    assert_contains "$(page_text)" "Waiting for 1 busy worker. Jobs: $(<"$CONSOLE/old.job")"
    assert_contains "$body" "/activity/$waiting/cancel"

    cancel_operation "$waiting"
    assert_equal "$(reasons old)" 'worker-2 none worker-3 none'
    assert_equal "$(billed_workers old)" 2
    assert_undisturbed old "$(<"$CONSOLE/old.job")"

    api POST "/operations/$waiting/retry" '{}'
    waiting=$(json .operation)
    wait_until 60 waits_in_step "$waiting" vacate
    change old terminate
    finish "$waiting" cancelled
}

@test "a scale-up whose lifecycle script fails is taken back, and keeps its Retry" {
    on_login new 'touch /shared/fail'
    change new scale '{"workers": 4}' failed
    local failure=$operation
    assert_contains "$body" 'told to fail'
    assert_equal "$(reasons new)" 'worker-2 none worker-3 none'
    api GET /clusters/new
    assert_json .workers 2
    assert_equal "$(billed_workers new)" 2

    on_login new 'rm /shared/fail'
    change new restart-workers
    api POST "/operations/$failure/retry" '{}'
    finish "$(json .operation)"
    assert_equal "$(billed_workers new)" 4
}

@test "Reconfigure changes nothing on a healthy cluster, and mends a deleted slurm.conf and a stopped slurmd" {
    on_login new 'scontrol update NodeName=worker-4 State=DRAIN Reason="noisy fan"'
    local before
    before=$(state_of new controller login worker-1)
    change new reconfigure
    assert_equal "$(state_of new controller login worker-1)" "$before"

    on_node new controller rm /etc/slurm/slurm.conf
    on_node new login rm /etc/slurm/slurm.conf
    on_node new worker-1 s6-svc -d -wD /run/service/drover-slurmd
    change new reconfigure
    assert_equal "$(on_login new 'srun --immediate=60 --nodelist=worker-1 hostname')" worker-1
    on_node new controller scontrol ping
}

@test "Replace gives a worker another machine, and keeps its name and a person's drain" {
    on_node new worker-4 touch /root/old-machine
    sign_in
    submit_form /projects/default/clusters/new/nodes/worker-4/replace when=wait
    assert_code 303
    finish "$(sql 'select max(id) from operations')"
    refute on_node new worker-4 test -e /root/old-machine
    assert_equal "$(reasons new)" 'worker-1 none worker-2 none worker-3 none worker-4 noisy fan'
}

@test "Update Image to the newest Slurm on four busy workers loses no job and no record, and keeps host keys and a person's drain" {
    local jobs=("$(<"$CONSOLE/new.job")") worker history host_key
    on_login new 'scontrol update NodeName=worker-4 State=RESUME'
    for worker in 1 3 4; do
        start_job new "--nodelist=worker-$worker"
        jobs+=("$job")
    done
    on_login new 'scontrol update NodeName=worker-4 State=DRAIN Reason="noisy fan"'
    local queued
    queued=$(on_login new 'sbatch --parsable --hold --chdir=/ --output=/dev/null --wrap true')
    history=$(on_login new 'sacct --allocations --noheader --starttime=now-1day --format=JobID,Submit')
    api GET /clusters/new
    host_key=$(ssh-keyscan -t ed25519 -p "$(json .ssh.port)" "$(json .ssh.host)" | grep -v '^#')

    api POST '/clusters/new/actions/update-image?dry_run=true' "$(setting image "$NEW_IMAGE")"
    assert_contains "$(json .preview.warnings)" 'There is no going back'
    start_change new update-image "$(setting image "$NEW_IMAGE")"
    wait_until 180 waits_in_step "$operation" trial
    end_job new "${jobs[1]}"
    wait_until 180 waits_in_step "$operation" workers
    assert_equal "$(reasons new)" 'worker-1 none worker-2 Drover: image update worker-3 Drover: image update worker-4 noisy fan'
    assert_undisturbed new "${jobs[0]}"
    assert_contains "$(on_login new "srun --jobid=${jobs[0]} --overlap --mpi=none sinfo --version")" ' 24.11.'

    cancel_operation "$operation"
    api POST /clusters/new/actions/configure '{"extra_conf": "PrologTimeout=60"}'
    assert_contains "$body" 'Some nodes still have Slurm 24.11'
    api POST /clusters/new/actions/update-image "$(setting image "$OLD_IMAGE")"
    assert_contains "$body" 'cannot be downgraded'
    start_change new update-image "$(setting image "$NEW_IMAGE")"
    for job in "${jobs[@]}"; do
        end_job new "$job"
    done
    finish "$operation"

    assert_equal "$(on_login new "sacct --allocations --duplicates --noheader --format=State --jobs=$(IFS=, && echo "${jobs[*]}")" | xargs)" \
        'COMPLETED COMPLETED COMPLETED COMPLETED'
    assert_contains "$(on_login new 'sacct --allocations --noheader --starttime=now-1day --format=JobID,Submit')" "$history"
    job_is new "$queued" PENDING
    assert_equal "$(reasons new)" 'worker-1 none worker-2 none worker-3 none worker-4 noisy fan'
    for worker in controller login worker-1 worker-4; do
        assert_equal "$(on_node new "$worker" sh -c 'cat /opt/lifecycle; command -v gcc; ls -d /shared/end-new-'"${jobs[0]}" | xargs)" \
            "ran /usr/bin/gcc /shared/end-new-${jobs[0]}"
    done
    assert_contains "$(on_node new controller sh -c 'zcat /var/lib/drover/backups/*/accounting.sql.gz | grep -a "CREATE TABLE"')" job_table
    api GET /clusters/new
    assert_json .image "$NEW_IMAGE"
    assert_contains "$(on_login new 'srun sinfo --version')" " $(release_of "$NEW_IMAGE")."
    assert_equal "$(on_node new controller sh -c 'cat /var/lib/drover/mariadb/*_upgrade_info' | cut -d - -f 1)" \
        "$(on_node new controller mariadbd --version | grep -oP 'Ver \K[0-9.]+')"
    assert_equal "$(ssh-keyscan -t ed25519 -p "$(json .ssh.port)" "$(json .ssh.host)" | grep -v '^#')" "$host_key"
    api POST /clusters/new/actions/update-image "$(setting image "$OLD_IMAGE")"
    assert_contains "$(json '.errors[0].message')" downgrade
}

@test "the newest Slurm's own words for whole nodes and for a job's files are understood" {
    local cluster=new shared whole
    on_login new 'scontrol create PartitionName=byhand Nodes=ALL OverSubscribe=EXCLUSIVE; sacctmgr -i add qos gone'
    configure new '{"partitions": [{"name": "short", "nodes": "ALL", "options": "OverSubscribe=EXCLUSIVE"}]}'
    assert_equal "$(shown partition short Exclusive)" NODE
    wait_for_answer /clusters/new/overview 'any(.partitions[]; .name == "short" and .nodes == "worker-[1-4]")'
    assert_json '.partitions[] | select(.name == "short") | .changed_by_hand' '[]'
    configure new '{"partitions": [{"name": "short", "nodes": "ALL", "options": "DenyQos=gone"}]}'
    assert_equal "$(shown partition short Exclusive) $(shown partition byhand Exclusive)" 'NO NODE'

    whole=$(long_job --hold --exclusive)
    shared=$(submit_job new 'readlink /proc/$$/fd/1' --output='%S-%2r-%%r-%N')
    wait_for_end_in_queue "$shared"
    assert_equal "$(sql "select string_agg(id, ' ') from live_jobs where cluster_id = $(cluster_id new) and is_exclusive
        and id in ('$whole', '$shared')")" "$whole"
    run_task "/clusters/new/jobs/$shared/output"
    assert_json '"\(.file.path)\n" == .output' true
}

@test "the newest slurmctld starts without a QOS that a partition names, and without the files that it writes late" {
    local cluster=new
    on_node new controller sh -c 'sacctmgr -i delete qos gone && rm /var/lib/drover/slurmctld/fed_mgr_state*'
    kill_controller
    on_login new 'srun --partition=short true'
}

preview_shows_job() {
    submit_form /projects/default/clusters/new/actions/scale intent=review direction=down count=1 remove=worker-3
    [[ $body == *"/jobs/$job"[\"?]* ]]
}

@test "scaling down now, from the dialog, requeues the job in the way" {
    start_job new --nodelist=worker-3
    sign_in
    wait_until 60 preview_shows_job
    assert_contains "$(page_text)" 'Removes worker-3.'
    confirm_form /projects/default/clusters/new/actions/scale direction=down count=1 remove=worker-3 when=now
    assert_code 303
    finish "$(sql 'select max(id) from operations')"
    assert_equal "$(job_field new "$job" State,RestartCnt)" 'PENDING 1'
}

@test "the answers match the API's description" {
    assert_answers_match_openapi
}
