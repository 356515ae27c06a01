#!/usr/bin/env bats
# Signing in, CSRF, roles and projects. route_matrix.bats tries every route as each role.

load ../../support/all

setup_file() {
    DROVER_SIGN_IN_ATTEMPTS=3 start_console
    VIEWER=$(add_user viewer1 default viewer)
    RESEARCHER=$(add_user researcher1 default researcher)
    OUTSIDER=$(add_user outsider1 elsewhere admin)
    submit_cluster guarded '{"workers": 1, "plan": "local-cpu"}'
    export VIEWER RESEARCHER OUTSIDER OPERATION=$operation
    sign_in
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# The path of each form, aimed at the things made above. The route table is the source, so a new form is tested from
# its first day.
form_paths() {
    drover routes | awk '$1 == "POST" && $2 !~ "^/api/" { print $2 }' |
        sed "s/{project}/default/; s/{cluster}/guarded/; s/{[^}]*}/1/g"
}

open_own_form() {
    open_form "/projects/${1:-default}/clusters"
}

@test "signed out, a page leads to the sign-in" {
    BROWSER_NAME=nobody browse /projects/default/clusters
    assert_code 303
    assert_contains "$(header location)" /sign-in
}

@test "a session's cookie does not open the API, nor a token the console" {
    browse /api/v1/projects/default/clusters
    assert_code 401
    request /projects/default/clusters --header "Authorization: Bearer $TOKEN"
    assert_code 303
}

@test "a viewer reads, and is not offered the create form" {
    BROWSER_NAME=viewer TOKEN=$VIEWER
    sign_in viewer1
    api GET /clusters/guarded
    assert_code 200
    open_own_form
    assert_contains "$body" guarded
    assert_lacks "$body" /create-cluster
}

@test "a researcher manages their own keys, and nobody else's" {
    TOKEN=$RESEARCHER
    add_key own
    api DELETE "/ssh-keys/$(json .id)"
    assert_code 204
    api DELETE "/ssh-keys/$(sql "select id from ssh_keys where name = 'laptop'")"
    assert_code 403
}

@test "another project's things do not exist, even by their id" {
    BROWSER_NAME=outsider TOKEN=$OUTSIDER
    sign_in outsider1
    open_own_form elsewhere
    assert_lacks "$body" guarded
    for path in clusters/guarded "operations/$OPERATION"; do
        api GET "/api/v1/projects/elsewhere/$path"
        assert_code 404
    done
    api POST /api/v1/projects/elsewhere/clusters "$(cluster_json borrowed)"
    assert_json '[.errors[].field] | contains(["ssh_keys", "volumes[0].name"])' true
}

@test "no form is taken without its session's CSRF token" {
    BROWSER_NAME=other open_form /sign-in
    while read -r path; do
        post_form "$path"
        assert_equal "$path $code" "$path 403"
        browse "$path" --data name=x
        assert_equal "$path $code" "$path 403"
    done < <(form_paths)
    assert_equal "$(sql 'select count(*) from operations')" 1
}

@test "the session's cookie is hidden from scripts and other sites, and ends at sign-out" {
    BROWSER_NAME=leaving
    sign_in
    assert_contains "$(header set-cookie)" HttpOnly
    assert_contains "$(header set-cookie)" SameSite=
    cp "$CONSOLE/leaving.cookies" "$CONSOLE/copy.cookies"
    open_own_form
    post_form /sign-out
    assert_code 303
    BROWSER_NAME=copy browse /projects/default/clusters
    assert_code 303
}

@test "signing in leads back to the page that was wanted, and never to another site" {
    for next in /projects/default/ssh-keys //other.invalid/ https://other.invalid/ '/\other.invalid'; do
        rm -f "$CONSOLE/returning.cookies"
        BROWSER_NAME=returning submit_form /sign-in name=admin "password=$PASSWORD" "next=$next"
        assert_code 303
        assert_lacks "$(header location)" other.invalid
        [[ $next == *invalid* ]] || assert_equal "$(header location)" "$next"
    done
}

@test "the database and the logs hold no password and no token" {
    pg_dump "$(console_setting database)" >"$BATS_TEST_TMPDIR/dump"
    grep -qF '$argon2id$' "$BATS_TEST_TMPDIR/dump"
    for secret in "$PASSWORD" "$TOKEN" $(awk '$6 ~ /session/ { print $7 }' "$CONSOLE/first.cookies"); do
        refute grep -rF -- "$secret" "$BATS_TEST_TMPDIR/dump" "$CONSOLE/log" "$DROVER_HOME/logs"
    done
}

@test "a wrong name and a wrong password get the same answer" {
    BROWSER_NAME=guessing
    submit_form /sign-in name=admin password=not-the-password
    first="$code $(page_text)"
    submit_form /sign-in name=absent password=not-the-password
    assert_equal "$code $(page_text)" "$first"
    assert_code 422
}

@test "after too many failed sign-ins the right password is refused too, for that name alone" {
    BROWSER_NAME=locked
    add_user forgetful1 default viewer
    set_password forgetful1
    rm "$CONSOLE/locked.cookies"
    for _ in 1 2 3; do
        submit_form /sign-in name=forgetful1 password=not-the-password
        assert_code 422
    done
    submit_form /sign-in name=forgetful1 "password=$PASSWORD"
    assert_code 429
    sign_in admin
}

@test "a disabled user's session and token stop working at once" {
    BROWSER_NAME=disabled TOKEN=$(add_user leaver1 default admin)
    sign_in leaver1
    sql "update users set disabled_at = now() where name = 'leaver1'"
    api GET /clusters
    assert_code 401
    browse /projects/default/clusters
    assert_code 303
}

@test "the audit log says who made the cluster, from where and in which request" {
    IFS='|' read -r actor address request_id < <(sql "select actor, address, request_id from audit_log
        where subject = 'guarded' order by id limit 1")
    assert_equal "$actor $address" 'admin 127.0.0.1'
    assert_contains "$(grep -F "${request_id:?}" "$CONSOLE/log")" 'POST /api/v1/projects/default/clusters'
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
