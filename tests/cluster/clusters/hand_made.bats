#!/usr/bin/env bats
# What root makes with scontrol outlives Drover's operations, and so do the jobs in it.
# shellcheck disable=SC2016 # variables of remote shells
load ../../support/all
load ../../support/changes
load ../../support/slurm_config
load ../../support/releases

setup_file() {
    start_console
    add_key
}
teardown_file() { remove_console; }
teardown() {
    show_console_log
    delete_clusters
}

keeps_partitions() {
    local before running queued
    slurm scontrol create PartitionName=byhand 'Nodes=worker-[1-2]' MaxTime=600 DefMemPerCPU=123 PriorityTier=4 \
        AllowAccounts=root OverSubscribe=YES:2 TRESBillingWeights=CPU=2.0 JobDefaults=DefCpuPerGPU=3
    slurm scontrol update PartitionName=main MaxTime=900
    running=$(long_job --partition=byhand --array=1-2 --gres=gpu:8)
    queued=$(long_job --partition=byhand --hold)
    await_standing "$running" 'RUNNING 0 RUNNING 0'
    settings() { slurm scontrol show partition byhand | grep -v ' TRES='; }
    before=$(settings)
    assert_kept() {
        assert_equal "$(standing "$running") $(standing "$queued")" 'RUNNING 0 RUNNING 0 PENDING 0'
        assert_equal "$(settings)" "$before"
        assert_equal "$(shown partition main MaxTime)" 15:00:00
    }
    change "$cluster" restart-cluster
    assert_kept
    configure "$cluster" '{"partitions": [{"name": "short", "nodes": "worker-3", "default_time": "10", "options": "MaxNodes=1"}]}'
    assert_kept
    assert_equal "$(shown partition short Nodes DefaultTime MaxNodes)" 'worker-3 00:10:00 1'
    slurm scontrol update PartitionName=short GraceTime=7
    configure "$cluster" '{"extra_conf": "SchedulerType=sched/builtin", "partitions": [{"name": "short", "nodes": "ALL"}]}'
    assert_kept
    assert_equal "$(shown partition short Nodes DefaultTime MaxNodes GraceTime)" 'worker-[1-3] NONE UNLIMITED 7'
    configure_is_rolled_back "$cluster"
    assert_kept
    crash_controller
    assert_kept
}

@test "a hand-made partition and its jobs outlive a restart, Configure, a rollback and a crash" {
    on_both_releases keeps_partitions
}

keeps_features() {
    local queued
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-2"}]}'
    queued=$(long_job --partition=one --hold)
    slurm scontrol update NodeName=worker-2 AvailableFeatures=fast ActiveFeatures=fast Weight=7
    configure "$cluster" "$(setting extra_conf MinJobAge=400)"
    assert_equal "$(shown partition one Nodes)" worker-2
    change "$cluster" restart-cluster
    change "$cluster" reconfigure
    node_action worker-2 replace
    finish "$operation"
    assert_equal "$(shown partition one Nodes) $(shown node worker-2 AvailableFeatures Weight)" 'worker-2 fast 7'
    slurm scontrol release "$queued"
    await_standing "$queued" 'RUNNING 0'
}

@test "a feature that root gives a worker stays, and the worker stays in its partition" {
    on_both_releases keeps_features
}

replaces_in_active_reservation() {
    local job
    slurm scontrol create ReservationName=today StartTime=now Duration=600 Users=root Nodes=worker-2
    on_node "$cluster" worker-2 touch /root/old-machine
    node_action worker-2 replace
    finish "$operation"
    refute on_node "$cluster" worker-2 test -e /root/old-machine
    assert_equal "$(shown reservation today Nodes State)" 'worker-2 ACTIVE'
    job=$(long_job --reservation=today)
    await_standing "$job" 'RUNNING 0'
}

@test "Replace puts the new worker in the active reservation of the old" {
    on_both_releases replaces_in_active_reservation
}

replaces_in_future_reservation() {
    local job
    slurm scontrol create ReservationName=later StartTime=now+1day Duration=600 Users=root Nodes=worker-3
    slurm scontrol create PartitionName=byhand Nodes=worker-3
    job=$(long_job --reservation=later --partition=byhand --nodelist=worker-3)
    node_action worker-3 replace
    finish "$operation"
    change "$cluster" restart-cluster
    assert_equal "$(shown reservation later Nodes) $(shown partition byhand Nodes)" 'worker-3 worker-3'
    assert_equal "$(job_field "$cluster" "$job" State,Reservation)" 'PENDING later'
}

@test "Replace keeps a reservation of tomorrow, and the job that waits for it" {
    on_both_releases replaces_in_future_reservation
}

