#!/usr/bin/env bats
# Credit, inventory and Private Clusters through the API. The runner is held until the last cluster, so no node starts.

load ../../support/all

signal_runner() {
    kill "-$1" "$(pgrep -P "$(service_pid drover)" -x drover-runner)"
}

setup_file() {
    start_console
    add_key laptop
    signal_runner STOP
}

teardown_file() {
    signal_runner CONT || true
    remove_console
}

teardown() {
    show_console_log
    sql "update operations set state = 'cancelled' where state = 'queued';
         update clusters set status = 'deleted' where status = 'creating';
         delete from meters where not confirmed"
}

# offer PRICE NODES: of local-cpu.
offer() {
    sql "update plans set hourly_price = $1 * 10000, node_limit = $2, terms = '{1,12}' where name = 'local-cpu'"
}

grant() {
    api POST /api/v1/credit "{\"project\": \"default\", \"amount\": $1, \"note\": \"For the test\"}"
}

set_balance() {
    grant '"0.01"'
    grant "\"$(sql "select $1 - $(json .balance)")\""
    assert_code 201
}

# twenty_at_once JSON FIELD: three are accepted, and the rest refused in that field.
twenty_at_once() {
    local number pids=() request
    request=$(cluster_json NAME "$(jq '{plan: "local-cpu", workers: 1} + .' <<<"$1")")
    for number in {1..20}; do
        (
            api POST /clusters "${request/NAME/rush-$number}"
            # shellcheck disable=SC2154 # `code` is from request.bash
            echo "$code $(json '[.errors[]?.field] | join(",")')" >"$BATS_TEST_TMPDIR/$number.answer"
        ) 3>&- &
        pids+=($!)
    done
    wait "${pids[@]}"
    assert_equal "$(sort "$BATS_TEST_TMPDIR"/*.answer | uniq -c | xargs)" "3 202 17 422 $2"
    assert_equal "$(sql "select count(*) from clusters where status = 'creating'")" 3
}

@test "the first project has credit, and an operator grants and corrects it" {
    api GET /billing
    assert_json '[.currency, .balance, .burn_rate, .hours_left]' '["USD","1000000000.00","0.00",null]'
    grant 19.99
    assert_json .balance 1000000019.99
    grant '"-1,000,000,000"'
    assert_json .balance 19.99
    grant '"1.005"'
    assert_json '.errors[0].field' amount
    api POST /api/v1/credit '{"project": "default", "amount": -1}'
    assert_json '.errors[0].field' note
    api POST /api/v1/credit '{"project": "none", "amount": 1}'
    assert_json '.errors[0].field' project
    api GET '/billing/ledger?limit=2'
    assert_json '[.total, .items[].kind, .items[0].actor]' '[3,"correction","grant","admin"]'
}

@test "the currency is a code of three letters" {
    api PUT /api/v1/currency '{"currency": "euros"}'
    assert_code 422
    api PUT /api/v1/currency '{"currency": " eur "}'
    api GET /api/v1/currency
    assert_json .currency EUR
}

@test "twenty creates at once against credit for three give three" {
    offer 12.3456 128
    set_balance 888.87
    twenty_at_once '{}' credit
}

@test "twenty commitments at once against credit for three give three" {
    offer 1 128
    set_balance 20000
    twenty_at_once '{"term": "1-year"}' credit
}

@test "twenty creates at once against inventory for three give three" {
    offer 0 3
    twenty_at_once '{}' plan
}

@test "twenty creates at once on a Private Cluster of three give three" {
    offer 0 4
    api POST /api/v1/private-clusters '{"project": "default", "name": "ours", "plan": "local-cpu", "nodes": 3}'
    assert_code 201
    twenty_at_once '{"private_cluster": "ours"}' private_cluster
    api GET /private-clusters
    assert_json '.items[0] | [.used_nodes, .free_nodes]' '[3,0]'
    api DELETE "/api/v1/private-clusters/$(json '.items[0].id')"
    assert_code 409
}

@test "a change to a Private Cluster keeps what it leaves out" {
    api GET /private-clusters
    local url end
    url=/api/v1/private-clusters/$(json '.items[0].id')
    end=$(date --utc --date '1 year' +%F)
    api PATCH "$url" "{\"ends_at\": \"$end\"}"
    api PATCH "$url" '{"nodes": 4}'
    assert_json '[.nodes, .ends_at]' "[4,\"${end}T00:00:00.000Z\"]"
    api PATCH "$url" '{"ends_at": null}'
    assert_json '[.nodes, .ends_at]' '[4,null]'
    api DELETE "$url"
    assert_code 204
}

@test "a real cluster is charged from its submit, converts, and keeps its entries when deleted" {
    offer 3600 128
    set_balance 100000000
    signal_runner CONT
    create_cluster real '{"plan": "local-cpu", "workers": 1}'
    local created_at
    created_at=$(json .created_at)
    api GET /billing
    assert_json .burn_rate 3600.00

    api POST '/clusters/real/actions/commit?dry_run=true' '{"term": 1}'
    assert_code 200
    api POST /clusters/real/actions/commit '{"term": "3-month"}'
    assert_json '.errors[0].field' term
    api POST /clusters/real/actions/commit '{"term": 12}'
    assert_code 202
    wait_for_operation "$(json .operation)"
    api POST /clusters/real/actions/commit '{"term": "1m"}'
    assert_code 409
    api GET /billing
    assert_json '[.burn_rate, .commitments[].term]' '["0.00","1-year"]'

    api DELETE /clusters/real
    wait_for_operation "$(json .operation)"
    api GET /billing/ledger
    assert_json '[.items[] | select(.kind == "on-demand")][-1].starts_at' "$created_at"
    api GET /billing/charges
    assert_json '.items[0] | [.name, .deleted]' '["real",true]'
    api GET '/billing/charges?month=soon'
    assert_code 422
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
