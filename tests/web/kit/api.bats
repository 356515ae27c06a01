#!/usr/bin/env bats
# What every API call has in common: refusals, lists, dry runs, repeated submits and its description.

load ../../support/all

setup_file() {
    start_console
    add_key laptop
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

small_cluster() {
    cluster_json "$1" '{"workers": 1, "plan": "local-cpu"}'
}

row_counts() {
    sql 'select (select count(*) from clusters), (select count(*) from operations), (select count(*) from nodes),
                (select count(*) from ssh_keys), (select count(*) from audit_log), (select count(*) from submissions)'
}

# assert_fault JSON FIELD MESSAGE: a cluster with these changes is refused.
assert_fault() {
    api POST /clusters "$(cluster_json refused "$1")"
    assert_code 422
    assert_contains "$(header content-type)" application/problem+json
    assert_contains "$(json --arg field "$2" '.errors[] | select(.field == $field) | "fault: " + .message')" "fault: $3"
}

@test "the OpenAPI file and the manual's table of actions are what make docs writes" {
    cp -r "$checkout/docs" "$BATS_TEST_TMPDIR/docs"
    "$checkout/conf/dev/write-docs" "$BATS_TEST_TMPDIR/docs"
    diff -r "$checkout/docs" "$BATS_TEST_TMPDIR/docs" || fail 'run make docs'
}

@test "the OpenAPI file is valid, and has exactly the API routes of the route table" {
    node "$checkout/tests/support/openapi.js" routes >"$BATS_TEST_TMPDIR/described"
    diff <(drover routes | awk '$2 ~ /^\/api\// { print $1, $2 }' | sed 's/{[^}]*}/{}/g' | sort) \
        <(sed 's/{[^}]*}/{}/g' "$BATS_TEST_TMPDIR/described" | sort)
}

@test "a key is taken as it was pasted, and has ssh-keygen's fingerprint" {
    make_key pasted
    api POST /ssh-keys "$(jq -n --arg key "$(<"$CONSOLE/pasted.key.pub")" \
        '{name: "pasted", public_key: "\r\n  \($key) on my desk\r\n\r\n"}')"
    assert_code 201
    assert_json .fingerprint "$(ssh-keygen -l -f "$CONSOLE/pasted.key.pub" | cut -d ' ' -f 2)"
}

@test "a private key is refused by name, and is neither echoed, logged nor stored" {
    secret=$(sed -n 4p "$CONSOLE/laptop.key")
    api POST /ssh-keys "$(jq -n --rawfile public_key "$CONSOLE/laptop.key" '{name: "oops", $public_key}')"
    assert_code 422
    assert_contains "$body" 'private key'
    assert_lacks "$body" "$secret"
    refute grep -rF -- "$secret" "$CONSOLE/log" "$DROVER_HOME/logs" "$DROVER_HOME/postgres"
}

@test "each fault in a cluster's request is named under its field, and nothing is made" {
    before=$(row_counts)
    assert_fault '{"name": ""}' name 'Cluster name is required'
    assert_fault '{"name": "Upper_Case"}' name 'Invalid name format'
    assert_fault '{"plan": ""}' plan 'Please select a plan configuration'
    assert_fault '{"workers": 0}' workers 'Node count cannot be less than 1'
    assert_fault '{"workers": 129}' workers ''
    assert_fault '{"workers": "two"}' workers ''
    assert_fault '{"image": "no-such-image"}' image ''
    assert_fault '{"ssh_keys": []}' ssh_keys 'Please select at least one SSH key'
    assert_fault '{"security_groups": []}' security_groups 'Please select a Security Group'
    assert_fault '{"volumes": []}' volumes 'Please select at least one storage (PFS, SFS, or Dataset)'
    assert_fault '{"volumes": [{"name": "shared", "mount_path": ""}]}' 'volumes[0].mount_path' 'Mount path is required'
    assert_fault '{"volumes": [{"name": "shared", "mount_path": "/shared/../etc"}]}' 'volumes[0].mount_path' ''
    api POST /clusters '{}'
    assert_json '[.errors[].field] | contains(["name", "plan", "ssh_keys", "volumes"])' true
    assert_equal "$(row_counts)" "$before"
}

@test "a request that cannot be read, or names nothing, gets a problem that says so" {
    for broken in '{"name": ' '[]' '{"name": "a\u0000b"}'; do
        api POST /clusters "$broken"
        assert_code 400
        assert_json .status 400
    done
    for path in /nothing /clusters/absent /clusters/%ff /operations/0 /operations/x /operations/99999999999999999999; do
        api GET "$path"
        [[ $code == 40[04] ]] || assert_code 404
        assert_contains "$(header content-type)" application/problem+json
    done
    api PUT /clusters '{}'
    assert_code 405
    assert_contains "$(header allow)" POST
}

@test "dry_run validates, answers 200 and changes nothing" {
    before=$(row_counts)
    api POST '/clusters?dry_run=true' "$(cluster_json trial)" --header 'Idempotency-Key: trial'
    assert_code 200
    assert_contains "$body" trial
    api POST '/clusters?dry_run=true' "$(cluster_json trial '{"workers": 0}')"
    assert_code 422
    api GET /clusters/trial
    assert_code 404
    assert_equal "$(row_counts)" "$before"
}

@test "an Idempotency-Key gives repeats the first answer, also when they arrive at once" {
    request=$(small_cluster once)
    for attempt in 1 2 3 4; do
        {
            api POST /clusters "$request" --header 'Idempotency-Key: once'
            echo "$code $(json .operation)" >"$BATS_TEST_TMPDIR/answer$attempt"
        } &
        pids+=($!)
    done
    wait "${pids[@]}"
    api POST /clusters "$request" --header 'Idempotency-Key: once'
    assert_equal "$(sort -u "$BATS_TEST_TMPDIR"/answer?)" "202 $(json .operation)"
    assert_equal "$(sql "select count(*) from operations where cluster_id = $(cluster_id once)")" 1

    api POST /clusters "$(small_cluster other)" --header 'Idempotency-Key: once'
    assert_code 422
    api POST /clusters "$request"
    assert_code 422
    assert_json '.errors[0].field' name
}

@test "a change takes the query parameters that it documents, and a key does not cover other ones" {
    wait_for_status once Running
    api DELETE '/clusters/once/volumes/shared?mount_path=/elsewhere'
    assert_json .detail 'This cluster has no such mount'
    api DELETE '/clusters/once/volumes/shared?path=/shared'
    assert_json '.errors[0].field' path

    api POST /clusters/once/actions/restart-login '' --header 'Idempotency-Key: query'
    assert_code 202
    wait_for_operation "$(json .operation)"
    api POST '/clusters/once/actions/restart-login?preview=1' '' --header 'Idempotency-Key: query'
    assert_code 422
}

@test "an action that the status forbids gets 409, and a dry run of one that it allows does nothing" {
    wait_for_status once Running
    api POST /clusters/once/actions/retry
    assert_code 409
    before=$(row_counts)
    api POST '/clusters/once/actions/terminate?dry_run=true'
    assert_code 200
    assert_equal "$(row_counts)" "$before"
    assert_equal "$(cluster_status once)" Running
}

@test "a list has items and a total, and next leads through all of it" {
    add_key second
    add_key third
    api GET '/ssh-keys?limit=2'
    total=$(json .total)
    names=$(json '.items[].name')
    assert_json '.items | length' 2
    while [[ $(json .next) != null ]]; do
        api GET "$(json .next)"
        names+=$'\n'$(json '.items[].name')
    done
    assert_equal "$(sort <<<"$names")" "$(sql 'select name from ssh_keys' | sort)"
    assert_equal "$total" "$(wc -l <<<"$names")"
}

@test "the list of clusters has the same total on any page, also past its end" {
    submit_cluster counted '{"workers": 1, "plan": "local-cpu"}'
    for query in limit=1 offset=100; do
        api GET "/clusters?$query"
        assert_json .total "$(sql "select count(*) from clusters where status <> 'deleted'")"
        api GET "/clusters?$query&q=counted"
        assert_json .total 1
    done
    api GET '/clusters?q=absent'
    assert_json '[.total, .items]' '[0,[]]'
}

@test "long answers that are recorded side by side stay whole" {
    for number in {1..40}; do
        add_key "many-$number"
    done
    api GET /ssh-keys
    ((${#body} > 8192))
    for _ in {1..4}; do
        for _ in {1..300}; do
            record_answer GET /api/v1/projects/default/ssh-keys
        done &
        writers+=($!)
    done
    wait "${writers[@]}"
    assert_answers_match_openapi
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
