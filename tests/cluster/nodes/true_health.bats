# What the console says of a worker that is reserved or has several broken GPUs, and of silences.
# shellcheck disable=SC2154 # `code` and `body` are from the support files
load ../../support/all

setup_file() {
    start_console
    create_cluster gpus '{"workers": 1, "auto_repair": "ask"}'
    sign_in admin
    api POST /alert-channels '{"name": "team", "kind": "mail", "recipients": ["team@example.org"], "every_rule": true}'
    api POST /clusters/gpus/alert-rules '{"rules": ["gpu-fault"]}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# comes_true PATH CONDITION
comes_true() {
    api POST /clusters/gpus/refresh
    api GET "$1"
    json --exit-status "$2" >/dev/null
}

read_page() {
    browse "/projects/default$1"
    assert_code 200
    text=$(page_text)
}

was_sent() {
    [[ $(sql "select count(*) from alert_deliveries where message ->> 'event' = 'firing' and message::text ~ '$1'") == 1 ]]
}

@test "a worker that runs a job in a reservation is reserved, and working" {
    on_node gpus controller scontrol create reservation ReservationName=team Nodes=worker-1 Users=root StartTime=now Duration=60
    job=$(on_login gpus "sbatch --parsable --reservation=team --gres=gpu:2 --output=/dev/null --wrap 'sleep 600'")
    wait_until 90 comes_true /clusters/gpus/nodes/worker-1 '.gpus_allocated == 2 and .flags == ["RESERVED"] and .health != "No data"'
    assert_json .health Healthy
    wait_until 60 comes_true /clusters/gpus/nodes/worker-1 '.reservations == ["team"]'
    api GET /clusters/gpus/overview
    assert_json '.health[] | select(.name == "Workers") | "\(.verdict): \(.detail)"' 'ok: 1 of 1 take jobs, 1 reserved'
    assert_json .gpus.unavailable 0
    read_page /clusters/gpus/nodes
    assert_contains "$text" 'Reserved, and working. New jobs start only in the reservation team.'

    on_node gpus controller scontrol update ReservationName=team Flags+=MAINT
    wait_until 90 comes_true /clusters/gpus/nodes/worker-1 '.health == "Unavailable" and (.problem | test("maintenance"))'
    on_login gpus "scancel $job"
}

@test "hardware XIDs on GPUs 3, 5 and 7 are all marked and alerted, also where two come later" {
    on_node gpus worker-1 simulate-gpu-fault xid 79 3
    wait_until 90 was_sent 'GPU 3'
    on_node gpus worker-1 sh -c 'simulate-gpu-fault xid 79 5; simulate-gpu-fault xid 79 7'
    wait_until 90 comes_true /clusters/gpus/nodes/worker-1 '.xids | length == 3'
    assert_json .problem 'Each of GPU 3, GPU 5 and GPU 7 has XID 79, GPU has fallen off the bus'
    assert_json '[.devices[] | select(.health == "XID Error") | .index]' '[3,5,7]'
    browse /projects/default/clusters/gpus/nodes/worker-1
    assert_equal "$(grep -c '<th scope="row">[357] .*XID Error' <<<"$body")" 3
    wait_until 90 was_sent 'GPU 3.*GPU 5.*GPU 7'
    wait_until 90 comes_true /clusters/gpus/nodes/worker-1 '.reason // "" | test("GPU 3.*GPU 5.*GPU 7")'
}

@test "a silence that outlasts its alert is listed, and can be lifted" {
    api GET /clusters/gpus/alerts
    api POST "/alerts/$(json '.items[0].id')/silence" '{"minutes": 600}'
    assert_code 200
    api POST /clusters/gpus/nodes/worker-1/reboot '{"when": "now"}'
    wait_for_operation "$(json .operation)"
    wait_until 90 comes_true /alerts '.total == 0'

    for page in /alerts /clusters/gpus/alerts /alert-silences; do
        read_page "$page"
        assert_contains "$text" 'gpu-fault: worker-1'
        assert_contains "$text" 'Nothing fires now'
    done
    api GET /clusters/gpus/alert-silences
    assert_json '[.items[] | .rule, .cluster, .subject, .created_by, .firing]' '["gpu-fault","gpus","worker-1","admin",0]'
    silence=$(json '.items[0].id')
    api DELETE "/alert-silences/$silence"
    assert_code 204
    api DELETE "/alert-silences/$silence"
    assert_code 404
    api GET /alert-silences
    assert_json .total 0
    wait_until 60 comes_true /alert-deliveries '.items[0].title | startswith("Resolved")'
    assert_answers_match_openapi
}
