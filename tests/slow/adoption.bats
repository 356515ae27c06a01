#!/usr/bin/env bats
# A backup, a day's changes, and a restore: the console takes them over. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/backup
load ../support/changes
load ../support/members
load ../support/slurm_config

export MEMBERS_CLUSTER=main
TAB=/projects/default/clusters/main

setup_file() {
    start_console
    create_cluster main '{"lifecycle_script": "#!/bin/sh\nmkdir /root/once"}'
    apply POST /groups '{"name": "vision", "gpu_cap": 4}'
    apply POST /groups '{"name": "ended"}'
    add_member leaver '{"sudo": true}'
    add_member paused
    add_member stayer '{"sudo": true}'
    add_key desk
    configure main '{"partitions": [{"name": "short", "max_time": "1:00:00"}, {"name": "dropped"}, {"name": "off", "enabled": false}]}'
    drover backup "$CONSOLE/backup.tar"
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

# What the console says of the cluster, without what a restore cannot know.
record() {
    members_api GET /members
    json '.items[] | select(.login != "paused") | [.login, .uid, .home, .sudo, .public_keys, .groups, .state]'
    members_api GET /groups
    json '.items[] | [.name, .gid, .fair_share, .gpu_cap, .job_cap, .time_limit, .members]'
    members_api GET /configuration
    json '[.extra_conf, .worker_prolog, .controller_epilog, .partitions]'
    members_api GET ''
    json '[.workers, .ssh_keys, [.volumes[].mount_path]]'
}

nodes_state() {
    on_node main controller sh -c 'cat /etc/slurm/slurm.conf; sacctmgr -nP show associations; sacctmgr -nP show users'
    on_node main login sh -c 'cat /etc/passwd /etc/group /etc/sudoers.d/drover-members /root/.ssh/authorized_keys'
}

@test "the cluster is changed in every way, and has jobs that depend on it" {
    apply POST /groups '{"name": "speech", "job_cap": 3, "fair_share": 5, "time_limit": 600}'
    apply PATCH /groups/vision '{"gpu_cap": 6}'
    on_node main controller sacctmgr --immediate modify account vision set GrpJobs=7
    apply DELETE /groups/ended
    add_member late '{"groups": ["vision", "speech"], "sudo": true, "uid": 1500, "home": "/shared/teams/late"}'
    make_key second
    apply PATCH /members/stayer "$(member_json second '{"sudo": false, "groups": ["speech"]}' | jq 'del(.login)')"
    apply POST /members/paused/disable '{"jobs": "finish"}'
    apply POST /members/leaver/remove '{"jobs": "cancel"}'
    change main scale '{"workers": 3}'
    change main update-ssh-keys '{"ssh_keys": ["desk", "laptop"]}'
    apply POST /nodes/worker-2/replace '{}'
    configure main '{"extra_conf": "KillWait=44", "worker_prolog": "#!/bin/sh\ntrue secret-word\n", "controller_epilog": "#!/bin/sh\ntrue\n",
        "partitions": [{"name": "short", "max_time": "1:00:00"}, {"name": "off", "enabled": false},
            {"name": "newest", "nodes": ["worker-3"], "groups": ["speech"], "max_time": "90", "options": "PriorityTier=2"}]}'
    as_member late 'sbatch --nodelist=worker-2 --wrap "sleep 3000"'
    SSH_KEY=second as_member stayer 'sbatch --partition=newest --time=60 --wrap "sleep 3000"'
    wait_until 60 answer_is '/jobs?state=RUNNING' .total 2
    record >"$CONSOLE/record"
    nodes_state >"$CONSOLE/nodes"
    on_node main controller squeue --noheader --format=%i >"$CONSOLE/jobs"
}

assert_nothing_lost() {
    local job
    change main reconfigure
    for job in $(<"$CONSOLE/jobs"); do
        assert_undisturbed main "$job"
    done
    assert_equal "$(nodes_state)" "$(<"$CONSOLE/nodes")"
    assert_equal "$(record)" "$(<"$CONSOLE/record")"
    answer_is /members/paused .state disabled
    as_member late sudo -n true
    refute as_member leaver true
    refute as_member stayer true
}

@test "after a restore, Reconfigure ends no job, cuts nobody off and lets nobody back in" {
    restore_backup backup
    wait_for_check main
    assert_nothing_lost
}

@test "the check says what it adopted, keeps secrets, and bills the new worker" {
    finish_check main succeeded
    assert_contains "$(json '.steps[0].note')" 'Members that were removed: leaver.'
    assert_equal "$(sql "select name from unix_ids where was_removed and not is_group")" leaver
    assert_contains "$(json '.steps[0].note')" 'billed from now on: worker-3, worker-2.'
    refute grep -q -e secret-word -e "$(printf '#!/bin/sh' | base64)" <<<"$body"
    assert_equal "$(sql 'select nodes from meters order by id desc limit 1')" 3
    assert_equal "$(sql 'select summary from slurm_versions order by number desc limit 1')" "As found after the console's restore"
    answer_is /groups/vision .set_by_hand '["job_cap"]'
}

@test "the same holds for a controller without notes of what Drover wrote, as 0.1.0 leaves it" {
    on_node main controller sh -c 'cd /var/lib/drover/members && rm -r defaults left && truncate --size 0 accounts/* associations/*'
    restore_backup backup
    wait_for_check main
    assert_nothing_lost
    apply POST /members/paused/enable
    as_member paused sbatch --test-only --wrap true
}

@test "what cannot be adopted is named, and no change is taken until a retry finds it mended" {
    local check
    add_key newer
    change main update-ssh-keys '{"ssh_keys": ["laptop", "newer"]}'
    on_node main login sh -c 'cp /etc/passwd /root/passwd; sed -i s,/shared/teams/late,/etc, /etc/passwd'
    restore_backup backup
    finish_check main failed
    check=$(json .id)
    assert_contains "$(json .error)" 'The member "late" cannot be adopted: A home is a folder inside'
    assert_contains "$(json .error)" "$(ssh-keygen -lf "$CONSOLE/newer.key.pub" | cut -d ' ' -f 2)"
    members_api POST /actions/reconfigure '{}'
    assert_code 409
    assert_contains "$(json .detail)" 'The member "late"'
    members_api PATCH /members/stayer '{"sudo": true}'
    assert_code 409
    api POST /volumes '{"name": "waits", "site": "local", "kind": "sfs"}'
    members_api POST /volumes '{"name": "waits", "mount_path": "/waits"}'
    assert_code 409

    on_node main login cp /root/passwd /etc/passwd
    api POST "/operations/$check/retry" '{}'
    finish_check main failed
    refute grep -q late <<<"$(json .error)"
    apply PATCH /members/late '{"sudo": false}'
    members_api POST /actions/scale '{"workers": 4}'
    assert_code 409
    api POST "/operations/$check/give-up" '{}'
    assert_code 409
}

@test "or until an admin gives it up" {
    local job dialog
    finish_check main failed
    dialog=$TAB/activity/$(json .id)/give-up
    sign_in
    browse $TAB/details
    assert_contains "$body" "$dialog"
    submit_form "$dialog"
    assert_code 303
    api POST "/operations/$(newest_check main)/retry" '{}'
    assert_code 409
    SSH_KEY=newer on_login main true
    change main reconfigure
    SSH_KEY=newer refute on_login main true
    for job in $(<"$CONSOLE/jobs"); do
        assert_undisturbed main "$job"
    done
    assert_answers_match_openapi
}