replaces_with_other_hardware() {
    local job
    slurm scontrol create ReservationName=today StartTime=now Duration=600 Users=root Nodes=worker-2
    slurm scontrol create PartitionName=byhand Nodes=worker-2
    slurm scontrol update NodeName=worker-2 AvailableFeatures=worker-2,fast
    job=$(long_job --reservation=today --partition=byhand --nodelist=worker-2 --hold)
    # Slurm looks over its reservations within a second of a node's deletion.
    on_node "$cluster" controller sh -c 'printf "%s\n" "#!/bin/sh" "/usr/bin/scontrol \"\$@\" || exit" \
        "[ \"\$1\" != delete ] || sleep 2" >/usr/local/bin/scontrol && chmod +x /usr/local/bin/scontrol'
    sql "update plans set memory_mib = 262144 where name = 'local-gpu8'"
    node_action worker-2 replace
    finish "$operation"
    assert_equal "$(shown node worker-2 RealMemory AvailableFeatures)" '262144 worker-2,fast'
    assert_equal "$(shown reservation today Nodes) $(shown partition byhand Nodes) $(shown partition main Nodes)" \
        'worker-2 worker-2 worker-[1-3]'
    assert_lacks "$(slurm scontrol --future show nodes)" stand-in
    slurm scontrol release "$job"
    await_standing "$job" 'RUNNING 0'
}

@test "a replacement with other hardware takes the old worker's places too" {
    local image
    for image in ${CHOSEN_IMAGE:-v1-slurm22.05-debian12 $NEWER_IMAGE}; do
        on_cluster other "$image" '{}' replaces_with_other_hardware
        delete_clusters
        sql "update plans set memory_mib = 524288 where name = 'local-gpu8'"
    done
}

# A reconfigure is owed wherever a new worker changes topology.conf.
scales_up_across_reconfigure() {
    on_node "$cluster" controller touch /var/lib/drover/outdated/configuration
    change "$cluster" scale '{"workers": 2}'
    assert_contains "$(shown node worker-2 Gres)" gpu:h100:8
}

@test "a new worker has its GPUs although Slurm is reconfigured before it registers" {
    on_both_releases scales_up_across_reconfigure '{"workers": 1}'
}

names_what_shrinks() {
    local job
    slurm scontrol create ReservationName=today StartTime=now Duration=600 Users=root 'Nodes=worker-[2-3]'
    slurm scontrol create PartitionName=byhand 'Nodes=worker-[2-3]'
    job=$(long_job --reservation=today --partition=byhand --nodelist=worker-2)
    await_standing "$job" 'RUNNING 0'
    wait_until 60 preview_has scale '{"remove": ["worker-3"]}' 'The reservation today, made by hand, loses worker-3'
    wait_until 60 preview_has scale '{"remove": ["worker-3"]}' 'The partition byhand, made by hand, loses worker-3'
    change "$cluster" scale '{"remove": ["worker-3"]}'
    assert_equal "$(shown reservation today Nodes) $(shown partition byhand Nodes) $(shown partition main Nodes)" \
        'worker-2 worker-2 worker-[1-2]'
    crash_controller
    assert_equal "$(standing "$job")" 'RUNNING 0'

    # A reservation that is made while it waits was in no preview.
    job=$(long_job --nodelist=worker-1)
    await_standing "$job" 'RUNNING 0'
    start_change "$cluster" scale '{"remove": ["worker-1"]}'
    wait_until 60 waits_in_step "$operation" vacate
    slurm scontrol create ReservationName=late StartTime=now+1day Duration=60 Users=root Nodes=worker-1
    slurm scancel "$job"
    finish "$operation" failed
    assert_contains "$(json .error)" 'would shrink the reservation late'
    assert_equal "$(reasons "$cluster")" 'worker-1 none worker-2 none'
    api POST "/operations/$operation/retry" '{}'
    finish "$(json .operation)"
    change "$cluster" restart-cluster
    assert_equal "$(shown reservation late Nodes) $(reasons "$cluster")" 'worker-1 worker-2 none'
}

@test "a scale-down names the reservations and partitions that it shrinks, and shrinks no other" {
    on_both_releases names_what_shrinks
}

works_in_windows() {
    local job
    slurm scontrol create ReservationName=next StartTime=now+7days Duration=600 Users=root Nodes=ALL
    slurm scontrol create ReservationName=window StartTime=now Duration=600 Users=root Nodes=ALL Flags=MAINT,IGNORE_JOBS
    job=$(long_job --reservation=window --hold)
    slurm scontrol update PartitionName=main State=DOWN
    slurm sacctmgr --immediate modify account root set GrpTRES=gres/gpu=1 MaxWall=1
    change "$cluster" update-image "{\"image\": \"$NEWER_IMAGE\"}"
    change "$cluster" scale '{"workers": 3}'
    change "$cluster" reconfigure
    assert_equal "$(reasons "$cluster")" 'worker-1 none worker-2 none worker-3 none'
    assert_equal "$(slurm scontrol --oneliner show reservations | cut -d ' ' -f 1 | sort | xargs)" 'ReservationName=next ReservationName=window'
    assert_equal "$(slurm sinfo --all --noheader --format='%R %a') $(standing "$job")" 'main down PENDING 0'
}

