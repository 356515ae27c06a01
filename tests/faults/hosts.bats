#!/usr/bin/env bats
# Two console hosts on one Postgres, with a local cluster on the first. The tests build on each other.
load support/all

setup_file() {
    export DROVER_LEASE_SECONDS=3 DROVER_WEBHOOK_RANGES=127.77.0.1
    start_first_host
    start_second_host
    start_runner "$SECOND"
    create_subject
}

teardown_file() {
    [[ ! -e $CONSOLE/receiver.pid ]] || kill "$(<"$CONSOLE/receiver.pid")"
    remove_hosts
}

teardown() { show_work; }

PAGE=/projects/default/clusters/lab

# On the console's port of another address.
start_receiver() {
    touch "$CONSOLE/hooks"
    node "$checkout/tests/support/receiver.js" 127.77.0.1 "${URL##*:}" "$CONSOLE/hooks" &>/dev/null 3>&- 4>&- &
    echo $! >"$CONSOLE/receiver.pid"
}

@test "a session and a form from one host work on the other, and a form sent to both counts once" {
    sign_in
    on_second_host browse "$PAGE/details"
    assert_code 200
    open_form "$PAGE/actions/restart-login"
    on_second_host post_form "$PAGE/actions/restart-login"
    assert_code 303
    post_form "$PAGE/actions/restart-login"
    assert_code 303
    assert_equal "$(sql "select count(*) from operations where kind = 'restart-login'")" 1

    on_second_host post_form /sign-out
    BROWSER_NAME=other on_second_host sign_in
    BROWSER_NAME=other browse "$PAGE/details"
    assert_code 200
    browse "$PAGE/details"
    assert_code 303
}

@test "what is uploaded to one host is there on the other, and both give the same downloads" {
    local path first
    sign_in
    api GET /api/v1/catalog
    json '.sites[0].title = "Uploaded"' >"$CONSOLE/catalog.json"
    open_form /catalog/import
    on_second_host browse /catalog/import --form "${form_tokens[0]}" --form "upload=@$CONSOLE/catalog.json"
    assert_contains "$(page_text)" 'Nothing is changed yet'
    confirm_form /catalog/import intent=apply "text=$(<"$CONSOLE/catalog.json")"
    assert_code 303

    mkdir -p "$CONSOLE/package/DEBIAN"
    printf '%s\n' 'Package: tool' 'Version: 1' 'Architecture: all' 'Maintainer: Test' 'Description: Test' >"$CONSOLE/package/DEBIAN/control"
    dpkg-deb --build "$CONSOLE/package" "$CONSOLE/tool.deb" >/dev/null
    api POST /api/v1/images "$(MACHINE_RELEASE=trixie lab_image | jq -c '{name: "own", family: "slurm", os, release, slurm_version, packages, providers: ["pool"]}')"
    on_second_host request /api/v1/images/own/files/tool.deb --upload-file "$CONSOLE/tool.deb" --header "Authorization: Bearer $TOKEN"
    assert_code 201
    api GET /api/v1/images/own/files
    assert_json '[.items[].name]' '["tool.deb"]'

    for path in /catalog/export /projects/default/billing/usage.csv; do
        browse "$path"
        first=$body
        on_second_host browse "$path"
        assert_code 200
        assert_equal "$body" "$first"
    done
    log_has_arrived() { on_second_host browse "$PAGE/logs/download?node=controller&log=slurmctld" && [[ $body == *JobId=* ]]; }
    wait_until 60 log_has_arrived
    on_second_host api GET /api/v1/volumes/shared
    assert_json .folder "$DROVER_HOME/local/volumes/1"
}

@test "a host with another secret key, or none, does not start" {
    mkdir "$CONSOLE/third"
    cp "$SECOND/home/drover.conf" "$CONSOLE/third"
    assert_contains "$(DROVER_HOME=$CONSOLE/third drover migrate 2>&1)" 'secret.key is missing'
    head -c 32 /dev/urandom >"$CONSOLE/third/secret.key"
    assert_contains "$(DROVER_HOME=$CONSOLE/third timeout 60 "$DROVER_PROGRAM" serve --role runner 2>&1)" 'does not open with'
}

@test "with the first runner frozen, the second alerts and bills, and nothing is doubled when the first wakes" {
    inside worker-1 sh -c 'mkdir /scratch && touch /scratch/in-the-way'
    add_scratch_volume
    ask_mount
    await_stop failed
    # So that the first is the one that leads.
    stop_runner "$SECOND"
    wait_until 60 sql_holds "exists (select from pg_locks where locktype = 'advisory' and granted
        and (classid::bigint << 32 | objid::bigint) = hashtextextended('lead of alerts', 0))"
    start_runner "$SECOND"
    signal_runner STOP
    count_fault freeze_runner 'alerts and billing'

    start_receiver
    api POST /alert-channels "{\"name\": \"hook\", \"kind\": \"webhook\", \"url\": \"http://127.77.0.1:${URL##*:}/\", \"every_rule\": true}"
    api POST /clusters/lab/alert-rules '{"rules": ["failed-operation"]}'
    sql "update meters set starts_at = starts_at - interval '48 hours', posted_until = posted_until - interval '48 hours'"
    wait_until 120 test -s "$CONSOLE/hooks"
    wait_until 120 sql_holds "(select count(*) from ledger where kind = 'on-demand') >= 2"

    signal_runner CONT
    ask POST /actions/restart-login '{}'
    await_stop succeeded
    assert_sound
    assert_equal "$(wc -l <"$CONSOLE/hooks") $(sql 'select count(*) from alerts')" '1 1'
}

@test "the second runner leaves a local cluster, its tasks and its volumes to the first" {
    local check
    kill_runner
    count_fault crash_runner 'the host of the local nodes'
    ask POST /actions/restart-workers '{}'
    api POST "/clusters/lab/jobs/$(<"$CONSOLE/job")/output" '{}'
    assert_code 202
    api POST /volumes/shared/check '{}'

    # Work that is not local, asked for later, shows that the second runner has looked.
    check=$(sql "insert into operations (kind, title, cancellable, created_at) values ('preflight', 'Check', false, now()) returning id")
    operation=$check await_stop succeeded
    assert_equal "$(sql "select state from operations where id = $operation; select state from tasks" | xargs)" 'queued queued'
    api GET /volumes/shared
    assert_json '.health | [.state, .check_pending]' '["healthy",true]'
    assert_contains "$(DROVER_HOME=$SECOND/home drover local-host)" "in $DROVER_HOME on $HOSTNAME, which is another home"

    start_runner
    await_stop succeeded
    wait_until 60 sql_holds "not exists (select from tasks where finished_at is null)"
    assert_sound
    refute test -e "$SECOND/home/local"
    refute compgen -G "$(DROVER_HOME=$SECOND/home console_setting runtime)/ssh-*"
}

@test "when the first host is lost, the second can take over and delete its clusters" {
    kill_runner
    drover local stop
    count_fault lose_host 'the host of the local nodes'
    on_second_host ask DELETE ''
    assert_contains "$(DROVER_HOME=$SECOND/home drover local-host --take-over)" 'which is this home'
    await_stop succeeded
    assert_no_address_leaked
    assert_charged_once
}
