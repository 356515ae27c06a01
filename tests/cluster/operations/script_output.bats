#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the scripts are for nodes; the variables are from support/
# Who sees what scripts print, and the banner of a failure. The tests depend on their order.

load ../../support/all
load ../../support/changes
load ../../support/slurm_config

PAGES=/projects/default/clusters/lab

setup_file() {
    start_console
    VIEWER=$(add_user vera default viewer)
    RESEARCHER=$(add_user rhea default researcher)
    export VIEWER RESEARCHER
    add_user adam default admin >/dev/null
    submit_cluster lab "$(setting lifecycle_script '#!/bin/sh
echo "token hush-done"' | jq '.workers = 1')"
    local user
    for user in admin adam vera; do
        BROWSER_NAME=$user sign_in "$user"
    done
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

newest_operation() {
    sql 'select max(id) from operations'
}

answer_has() {
    api GET "$1"
    [[ $body == *"$2"* ]]
}

# Every secret in this file starts with "hush".
assert_kept_secret() {
    local token path id
    id=$(newest_operation)
    for token in "$VIEWER" "$RESEARCHER"; do
        for path in "/operations/$id" /alerts /clusters/lab/{operations,logs?limit=500,'logs?node=worker-1&log=slurmd'}; do
            TOKEN=$token api GET "$path"
            assert_code 200
            assert_lacks "$body" hush
        done
        TOKEN=$token api GET '/clusters/lab/logs?q=hush'
        assert_json .total 0
    done
    for path in details activity "activity/$id" logs logs/download 'logs/download?node=worker-1&log=slurmd'; do
        BROWSER_NAME=vera browse "$PAGES/$path"
        assert_code 200
        assert_lacks "$body" hush
    done
    pg_dump "$(console_setting database)" >"$CONSOLE/dump"
    refute grep hush "$CONSOLE/dump" "$CONSOLE"/*log "$DROVER_HOME"/logs/postgres*
}

@test "what a script has printed is for admins, in Activity and in Logs" {
    wait_for_status lab Running
    assert_kept_secret
    api GET '/clusters/lab/logs?q=HUSH-done&limit=2'
    assert_json '[.total, .items[].text]' '[3,"token hush-done","token hush-done"]'
    BROWSER_NAME=adam browse "$PAGES/activity"
    assert_contains "$body" 'token hush-done'
    TOKEN=$VIEWER api GET '/clusters/lab/logs?q=lifecycle'
    assert_contains "$(json '.items[0].text')" 'Run the lifecycle script, if there is one: done [output for admins]'
}

@test "and so is what it prints while it runs" {
    api PUT /clusters/lab/lifecycle-script "$(setting lifecycle_script '#!/bin/sh
echo "token hush-live"
until [ -e /shared/go ]; do sleep 0.2; done' | jq '.rerun_lifecycle_script = true')"
    assert_code 200
    start_change lab reconfigure
    wait_until 120 answer_has "/operations/$operation" 'token hush-live'
    assert_kept_secret
    on_node lab login touch /shared/go
    finish "$operation"
}

@test "a failure quotes a prolog to admins, and not to others, in alerts or in the database" {
    api POST /clusters/lab/alert-rules '{"rules": ["failed-operation"]}'
    configure_fails lab "$(setting worker_prolog $'#!/bin/sh\necho hush-trial\nexit 3')" 'rolled back' hush-trial
    api GET /clusters/lab/configuration/versions
    assert_contains "$(json '.items[0].note')" hush-trial
    wait_until 90 answer_has /alerts 'failed on worker-1'
    assert_kept_secret
    TOKEN=$VIEWER api GET "/operations/$operation"
    assert_contains "$(json .error)" 'failed on worker-1'
}

@test "a failure's banner is for admins, offers the editor, and each dismisses it for themselves" {
    local id
    id=$(newest_operation)
    BROWSER_NAME=vera browse "$PAGES/nodes"
    assert_lacks "$(page_text)" 'failed at step'
    BROWSER_NAME='admin' open_form "$PAGES/nodes"
    assert_contains "$(page_text)" 'failed at step'
    assert_contains "$body" "href=\"$PAGES/actions/configure?from=1\""
    BROWSER_NAME='admin' post_form "$PAGES/activity/$id/dismiss" "back=$PAGES/nodes"
    BROWSER_NAME='admin' follow_redirect
    assert_lacks "$(page_text)" 'failed at step'

    BROWSER_NAME=adam browse "$PAGES/nodes"
    assert_contains "$(page_text)" 'failed at step'
    TOKEN=$(drover token create --user adam) api POST "/operations/$id/dismiss"
    assert_code 204
    BROWSER_NAME=adam browse "$PAGES/nodes"
    assert_lacks "$(page_text)" 'failed at step'
    BROWSER_NAME=adam browse "$PAGES/activity/$id"
    assert_contains "$(page_text)" 'Correct the Configuration'
}

@test "what slurmd logs of a prolog that fails later is for admins too" {
    configure lab "$(setting worker_prolog '#!/bin/sh
[ -e /shared/break ] || exit 0
echo hush-first; echo "[$(/bin/date -Is)] hush-second"; exit 3')"
    on_login lab 'touch /shared/break; sbatch --chdir=/ --output=/dev/null --wrap true'
    wait_until 90 answer_has '/clusters/lab/logs?node=worker-1&log=slurmd' hush-second
    assert_kept_secret
    assert_answers_match_openapi
}
