#!/usr/bin/env bats
# People, roles, passwords, tokens and the audit log.

load ../../support/all

LAB=/api/v1/projects/lab

setup_file() {
    DROVER_SIGN_IN_ATTEMPTS=3 start_console
    api POST /api/v1/projects '{"name": "lab"}'
    assert_code 201
    LAB_ADMIN=$(add_user admin1 lab admin)
    export LAB_ADMIN
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# expect STATUS METHOD PATH [JSON]
expect() {
    api "${@:2}"
    assert_code "$1"
}

@test "a link works once, and disabling ends sessions and tokens for good" {
    BROWSER_NAME=leaver
    expect 201 POST /api/v1/people '{"name": " Leaver1 "}'
    link=$(json .link)
    accept_link "$link"
    browse "${link#"$URL"}"
    assert_code 404
    own=$(drover token create --user leaver1)
    expect 200 PATCH /api/v1/people/leaver1 '{"disabled": true}'
    expect 409 POST /api/v1/people/leaver1/link
    expect 200 PATCH /api/v1/people/leaver1 '{"disabled": false}'
    TOKEN=$own expect 401 GET /api/v1/account
    browse /account
    assert_code 303
    sign_in leaver1
}

@test "the last active operator stays" {
    expect 201 POST /api/v1/people '{"name": "operator2", "operator": true}'
    expect 200 PATCH /api/v1/people/operator2 '{"disabled": true}'
    expect 409 PATCH /api/v1/people/admin '{"disabled": true}'
    expect 409 PATCH /api/v1/people/admin '{"operator": false}'
    expect 200 GET /api/v1/people?q=OPERATOR
    assert_json '[.items[].state]' '["disabled"]'
}

@test "an admin gets no link to an account that the project did not make, or that is in use" {
    expect 201 POST /api/v1/people '{"name": "awaited1"}'
    TOKEN=$LAB_ADMIN
    for name in admin awaited1; do
        expect 422 POST $LAB/people "{\"name\": \"$name\", \"role\": \"viewer\", \"invite\": true}"
        expect 201 POST $LAB/people "{\"name\": \"$name\", \"role\": \"viewer\"}"
        assert_json .link null
        expect 403 POST "$LAB/people/$name/link"
    done
    expect 201 POST $LAB/people '{"name": "researcher1", "role": "researcher", "invite": true}'
    expect 201 POST $LAB/people/researcher1/link
    accept_link "$(json .link)"
    expect 403 POST $LAB/people/researcher1/link
}

@test "an account gains no rights elsewhere while an admin holds its link" {
    TOKEN=$LAB_ADMIN expect 201 POST $LAB/people '{"name": "newcomer1", "role": "viewer", "invite": true}'
    held=$(json .link)
    expect 422 POST /people '{"name": "newcomer1", "role": "admin"}'
    expect 409 PATCH /api/v1/people/newcomer1 '{"operator": true}'
    expect 201 POST /api/v1/people/newcomer1/link
    expect 201 POST /people '{"name": "newcomer1", "role": "admin"}'
    TOKEN=$LAB_ADMIN expect 403 POST $LAB/people/newcomer1/link
    browse "${held#"$URL"}"
    assert_code 404
}

@test "a role's change or removal holds at once, and no project makes an operator" {
    own=$(add_user viewer1 lab viewer)
    TOKEN=$LAB_ADMIN
    expect 422 PATCH $LAB/people/viewer1 '{"role": "operator"}'
    expect 200 PATCH $LAB/people/viewer1 '{"role": "admin"}'
    TOKEN=$own expect 200 GET $LAB/audit-log
    expect 204 DELETE $LAB/people/viewer1
    TOKEN=$own expect 404 GET $LAB/people
}

@test "changing a password needs the old one, ends other sessions, and limits guesses" {
    TOKEN=$(add_user changer1)
    BROWSER_NAME=there sign_in changer1
    BROWSER_NAME=here
    sign_in changer1
    expect 200 POST '/api/v1/account/password?dry_run=true' "{\"old_password\": \"$PASSWORD\", \"password\": \"never the password\"}"
    submit_form /account/password "old_password=$PASSWORD" 'password=another long one' 'confirmation=another long one'
    follow_redirect
    assert_code 200
    BROWSER_NAME=there browse /account
    assert_code 303
    for status in 422 422 422 429; do
        expect $status POST /api/v1/account/password "{\"old_password\": \"$PASSWORD\", \"password\": \"a third long one\"}"
    done
}

@test "a reset of the password ends the tokens, and a change ends all but the one that asks" {
    TOKEN=$(add_user reset1)
    BROWSER_NAME=reset
    sign_in reset1
    expect 200 GET /api/v1/account
    set_password reset1
    expect 401 GET /api/v1/account

    TOKEN=$(drover token create --user reset1) other=$(drover token create --user reset1)
    expect 204 POST /api/v1/account/password "{\"old_password\": \"$PASSWORD\", \"password\": \"$PASSWORD\", \"end_tokens\": false}"
    TOKEN=$other expect 200 GET /api/v1/account
    expect 204 POST /api/v1/account/password "{\"old_password\": \"$PASSWORD\", \"password\": \"$PASSWORD\"}"
    TOKEN=$other expect 401 GET /api/v1/account
    expect 422 POST /api/v1/account/password "{\"old_password\": \"wrong\", \"password\": \"$(printf '%0201d' 0)\"}"
    assert_json '[.errors[].message]' '["This is not your present password","Use 10 to 200 characters"]'

    sign_in reset1
    open_form /account/password
    assert_contains "$(tr '\n' ' ' <<<"$body" | grep -oE '<input [^>]*name="end_tokens"[^>]*>')" checked
    post_form /account/password "old_password=$PASSWORD" "password=$PASSWORD" "confirmation=$PASSWORD" end_tokens=yes
    expect 401 GET /api/v1/account
}

@test "a project's last admin stays, until another has taken over" {
    TOKEN=$(add_user sole1 solo admin)
    SOLO=/api/v1/projects/solo/people
    expect 409 PATCH $SOLO/sole1 '{"role": "viewer"}'
    expect 201 POST $SOLO '{"name": "heir1", "role": "admin", "invite": true}'
    link=$(json .link)
    expect 409 DELETE $SOLO/sole1
    BROWSER_NAME=sole
    sign_in sole1
    browse /projects/solo/settings/people/sole1/role
    assert_contains "$(page_text)" 'This is the last admin of solo'
    BROWSER_NAME=heir accept_link "$link"
    submit_form /projects/solo/settings/people/sole1/role role=viewer
    assert_code 303
}

@test "a removed invitation can be made again, and the links of an admin who leaves end" {
    own=$(add_user inviter1 lab admin)
    TOKEN=$own
    expect 201 POST $LAB/people '{"name": "twice1", "role": "viewer", "invite": true}'
    expect 204 DELETE $LAB/people/twice1
    expect 201 POST $LAB/people '{"name": "twice1", "role": "admin", "invite": true}'
    link=$(json .link)
    TOKEN=$LAB_ADMIN
    expect 200 GET $LAB/ways-in
    assert_json '[.items[] | select(.user == "inviter1").id]' '["link/twice1"]'
    expect 422 DELETE "$LAB/people/inviter1?keep=link/twice"
    expect 204 DELETE "$LAB/people/inviter1?keep=link/twice1"
    browse "${link#"$URL"}"
    assert_code 200
    expect 204 POST $LAB/people/inviter1/end-access
    browse "${link#"$URL"}"
    assert_code 404
}

@test "two people each name a key laptop" {
    add_key laptop
    make_key second
    key=$(jq -n --rawfile public_key "$CONSOLE/second.key.pub" '{name: "laptop", $public_key}')
    expect 422 POST /ssh-keys "$key"
    TOKEN=$(add_user second1 default researcher) expect 201 POST /ssh-keys "$key"
    expect 200 GET /ssh-keys
    assert_json '[.items[] | [.name, .reference]]' '[["laptop","admin/laptop"],["laptop","second1/laptop"]]'
}

@test "a token is shown once, records its use, and ends by expiry or revocation" {
    TOKEN=$LAB_ADMIN
    expect 422 POST /api/v1/account/tokens '{"name": "ci", "days": 0}'
    expect 201 POST /api/v1/account/tokens '{"name": "ci", "days": 1}'
    made=$(json .token) id=$(json .id)
    TOKEN=$made expect 200 GET /api/v1/account/tokens
    assert_lacks "$body" "$made"
    assert_json '.items[0] | [.name, .last_used_at != null]' '["ci",true]'
    sql "update api_tokens set expires_at = now() - interval '1 second' where id = $id"
    TOKEN=$made expect 401 GET /api/v1/account
    expect 201 POST /api/v1/account/tokens '{"name": "laptop"}'
    made=$(json .token)
    expect 204 DELETE "/api/v1/account/tokens/$(json .id)"
    TOKEN=$made expect 401 GET /api/v1/account
}

@test "the audit log is searched, filtered and paged" {
    expect 201 POST $LAB/security-groups '{"name": "audited"}'
    expect 201 POST $LAB/security-groups/audited/rules '{"protocol": "UDP", "ports": 53, "source": "192.0.2.1"}'
    expect 200 GET "$LAB/audit-log?action=security_group&actor=admin&limit=1&until=$(date -u +%F)"
    assert_json '[.total, .items[0].detail]' '[2,"udp 53 from 192.0.2.1/32"]'
    expect 200 GET "$(json .next)"
    assert_json '.items[0].action' security_group.create
    expect 200 GET '/api/v1/audit-log?q=UDP+53'
    assert_json '[.items[].project]' '["lab"]'
    for query in q=%25 from=2999-01-01 actor=nobody; do
        expect 200 GET "/api/v1/audit-log?$query"
        assert_json .total 0
    done
    expect 422 GET '/api/v1/audit-log?from=2026-02-31'
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
