#!/usr/bin/env bats
# A backup, more work, the loss of database and secrets, and a restore. The tests build on each other.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/backup
load ../support/changes
load ../support/members

setup_file() {
    start_console
    export MEMBERS_CLUSTER=main BACKUP=$CONSOLE/backup.tar
    submit_cluster ended '{"workers": 1}'
    create_cluster main
    wait_for_status ended Running
    start_job main --nodelist=worker-2
    start_change main scale '{"remove": ["worker-2"]}'
    wait_until 60 waits_in_step "$operation" vacate
    export JOB=$job SCALING=$operation
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

# refused TEXT COMMAND...
refused() {
    run "${@:2}"
    assert_equal "$status" 1
    assert_contains "$output" "$1"
}

@test "a running console is backed up to one private file, which replaces no other" {
    make -s -C "$checkout" -o build/drover -o packages backup FILE="$BACKUP"
    assert_equal "$(stat --format %a "$BACKUP")" 600
    assert_equal "$(drover backup - | tar -xO manifest.json | jq .format)" 1
    assert_equal "$(ls -A "$DROVER_HOME/backup-work")" ''
    refused 'replaces no file' drover backup "$BACKUP"
    head -c 32 /dev/urandom >"$CONSOLE/other.key"
    DROVER_SECRET_KEY=$CONSOLE/other.key refused 'does not open' drover backup "$CONSOLE/useless.tar"
}

@test "a damaged or newer backup is refused, and so is a database in use" {
    refused 'no backup of Drover' drover restore --overwrite "$DROVER_HOME/drover.conf"
    refused damaged drover restore - --overwrite < <(head -c 50000 "$BACKUP")
    refused 'damaged (database.dump: FAILED)' drover restore - --overwrite < <(LC_ALL=C sed s/PGDMP/PGDMQ/ "$BACKUP")
    refused 'newer Drover' drover restore - --overwrite < <(repacked "$BACKUP" '.format = 2')
    refused 'migration 999_future.sql' drover restore - --overwrite < <(repacked "$BACKUP" '.migrations += ["999_future.sql"]')
    refused 'Set the clock' drover restore - --overwrite < <(repacked "$BACKUP" '.taken_at = "2200-01-01T00:00:00Z"')
    refused 'Drover is using this database' drover restore "$BACKUP" --overwrite
}

@test "after more work, the database and the secrets are lost and restored" {
    submit_cluster later '{"workers": 1}'
    cancel_operation "$SCALING"
    add_member late
    as_member late 'id -u' >"$CONSOLE/late.uid"
    change ended terminate
    wait_for_status later Running
    cluster_id later >"$CONSOLE/later.id"

    stop_console
    refused 'add --overwrite' "$checkout/conf/dev/with-database" restore "$BACKUP"
    rm -r "$DROVER_HOME"/{postgres,secret.key,ssh,host-id,drover.conf}
    run make -s -C "$checkout" -o build/drover -o packages restore FILE="$BACKUP"
    assert_contains "$output" '1 local cluster that the backup lacks'
    resume_console
}

@test "what was under way stops, what has ended is seen to, and what is new is adopted" {
    finish "$SCALING" failed
    assert_contains "$(json .error)" 'restored from a backup'
    finish_check ended succeeded
    assert_equal "$(cluster_status ended)" Terminated
    finish_check main succeeded
    assert_contains "$(json '.steps[0].note')" 'New members: late.'
    as_member late true
    assert_undisturbed main "$JOB"
}

@test "a lost cluster runs on until an operator ends it" {
    assert_equal "$(drover orphans)" "$(<"$CONSOLE/later.id")"
    drover local enter "$(drover orphans)" controller sinfo
    refused 'No orphan' drover orphans --end "$(cluster_id main)"
    drover orphans --end "$(drover orphans)"
    assert_equal "$(drover local list | grep -c controller)" 1
}

@test "the restored console changes and terminates the cluster whose job ran all along" {
    assert_equal "$(as_member late 'id -u')" "$(<"$CONSOLE/late.uid")"
    change main scale '{"workers": 3}'
    assert_equal "$(on_login main 'srun --nodelist=worker-3 hostname')" worker-3
    assert_undisturbed main "$JOB"

    # As a registered machine is marked once it has passed to another cluster.
    on_node main login sh -c 'echo 99 >/var/lib/drover/cluster'
    change main restart-login '{}' failed
    assert_contains "$(json .error)" 'another cluster'

    change main terminate
    refute grep -q controller <(drover local list)
}
