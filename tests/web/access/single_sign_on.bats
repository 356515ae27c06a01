#!/usr/bin/env bats
# Signing in through a real OpenID Connect provider. tests/unit/oidc has the tokens that no sound provider makes.

load ../../support/all
load ../../support/provider

MAPPINGS=/api/v1/single-sign-on/mappings

# map GROUP ROLE [PROJECT]
map() {
    api POST $MAPPINGS "$(jq -n --arg group "$1" --arg role "$2" --arg project "${3:-}" '$ARGS.named')"
}

unmap() {
    api DELETE "$MAPPINGS/$(sql "select id from group_mappings where group_name = '$1'")"
    assert_code 204
}

# assert_role USER "ROLE GROUP_ROLE"
assert_role() {
    api GET /people
    assert_json "[.items[] | select(.name == \"$1\") | \"\(.role) \(.group_role)\"][0]" "$2"
}

audited() {
    sql "select string_agg(concat_ws(' ', action, detail), '; ' order by id) from audit_log where subject = '$1'"
}

# assert_refused STATUS TEXT
assert_refused() {
    assert_code "$1"
    assert_contains "$(page_text)" "$2"
    assert_lacks "$headers" drover_session
}

setup_file() {
    make_provider
    start_console
    provider_client POST "$DROVER_OIDC_CLIENT_SECRET"
    map /lab/research researcher default
    map leads admin default
    map platform operator
}

teardown_file() {
    remove_provider
    remove_console
}

teardown() {
    show_console_log
    tail -n 10 "$PROVIDER/log"
}

@test "a group's member gets an account and its role, and lands on the page that they asked for" {
    provider_user first First.Person@example.org /lab/research unmapped
    browse '/sign-in?next=/projects/default/volumes'
    assert_contains "$(page_text)" 'Sign in with Example Lab'
    assert_contains "$body" 'href="/sign-in/sso?next=%2Fprojects%2Fdefault%2Fvolumes"'
    sso_sign_in first '?next=/projects/default/volumes'
    assert_equal "$(header location)" /projects/default/volumes
    BROWSER_NAME=first follow_redirect
    assert_code 200
    assert_role first-person 'researcher researcher'
    assert_contains "$(audited first-person)" "at $DROVER_OIDC_ISSUER; project.group_role none to researcher; user.sign_in"

    sso_sign_in first '?next=//example.org/'
    assert_equal "$(header location)" /
}

@test "roles follow the groups at each sign-in, and one given by hand stays" {
    provider_user first renamed leads /lab/research
    sso_sign_in first
    assert_role first-person 'admin admin'
    api PATCH /people/first-person '{"role": "viewer"}'
    assert_code 422
    api DELETE /people/first-person
    assert_code 409

    provider_user first renamed /lab/research
    sso_sign_in first
    api PATCH /people/first-person '{"role": "admin"}'
    assert_role first-person 'admin researcher'
    provider_user first renamed unmapped
    sso_sign_in first
    assert_code 303
    assert_role first-person 'admin null'

    provider_user first renamed /lab/research
    sso_sign_in first
    api DELETE /people/first-person
    assert_role first-person 'researcher researcher'
    provider_user first renamed unmapped
    sso_sign_in first
    assert_refused 403 'none of your groups has a role'
    assert_role first-person null
}

@test "a stranger gets no account, and a chosen name leads to nobody else's" {
    provider_user second admin visitors
    sso_sign_in second
    assert_refused 403 'none of your groups has a role'
    assert_contains "$(audited admin)" 'with 1 group: visitors'
    assert_equal "$(sql 'select count(*) from users')" 2

    map '*' viewer default
    provider_user second admin # without groups in the token, Drover asks the userinfo endpoint too
    sso_sign_in second
    assert_role admin-2 'viewer viewer'
    BROWSER_NAME=second browse /people
    assert_code 403
    api POST /api/v1/people/admin-2/link
    assert_code 409
    unmap '*'
    BROWSER_NAME=second browse /projects/default/clusters
    assert_code 404
}

@test "a group makes operators, who never count as the last one" {
    provider_user second admin platform
    sso_sign_in second
    BROWSER_NAME=second browse /people
    assert_contains "$(page_text)" 'admin-2 operator by group Active Single sign-on'
    api PATCH /api/v1/people/admin-2 '{"operator": false}'
    assert_code 409
    api PATCH /api/v1/people/admin '{"disabled": true}'
    assert_code 409

    api PATCH /api/v1/people/admin-2 '{"operator": true}'
    unmap platform
    api GET /api/v1/people/admin-2
    assert_json '[.operator, .operator_by_group, .single_sign_on]' '[true,false,true]'
    map platform operator
    api PATCH /api/v1/people/admin-2 '{"operator": false}'
    assert_json '[.operator, .operator_by_group]' '[true,true]'
    provider_user second admin leads
    sso_sign_in second
    BROWSER_NAME=second browse /people
    assert_code 403
}