@test "Update Image, scaling up and Reconfigure work inside a maintenance window, and before a reservation" {
    on_cluster window v2-slurm24.11-debian13 '{"workers": 2}' works_in_windows
}

keeps_other_partitions() {
    local running queued array stepped
    configure "$cluster" '{"partitions": [{"name": "short", "nodes": "worker-1"}, {"name": "long", "nodes": "worker-2"}]}'
    slurm scontrol update NodeName=worker-2 State=DRAIN Reason=fan
    running=$(long_job --partition=long,short --exclusive)
    await_standing "$running" 'RUNNING 0'
    queued=$(long_job --partition=short,long --exclusive)
    array=$(long_job --partition=long,short --exclusive --array=1-3%2)
    stepped=$(long_job --partition=long,short --hold --array=0-100:2)
    configure "$cluster" '{"when": "now", "partitions": [{"name": "short", "nodes": "worker-1"}]}'
    assert_equal "$(slurm squeue --noheader --jobs="$stepped" --format='%i %P')" "${stepped}_[0-100:2] short"
    slurm scancel "$stepped"
    change "$cluster" restart-cluster
    assert_equal "$(slurm squeue --noheader --array --format='%i %P %T' --sort=i | sort | xargs)" \
        "$running short RUNNING $queued short PENDING ${array}_1 short PENDING ${array}_2 short PENDING ${array}_3 short PENDING"
}

@test "a job that waits in two partitions stays in the one that is not deleted" {
    on_both_releases keeps_other_partitions
}

@test "a worker that root took out of main stays out, and Configure works while main is closed" {
    dedicates_worker() {
        slurm scontrol create PartitionName=byhand Nodes=worker-2
        slurm scontrol update PartitionName=main Nodes=worker-1 State=DRAIN
        configure "$cluster" "$(setting worker_epilog $'#!/bin/sh\n')"
        node_action worker-2 replace
        finish "$operation"
        change "$cluster" update-image "{\"image\": \"$NEWER_IMAGE\"}"
        change "$cluster" scale '{"workers": 3}'
        assert_equal "$(shown partition main Nodes State) $(shown partition byhand Nodes)" 'worker-[1,3] DRAIN worker-2'
    }
    on_cluster dedicated v2-slurm24.11-debian13 '{"workers": 2}' dedicates_worker
}

reopens_after_cancel() {
    local job
    configure "$cluster" '{"partitions": [{"name": "short", "nodes": "worker-1"}]}'
    job=$(long_job --partition=short)
    await_standing "$job" 'RUNNING 0'
    start_configure "$cluster" '{"partitions": []}'
    local waiting=$operation
    wait_until 60 waits_in_step "$waiting" empty
    assert_equal "$(shown partition short State)" DRAIN
    cancel_operation "$waiting"
    assert_equal "$(shown partition short State) $(standing "$job")" 'UP RUNNING 0'
}

@test "a partition that was to go is open again after Cancel" {
    on_both_releases reopens_after_cancel '{"workers": 1}'
}

mends_deleted_worker() {
    configure "$cluster" '{"partitions": [{"name": "one", "nodes": "worker-2"}]}'
    slurm scontrol create PartitionName=byhand 'Nodes=worker-[1-2]'
    crash_controller
    slurm scontrol delete NodeName=worker-2
    change "$cluster" reconfigure
    assert_equal "$(slurm srun --immediate=60 --partition=one --gres=gpu:8 hostname)" worker-2
}

@test "Reconfigure brings back a worker that was deleted from Slurm" {
    on_both_releases mends_deleted_worker '{"workers": 2}'
}

starts_without_deleted_worker() {
    local job
    slurm scontrol create PartitionName=byhand 'Nodes=worker-[1-2]'
    job=$(long_job --partition=byhand --nodelist=worker-1)
    await_standing "$job" 'RUNNING 0'
    change "$cluster" restart-cluster
    # Slurm saves its nodes and its partitions apart, so a crash can leave the partitions the older.
    on_node "$cluster" controller bash -c '. /var/lib/drover/kit/service.sh; cd /var/lib/drover/slurmctld; cp -p part_state /run/
        scontrol delete NodeName=worker-2; supervisor_stop slurmctld; cp -p /run/part_state .; supervisor_start slurmctld'
    wait_until 120 shows worker-1 partition byhand Nodes
    change "$cluster" restart-cluster
    assert_equal "$(standing "$job")" 'RUNNING 0'
}

@test "slurmctld starts although a saved partition names a worker that is gone" {
    on_both_releases starts_without_deleted_worker '{"workers": 2}'
}
