#!/usr/bin/env bats
# A project's registries, without a cluster. tests/slow/registries.bats pulls from real ones. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and NVIDIA's user name
load ../../support/all
load ../../support/registry

PAGE=/projects/default/registries

setup_file() {
    start_console
    make_registry_certificate "$CONSOLE"
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# add ADDRESS [JSON]
add() {
    api POST /registries "$(jq -nc --arg address "$1" --argjson more "${2:-null}" '{$address, username: "robot", password: "hunter2"} + $more')"
}

# assert_fault FIELD MESSAGE
assert_fault() {
    assert_code 422
    assert_contains "$(json --arg field "$1" '.errors[] | select(.field == $field).message')" "$2"
    assert_lacks "$body" hunter2
}

stored_password() {
    sql "select sealed_password from registries where address = '$1'"
}

@test "an address is stored in one form, however it was pasted" {
    local pair
    for pair in ' HTTPS://Nvcr.io/ =nvcr.io' https://index.docker.io/v1/=docker.io docker://ghcr.io#team=ghcr.io/team \
        quay.io:443/a_b/c/=quay.io/a_b/c login:5000=login:5000; do
        add "${pair%=*}"
        assert_code 201
        assert_json .address "${pair#*=}"
    done
    add registry-1.docker.io
    assert_fault address 'already an entry for docker.io'
}

@test "bad input is refused with its cause, and never quoted" {
    local pair
    for pair in 'robot:hunter2@a.example=Leave credentials' 'myteam=Docker Hub' 'a.example/image:1=Leave the tag out' \
        'a.example:70000=port must be' 'http://a.example=needs Plain HTTP' 'a.example/../b=Each part' 'a.example"]=Use a host name'; do
        add "${pair%=*}"
        assert_fault address "${pair#*=}"
    done
    add a.example '{"username": null}'
    assert_fault username 'needs a user name'
    add a.example '{"username": "robot:hunter2"}'
    assert_fault username colon
    add a.example '{"password": ""}'
    assert_fault password 'needs a password'
    add a.example '{"password": "hunter2\nmore"}'
    assert_fault password 'line break'
    add a.example "$(jq -nc '{password: ("hunter2" * 2400)}')"
    assert_fault password 16
    add a.example '{"username": null, "password": ""}'
    assert_fault username 'public registry needs no entry'
    add docker.io/team '{"plain_http": true}'
    assert_fault plain_http 'only over HTTPS'
    assert_equal "$(sql 'select count(*) from registries')" 5
}

@test "a certificate is taken out of what was pasted, and a key or a part of one is refused" {
    add own.example "$(sed 's/^/    /; s/$/\r/; 1i ca.crt: |' "$CONSOLE/ca.crt" | jq -Rsc '{ca_certificate: .}')"
    assert_code 201
    assert_json .ca_certificate "$(<"$CONSOLE/ca.crt")"
    add a.example "$(cat "$CONSOLE"/ca.{crt,key} | jq -Rsc '{ca_certificate: .}')"
    assert_fault ca_certificate 'private key'
    add a.example "$({ cat "$CONSOLE/ca.crt" && head -n 4 "$CONSOLE/tls.crt"; } | jq -Rsc '{ca_certificate: .}')"
    assert_fault ca_certificate 'no whole certificate'
}

@test "a change keeps the password unless it gives one, and cannot point it at another host" {
    local path before
    add change.example
    path=/registries/$(json .id) before=$(stored_password change.example)
    api PATCH "$path" '{"address": "other.example"}'
    assert_code 422
    api PATCH "$path" '{"username": "$oauthtoken"}'
    assert_json '[.username, .has_credentials]' '["$oauthtoken",true]'
    assert_equal "$(stored_password change.example)" "$before"
    api PATCH "$path" '{"password": "hunter2b"}'
    refute test "$(stored_password change.example)" = "$before"
    api PATCH "$path" '{"username": null, "plain_http": true}'
    assert_json .has_credentials false
    assert_equal "$(stored_password change.example)" ''
    api DELETE "$path"
    assert_code 204
    api GET "$path"
    assert_code 404
}

@test "no page, answer, log or table shows a password, and only admins see user names" {
    sign_in
    submit_form $PAGE/new address=robot:hunter2@a.example username=robot:hunter2 password=hunter2
    assert_code 422
    assert_lacks "$body" hunter2
    submit_form $PAGE/new address=form.example username=robot password=hunter2
    follow_redirect
    assert_contains "$(page_text)" 'form.example robot with a stored password'
    browse "$PAGE/$(sql 'select max(id) from registries')/edit"
    assert_contains "$(page_text)" 'keep the stored one'
    assert_lacks "$body" hunter2
    api GET /audit-log
    assert_contains "$body" registry.add
    TOKEN=$(add_user onlooker default viewer) api GET /registries
    assert_json '[.items[].username] | unique' '[null]'
    pg_dump --data-only "$(console_setting database)" >"$CONSOLE/dump"
    refute grep -r hunter2 "$CONSOLE"/{dump,log,api-answers.*} "$DROVER_HOME/logs"
    assert_contains "$(python3 "$checkout/tests/support/opened-by.py" "$DROVER_HOME/secret.key" <"$CONSOLE/dump")" registries.sealed_password
}

@test "a project has at most 50" {
    sql "insert into registries (project_id, address, plain_http, changed_at)
         select min(project_id), 'r.example/' || generate_series(count(*) + 1, 50), true, now() from registries"
    add a.example
    assert_code 409
    assert_contains "$body" 'at most 50'
    assert_answers_match_openapi
}
