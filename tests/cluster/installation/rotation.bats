#!/usr/bin/env bats
# Replacing the console's two keys under a running job. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/backup

setup_file() {
    start_console
    create_cluster demo '{"workers": 1, "lifecycle_script": "#!/bin/sh\necho hunter2\n"}'
    on_login demo 'sbatch --wrap "sleep 3000"'
    wait_until 60 job_runs
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

job_runs() {
    [[ $(on_login demo squeue --noheader --format %T) == RUNNING ]]
}

dump() {
    pg_dump --data-only "$(console_setting database)" 2>/dev/null
}

opened_by() {
    dump | python3 "$checkout/tests/support/opened-by.py" "$1"
}

reconfigure() {
    api POST /clusters/demo/actions/reconfigure '{}'
    assert_code 202
    wait_for_operation "$(json .operation)"
}

# accepts NODE KEY_FILE
accepts() {
    on_node demo "$1" grep -qF "$(ssh-keygen -yf "$2" | cut -d ' ' -f 2)" /etc/ssh/drover/console_keys/root
}

@test "a site's commands, a set-up script and mount options are in no dump" {
    api POST /api/v1/sites '{"name": "lab", "title": "Lab", "provider": "pool", "power_cycle_command": "ipmi -P hunter2",
        "reimage_command": "maas hunter2", "attach_command": "cloud hunter2"}'
    assert_code 201
    api PATCH /api/v1/images/v1-slurm23.11-ubuntu24.04 '{"setup_script": "#!/bin/sh\nlogin hunter2\n"}'
    assert_code 200
    api POST /api/v1/volumes '{"name": "team", "site": "lab", "kind": "sfs", "mount_type": "cifs",
        "source": "//files/team", "mount_options": "password=hunter2"}' --header 'Idempotency-Key: one'
    assert_json .mount_options password=hunter2
    assert_equal "$(dump | grep -c hunter2)" 0
}

@test "after a rotation the old secret key opens nothing in the database, in any column" {
    api POST /alert-channels '{"name": "hook", "kind": "webhook", "url": "https://hooks.example/hunter2"}'
    assert_code 201
    cp "$DROVER_HOME/secret.key" "$CONSOLE/old.key"
    drover backup "$CONSOLE/before.tar"
    assert_contains "$(opened_by "$CONSOLE/old.key")" clusters.sealed_munge_key

    drover rotate secret-key
    assert_equal "$(opened_by "$CONSOLE/old.key")" ''
    api GET /api/v1/sites/lab
    assert_json .power_cycle_command 'ipmi -P hunter2'
    reconfigure
    job_runs
}

@test "a rotation that dies half way loses nothing, and the next one finishes it" {
    cp "$DROVER_HOME/secret.key" "$CONSOLE/old.key"
    sql "create function die() returns trigger language plpgsql as
         'begin perform pg_terminate_backend(pg_backend_pid()); return new; end';
         create trigger die before update on lifecycle_scripts for each row execute function die()"
    refute drover rotate secret-key
    sql 'drop function die cascade'
    assert_contains "$(opened_by "$CONSOLE/old.key")" lifecycle_scripts.sealed_text
    assert_contains "$(opened_by "$DROVER_HOME/secret.key")" clusters.sealed_munge_key
    assert_contains "$(drover doctor || true)" 'drover rotate secret-key'
    api GET /api/v1/volumes/team
    assert_json .mount_options password=hunter2

    drover rotate secret-key
    assert_equal "$(opened_by "$CONSOLE/old.key")" ''
    api GET /api/v1/volumes/team
    assert_json .mount_options password=hunter2
}

@test "the SSH key is replaced on every node, and one that is off keeps the rotation open" {
    local node
    install -m 600 "$DROVER_HOME/ssh/console_key" "$CONSOLE/old-ssh.key"
    drover local fail "$(cluster_id demo)" login off
    run drover rotate ssh-key
    assert_equal "$status" 1
    assert_contains "$output" 'Not done: default/demo/login'
    refute accepts worker-1 "$CONSOLE/old-ssh.key"

    drover local boot "$(cluster_id demo)" login
    drover rotate ssh-key
    for node in controller login worker-1; do
        accepts $node "$DROVER_HOME/ssh/console_key"
        refute accepts $node "$CONSOLE/old-ssh.key"
    done
    refute test -e "$DROVER_HOME/ssh/old_console_key"
    wait_until 60 job_runs
}

@test "a backup from before both rotations restores, and the console still reaches the nodes" {
    api GET /api/v1/console-key
    local rotated
    rotated=$(json .public_key)
    restore_backup before
    api GET /api/v1/console-key
    assert_json .public_key "$rotated"
    wait_for_check demo
    drover rotate ssh-key
    job_runs
}
