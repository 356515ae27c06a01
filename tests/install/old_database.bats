#!/usr/bin/env bats
# Every later version must open support/well-used.tar, a backup that support/make-well-used made. When this file fails,
# mend the migration: do not make the backup again.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/backup

FIXTURE=$checkout/tests/support/well-used.tar

# Into a database that has had its first start, as its owner who is no superuser: the way of a packaged installation.
setup_file() {
    export WHOLE_PROGRAM=$DROVER_PROGRAM DROVER_PROGRAM=$checkout/tests/support/web-only
    CONSOLE=$("$checkout/tests/support/console" new)
    export CONSOLE DROVER_HOME=$CONSOLE/home
    resume_console
    sql 'create role owner login; create database old owner owner'
    say "database = $(console_setting database) user=owner dbname=old password='it\\'s unused'" >>"$DROVER_HOME/drover.conf"
    drover migrate
    # This host's clock may be behind that of the one that made it.
    repacked "$FIXTURE" '.taken_at = ([.taken_at, (now | todate)] | min)' | drover restore - >"$CONSOLE/restored"
    stop_console
    resume_console
    TOKEN=$(drover token create --user admin)
    export TOKEN
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

# The address of each GET route that needs no more than a project and a cluster, for every cluster.
readable_addresses() {
    local cluster
    drover routes | sed -n 's/{project}/default/; s/^GET \([^ ]*\) .*/\1/p' >"$CONSOLE/routes"
    for cluster in training broken retired; do
        sed "s/{cluster}/$cluster/" "$CONSOLE/routes"
    done | grep -v '[{*]' | sort -u | sed "s|^|$URL|"
}

@test "it is migrated, and the key that was there is kept" {
    assert_equal "$(sql 'select name from migrations order by 1')" "$(LC_ALL=C ls "$checkout/sql")"
    assert_contains "$(<"$CONSOLE/restored")" "$(echo "$DROVER_HOME"/secret.key.replaced-*)"
}

@test "what was stored reads as it did" {
    api GET '/clusters?sort=name'
    assert_json '[.items[] | "\(.name) \(.status)"] | join(", ")' 'broken Failed, committed Running, retired Terminated, training Running'
    api GET '/clusters/training/jobs?view=history'
    assert_json '[.items[] | select(.user == "member1") | "\(.name) \(.state)"] | sort | join(", ")' 'crashes FAILED, trains COMPLETED'
    api GET /clusters/training/members
    assert_json '[.items[] | "\(.login) \(.uid)"] | join(", ")' 'member1 20001'
    api GET /alerts
    assert_contains "$body" 'XID 79'
    api GET /api/v1/machines
    assert_json '.items[0].name' rack1
    api GET /billing/ledger
    assert_contains "$body" 'First quarter'
    api GET /clusters/broken/clone
    assert_contains "$body" 'sealed in the database'
    api GET /volumes/shared
    assert_json '[.access.writers, .access.group_folders]' '["unchosen",false]'
    assert_answers_match_openapi
}

@test "it gets the versions that were shipped since, and their default" {
    api GET /images
    assert_equal "$(jq -r '.image_families[].versions[].name' "$checkout/conf/catalog.json" |
        grep -vxFf <(json '.items[].name'))" ''
    assert_json '.items[0].name' v3-slurm24.11-debian13
    assert_json '.items[] | select(.name == "v3-slurm26.05-debian14") | [.latest, .opt_in]' '[true,true]'
    assert_json '[.items[] | select(.gpu and (.name | startswith("v1-slurm"))) | .opt_in]' '[true,true,true]'
}

@test "the old password signs in, and every page and API call answers" {
    submit_form /sign-in name=admin "password=$PASSWORD"
    assert_code 303
    readable_addresses | sed 's|.*|url = &\noutput = /dev/null|' >"$CONSOLE/requests"
    run curl --no-progress-meter --noproxy '*' --parallel --parallel-max 2 --cookie "$CONSOLE/first.cookies" \
        --header "Authorization: Bearer $TOKEN" --write-out '%{http_code} %{url}\n' --config "$CONSOLE/requests"
    assert_equal "$(grep -vE '^(200|303|404|409|422) ' <<<"$output")" ''
    for tab in details overview nodes jobs monitoring alerts logs volumes network users; do
        assert_contains "$output" "200 $URL/projects/default/clusters/training/$tab"
    done
}

@test "no command serves a database that a newer version has migrated" {
    sql "insert into migrations (name) values ('999_future.sql')"
    run drover migrate
    assert_equal "$status" 1
    assert_contains "$output" 'from a newer Drover'
    DROVER_FASTCGI=$CONSOLE/second.sock run timeout 60 "$DROVER_PROGRAM" serve
    assert_equal "$status" 1
    assert_contains "$output" 'from a newer Drover'
}

@test "old audit entries have the outcome of their operation" {
    api GET '/audit-log?action=cluster.create'
    assert_json '[.items[] | select(.subject == "broken" or .subject == "training") | "\(.subject) \(.outcome)"] | sort | join(", ")' \
        'broken failed, training succeeded'
}
