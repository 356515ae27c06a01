# shellcheck disable=SC2154 # `code` and `body` are from the support files
load ../../support/all

# The receivers have a loopback address of their own, and only that is open to webhooks.
setup_file() {
    export RECEIVER=127.77.$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1))
    local ports=${DROVER_TEST_PORTS:-20000-29999}
    export HOOK_PORT=${ports#*-} SMTP_PORT=$((${ports#*-} - 1))
    export HOOKS=http://$RECEIVER:$HOOK_PORT
    export DROVER_WEBHOOK_RANGES=$RECEIVER DROVER_SMTP_URL=smtp://$RECEIVER:$SMTP_PORT DROVER_MAIL_FROM=drover@example.org
    start_console
    start_receivers
    create_cluster gpus '{"auto_repair": "off"}' # so that its faults stay
}

teardown_file() {
    stop_receivers
    remove_console
}

teardown() { show_console_log; }

listens() { (: <"/dev/tcp/$RECEIVER/$1") 2>/dev/null; }

start_receivers() {
    touch "$CONSOLE/hooks"
    node "$checkout/tests/support/receiver.js" "$RECEIVER" "$HOOK_PORT" "$CONSOLE/hooks" &>/dev/null 3>&- 4>&- &
    echo $! >"$CONSOLE/receivers"
    PYTHONPATH=$checkout/tests/support /usr/bin/python3 -B -m aiosmtpd --nosetuid --listen "$RECEIVER:$SMTP_PORT" \
        --class choosy_mailbox.ChoosyMailbox "$CONSOLE/mail" &>/dev/null 3>&- 4>&- &
    echo $! >>"$CONSOLE/receivers"
    wait_until 30 listens "$HOOK_PORT"
    wait_until 30 listens "$SMTP_PORT"
}

stop_receivers() {
    xargs kill <"$CONSOLE/receivers" || true
}

add_channel() {
    api POST /alert-channels "$1"
    assert_code 201
}

# hooks PATH PART: the requests to that path whose body holds PART.
hooks() {
    jq --compact-output --arg path "$1" --arg part "$2" 'select(.path == $path and (.body | contains($part)))' "$CONSOLE/hooks"
}

mails() {
    grep --recursive --files-with-matches "^Subject: .*$1" "$CONSOLE/mail/new"
}

# deliveries_are TITLE_PART CONDITION: of each of the channels hook, chat and mail.
deliveries_are() {
    api GET /alert-deliveries
    json --exit-status --arg part "$1" \
        "[.items[] | select((.title | contains(\$part)) and .channel != \"silent\" and ($2))] | length == 3" >/dev/null
}

assert_arrived_once() {
    assert_equal "$(hooks /hook-token "$1" | wc -l) $(hooks /chat "$1" | wc -l) $(mails "$1" | wc -l)" '1 1 1'
}

test_has_ended() {
    api GET /alert-deliveries
    json --exit-status '.items[0].finished_at' >/dev/null
}

# try_channel NAME STATE RESULT_PART
try_channel() {
    api POST "/alert-channels/$1/test"
    assert_code 202
    wait_until 60 test_has_ended
    assert_json '.items[0] | "\(.channel) \(.state)"' "$1 $2"
    assert_contains "$(json '.items[0].result')" "$3"
}

@test "a webhook reaches only allowed addresses, follows no redirect, and takes a long answer" {
    api POST /alert-channels '{"name": "near", "kind": "webhook", "url": "http://127.0.0.1/"}'
    assert_code 422
    assert_contains "$body" webhook_ranges
    # The console itself is the receiver here: it listens where the name leads.
    add_channel "{\"name\": \"probe\", \"kind\": \"webhook\", \"url\": \"http://localhost:${URL##*:}/healthz\"}"
    try_channel probe failed 'no public address'
    api PATCH /alert-channels/probe "{\"url\": \"$HOOKS/moved\"}"
    try_channel probe failed 'redirects are not followed'
    assert_equal "$(hooks /elsewhere '')" ''
    api PATCH /alert-channels/probe "{\"url\": \"$HOOKS/long\"}"
    try_channel probe delivered 'HTTP 200'
    api DELETE /alert-channels/probe
    assert_code 204
}