@test "whoever loses their groups loses their tokens and root keys, but a cluster's last key waits for an admin" {
    provider_user third third leads
    sso_sign_in third
    own=$(drover token create --user third)
    TOKEN=$own add_key third
    add_key laptop
    sql "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
            select 1, name, 'failed', (select min(id) from plans), (select min(id) from images), 1, 1, now()
            from unnest('{both,sole}'::text[]) name;
         insert into cluster_ssh_keys (cluster_id, key_id, name)
            select c.id, k.id, k.name from clusters c, ssh_keys k where c.name = 'both' or k.name = 'third'"
    provider_user third third unmapped
    sso_sign_in third
    assert_refused 403 'none of your groups has a role'
    assert_equal "$(sql 'select name from cluster_ssh_keys order by cluster_id' | xargs)" 'laptop third'
    TOKEN=$own api GET /api/v1/account
    assert_code 401
    api GET /ways-in
    assert_json '[.items[] | select(.outlives_role).description]' '["The key third for root on sole"]'
    api POST /people/third/end-access
    assert_code 409
    api POST /people/third/end-access '{"last_root_key": "remove"}'
    assert_code 204
}

@test "a disabled person stays out" {
    api PATCH /api/v1/people/admin-2 '{"disabled": true}'
    sso_sign_in second
    assert_refused 403 'is disabled'
    assert_contains "$(audited admin-2)" 'user.sign_in_refused Disabled'
    api PATCH /api/v1/people/admin-2 '{"disabled": false}'
}

@test "an answer counts once, in the browser and for the sign-in that asked for it" {
    local earlier
    visit_provider second
    BROWSER_NAME=other browse "$answer"
    assert_refused 403 'Start again'

    earlier=$(grep -oE 'code=[^&]*' <<<"$answer")
    visit_provider second
    BROWSER_NAME=second browse "/sign-in/sso/callback?$earlier&$(grep -oE '\bstate=[^&]*' <<<"$answer")"
    assert_refused 503 'Asked for the tokens, it answered HTTP 40'

    sso_sign_in second
    assert_code 303
    assert_contains "$(grep drover_sso <<<"$headers")" Max-Age=0
    BROWSER_NAME=second browse "$answer"
    assert_lacks "$headers" drover_session

    visit_provider second
    BROWSER_NAME=second browse "/sign-in/sso/callback?error=access_denied&$(grep -oE '\bstate=[^&]*' <<<"$answer")"
    assert_refused 403 'Example Lab does not let you use Drover'
}

@test "a new key of another kind works at once" {
    provider_rotate_key ES256
    assert_equal "$(provider_call nobody GET /oidc/jwks | jq -c '[.keys[].kty]')" '["EC"]'
    sso_sign_in second
    assert_code 303
}

@test "mappings are checked, and the screen adds and removes them" {
    local fault
    for fault in 'group| |viewer|default' 'group|*|operator|' 'group|leads|viewer|default' 'role|a|owner|default' \
        'project|a|viewer|' 'project|a|viewer|nowhere' 'project|a|operator|default'; do
        IFS='|' read -ra fault <<<"$fault"
        map "${fault[@]:1}"
        assert_json '.errors[0].field' "${fault[0]}"
    done
    sign_in
    submit_form /single-sign-on/mappings/new $'group= <b>Équipe</b>\u00a0' role=viewer project=default
    follow_redirect
    assert_contains "$(page_text)" '<b>Équipe</b> viewer default 0'
    assert_contains "$(page_text)" "leads admin default 1"
    assert_lacks "$body" "$DROVER_OIDC_CLIENT_SECRET"
    api GET $MAPPINGS
    submit_form "/single-sign-on/mappings/$(json '[.items[].id] | max')/remove"
    assert_equal "$(audited '<b>Équipe</b>')" 'group_mapping.add viewer of default; group_mapping.remove viewer of default'
    api GET /api/v1/single-sign-on
    assert_json .redirect_uri "$URL/sign-in/sso/callback"
    assert_answers_match_openapi
}

@test "a provider that refuses the client or is down is named as the cause, and passwords still work" {
    provider_client PUT another-secret
    sso_sign_in second
    assert_refused 503 'check the settings oidc_client_id and oidc_client_secret'

    stop_provider
    BROWSER_NAME=other browse /sign-in/sso
    assert_refused 503 'It could not be asked for its description: it accepts no connection'
    sign_in
    assert_contains "$(<"$CONSOLE/log")" 'single sign-on: Asked for the tokens'
    refute grep -rqF "$DROVER_OIDC_CLIENT_SECRET" "$CONSOLE/log" "$DROVER_HOME/logs"
}
