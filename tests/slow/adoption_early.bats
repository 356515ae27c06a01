#!/usr/bin/env bats
# Restoring backups from a cluster's first days: from its creation, on Slurm 22.05, and from before a new image.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/backup
load ../support/changes
load ../support/members
load ../support/slurm_config

export MEMBERS_CLUSTER=young

setup_file() {
    start_console
    submit_cluster young '{"workers": 1, "image": "v1-slurm22.05-debian12"}'
    drover backup "$CONSOLE/creating.tar"
    wait_for_status young Running
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "retrying a creation that has succeeded since the backup ends no job" {
    add_member late
    configure young '{"partitions": [{"name": "newest"}]}'
    job=$(as_member late 'sbatch --parsable --partition=newest --wrap "sleep 3000"')
    wait_until 60 job_is young "$job" RUNNING
    restore_backup creating
    wait_for_check young
    # On a fast host the creation may have ended before the backup did.
    [[ $(cluster_status young) == Running ]] || change young retry
    change young reconfigure
    assert_undisturbed young "$job"
    as_member late scancel "$job"
}

@test "a newer image, and a volume that was mounted since, stay" {
    local MEMBERS_CLUSTER=updated
    create_cluster updated '{"workers": 1, "image": "v2-slurm24.11-debian13"}'
    api POST /volumes '{"name": "scratch", "kind": "sfs", "site": "local"}'
    assert_code 201
    wait_until 60 volume_is_healthy
    drover backup "$CONSOLE/older.tar"
    apply POST /volumes '{"name": "scratch", "mount_path": "/scratch"}'
    change updated update-image '{"image": "v3-slurm24.11-debian13"}'
    restore_backup older
    wait_for_check young
    wait_for_check updated
    answer_is '' '[.image, [.volumes[].mount_path]]' '["v3-slurm24.11-debian13",["/scratch","/shared"]]'
    assert_equal "$(sql 'select count(old_image_id) from nodes')" 0
}

@test "a scale-up from before the backup cannot be retried once the cluster has grown past it" {
    local early
    start_change young scale '{"workers": 2}'
    early=$operation
    finish "$early"
    sql "update operations set state = 'failed' where id = $early"
    drover backup "$CONSOLE/smaller.tar"
    change young scale '{"workers": 3}'
    restore_backup smaller
    finish_check young succeeded
    api POST "/operations/$early/retry" '{}'
    assert_code 409
    answer_is '' .workers 3
}

@test "security rules that differ from the backup's are named, and can be added again" {
    api POST /security-groups/ssh/rules '{"protocol": "tcp", "ports": "8888", "source": "10.9.0.0/16"}'
    wait_until 90 on_node young login grep -q 8888 /var/lib/drover/firewall.nft
    restore_backup smaller
    finish_check young failed
    assert_contains "$(json .error)" 'only the login node has: 10.9.0.0/16 meta l4proto tcp th dport 8888 accept.'
    local check
    check=$(newest_check young)
    api POST /security-groups/ssh/rules '{"protocol": "tcp", "ports": "8888", "source": "10.9.0.0/16"}'
    assert_code 201
    api POST "/operations/$check/retry" '{}'
    finish_check young succeeded
    finish "$(sql "select max(id) from operations where kind = 'firewall' and cluster_id = $(cluster_id young)")"
    change young terminate
}

volume_is_healthy() {
    api GET /volumes/scratch
    [[ $body == *'"healthy"'* ]]
}