@test "XID 79 reaches a webhook, Slack and a mail server once, past a receiver that never answers" {
    add_channel "{\"name\": \"silent\", \"kind\": \"slack\", \"url\": \"$HOOKS/silent\", \"every_rule\": true}"
    add_channel "{\"name\": \"hook\", \"kind\": \"webhook\", \"url\": \"$HOOKS/hook-token\", \"every_rule\": true}"
    secret=$(json .secret)
    add_channel "{\"name\": \"chat\", \"kind\": \"slack\", \"url\": \"$HOOKS/chat\", \"every_rule\": true}"
    add_channel '{"name": "mail", "kind": "mail", "recipients": ["team@example.org"], "every_rule": true}'
    api POST /clusters/gpus/alert-rules '{"rules": ["gpu-fault"]}'
    assert_json '[.items[].name]' '["gpu-fault"]'

    on_node gpus worker-1 simulate-gpu-fault xid 79 3
    SECONDS=0
    wait_until 90 deliveries_are worker-1 '.state == "delivered"'
    echo "# note: XID 79 arrived after $SECONDS s" >&3
    assert_arrived_once worker-1

    hook=$(hooks /hook-token worker-1)
    mac=$(jq --join-output '.headers["drover-timestamp"] + "." + .body' <<<"$hook" | openssl dgst -sha256 -hmac "$secret" -r)
    assert_equal "$(jq -r '.headers["drover-signature"]' <<<"$hook")" "v1=${mac%% *}"
    assert_equal "$(jq -c '.headers["drover-delivery"] as $id | .body | fromjson | [.id == $id, .simulated_gpus, .url]' <<<"$hook")" \
        "[true,true,\"$URL/projects/default/clusters/gpus/alerts\"]"
    assert_contains "$(<"$(mails worker-1)")" 'has XID 79'

    api GET /alert-channels
    kept="$body $(sql 'table alert_channels; table alert_deliveries; table audit_log') $(<"$CONSOLE/log")"
    assert_lacks "$kept" "$secret"
    assert_lacks "$kept" hook-token
}

@test "with the receivers down and the runner killed, it arrives later" {
    stop_receivers
    on_node gpus worker-2 simulate-gpu-fault xid 79 0
    wait_until 90 deliveries_are worker-2 '.state == "queued" and .result'
    kill -KILL "$(pgrep -P "$(service_pid drover)" -x drover-runner)"
    start_receivers
    wait_until 120 deliveries_are worker-2 '.state == "delivered"'
    assert_arrived_once worker-2
    assert_arrived_once worker-1
}

@test "rules are checked, alerts are silenced, and detaching ends them" {
    api POST /alert-rules '{"name": "Hot", "signal": "gpu_temperature", "threshold": 0, "channels": ["none"]}'
    assert_json '[.errors[].field] | sort' '["channels","name","threshold"]'
    api PATCH /alert-rules/gpu-temperature '{"threshold": 80, "name": "", "signal": ""}'
    assert_json '[.threshold, .duration_minutes, (.channels | length)]' '[80,5,4]'
    api GET /clusters/gpus/alerts
    api POST "/alerts/$(json '.items[0].id')/silence" '{"minutes": 60, "whole_rule": true}'
    api GET /alerts
    assert_json '[.items[].silenced_until != null]' '[true,true]'
    api DELETE /clusters/gpus/alert-rules/gpu-fault
    api GET '/alerts?state=ended'
    assert_json '[.items[].outcome]' '["Rule detached","Rule detached"]'
}

@test "mail is not sent with credentials but no TLS, nor without a server" {
    stop_console
    DROVER_SMTP_USER=drover DROVER_SMTP_PASSWORD=secret resume_console
    try_channel mail failed 'offers no TLS'
    refute mails Test:
    stop_console
    DROVER_SMTP_URL='' resume_console
    api POST /alert-channels/mail/test
    assert_code 409
    assert_contains "$body" 'no mail server'
}

@test "a mail that is refused for one recipient says for which" {
    stop_console
    resume_console
    api PATCH /alert-channels/mail '{"recipients": ["first@example.org", "gone@example.org", "team@example.org"]}'
    try_channel mail delivered 'only some'
    assert_json '.items[0].refused' '["gone@example.org"]'
    mails Test:
}

@test "the answers match the API's description" {
    assert_answers_match_openapi
}
