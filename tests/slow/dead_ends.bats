#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the scripts are for nodes; the variables are from support/
# Scripts that fail or never end, and the ways on from there. The tests of each cluster depend on their order.

load ../support/all
load ../support/changes

OLD_IMAGE=v2-slurm24.11-debian13
NEW_IMAGE=v3-slurm24.11-debian13
PAGES=/projects/default/clusters

# Its children hide in every common way, and one ignores TERM.
HANGS='#!/bin/bash
echo "started on $DROVER_NODE"
(setsid sleep 7001 &)
(env -i sleep 7002 &)
setsid env -i sleep 7003 &
trap "" TERM
sleep 7004'

script_of() {
    jq --null-input --arg lifecycle_script "$1" '$ARGS.named'
}

setup_file() {
    start_console
    submit_cluster hangs "$(script_of "$HANGS" | jq '. + {workers: 1, image: "v1-slurm22.05-debian12"}')"
    create_cluster tools "$(script_of $'#!/bin/sh\nset -e\nmkdir /root/tools' |
        jq --arg image "$OLD_IMAGE" '. + {workers: 1, $image}')"
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

last_operation() {
    sql "select max(id) from operations where cluster_id = $(cluster_id "$1") and kind <> 'kit'"
}

# put_script CLUSTER JSON
put_script() {
    api PUT "/clusters/$1/lifecycle-script" "$2"
    assert_code 200
}

retry() {
    api POST "/operations/$1/retry" '{}'
    assert_code 202
    operation=$(json .operation)
}

# sleepers CLUSTER NODE: how many of HANGS's processes run there.
sleepers() {
    on_node "$1" "$2" pgrep -cfx 'sleep 700[1-4]' || true
}

hangs_on() {
    [[ $(sleepers "$@") == 4 ]]
}

# shows_running OPERATION NODE
shows_running() {
    api GET "/operations/$1"
    json --exit-status --arg node "$2" 'any(.steps[] | select(.state == "running") | .outputs[];
        . == {$node, exit_code: null, output: "started on \($node)\n"})' >/dev/null
}

# cancel_promptly OPERATION: well within any script's time limit.
cancel_promptly() {
    api POST "/operations/$1/cancel" '{}'
    assert_code 202
    wait_until 60 operation_has_ended "$1"
    assert_json .state cancelled
}

@test "a step's output shows while it runs" {
    operation=$(last_operation hangs)
    wait_until 180 hangs_on hangs worker-1
    wait_until 30 shows_running "$operation" worker-1
    assert_json '[.steps[] | select(.name | IN("prepare", "lifecycle")) | .nodes_done]' '[3,0]'
    browse "$PAGES/hangs/activity/$operation"
    assert_contains "$(page_text)" 'worker-1 running started on worker-1'
}

@test "after a crash of the runner the script runs on alone, and its output shows again" {
    local before
    operation=$(last_operation hangs)
    before=$(on_node hangs worker-1 pgrep -fx 'sleep 700[1-4]')
    kill -KILL "$(pgrep -P "$(service_pid drover)" -x drover-runner)"
    awaits_lock() { (($(on_node hangs worker-1 find /run -maxdepth 2 -path '/run/drover-step.*/fence' | wc -l) == 2)); }
    wait_until 60 awaits_lock
    wait_until 30 shows_running "$operation" worker-1
    wait_until 30 shows_running "$operation" login
    assert_equal "$(on_node hangs worker-1 pgrep -fx 'sleep 700[1-4]')" "$before"
}

@test "Cancel ends the script with all that it started, and keeps its output" {
    local node
    cancel_promptly "$(last_operation hangs)"
    for node in controller login worker-1; do
        assert_equal "$node $(sleepers hangs "$node")" "$node 0"
        assert_equal "$(on_node hangs "$node" sh -c "$(<"$checkout/tests/faults/support/leftovers.sh")")" ''
    done
    browse "$PAGES/hangs/details"
    assert_contains "$(page_text)" 'login stopped started on login'
    api POST /clusters/hangs/actions/retry '{"skip_lifecycle_script": true}'
    finish "$(json .operation)"
    assert_equal "$(on_login hangs 'srun hostname')" worker-1
}

@test "a script whose operation ended without it is ended by the next" {
    put_script hangs '{"skip_lifecycle_script": false}'
    start_change hangs reconfigure
    wait_until 120 hangs_on hangs login
    sql "update operations set state = 'cancelled', fence = null, finished_at = now() where id = $operation"
    change hangs restart-login
    assert_equal "$(sleepers hangs login)" 0
    put_script hangs '{"lifecycle_script": ""}'
    change hangs reconfigure
    assert_equal "$(sleepers hangs worker-1)" 0
}

@test "Cancel starts the controller again that its script had just stopped, and a job runs on" {
    start_job hangs
    on_node hangs controller sh -c 'printf "#!/bin/sh\n/usr/bin/s6-svwait \"\$@\"; rm \$0; exec sleep 7001\n" >/usr/local/bin/s6-svwait
        chmod +x /usr/local/bin/s6-svwait; touch /var/lib/drover/outdated/slurmctld'
    start_change hangs reconfigure
    wait_until 120 on_node hangs controller pgrep -fx 'sleep 7001'
    refute on_node hangs controller pgrep -x 'slurmctld(-wlm)?'
    cancel_promptly "$operation"
    wait_until 60 job_is hangs "$job" RUNNING
    assert_undisturbed hangs "$job"
}

@test "a Delete whose end the database refuses fails, and its banner's Retry finishes it" {
    sql "alter table clusters add constraint refuses check (status <> 'deleted')"
    api DELETE /clusters/hangs
    operation=$(json .operation)
    wait_until 120 operation_has_ended "$operation"
    assert_json .state failed
    api PUT /clusters/hangs/lifecycle-script '{"skip_lifecycle_script": true}'
    assert_code 409
    sql 'alter table clusters drop constraint refuses'
    open_form "$PAGES/hangs/details"
    assert_contains "$(page_text)" 'Its end could not be recorded'
    assert_contains "$body" "action=\"$PAGES/hangs/activity/$operation/retry\""
    post_form "$PAGES/hangs/activity/$operation/retry"
    finish "$(last_operation hangs)"
    api GET /clusters/hangs
    assert_code 404
}

@test "a script that blocks Update Image is skipped from the failure's banner, and the way back is open" {
    change tools update-image "{\"image\": \"$NEW_IMAGE\"}" failed
    assert_contains "$(json .error)" 'The lifecycle script exited with code 1'
    browse "$PAGES/tools/nodes"
    assert_contains "$body" "href=\"$PAGES/tools/lifecycle-script\""
    open_form "$PAGES/tools/lifecycle-script"
    assert_contains "$(page_text)" 'mkdir /root/tools'
    post_form "$PAGES/tools/lifecycle-script" 'lifecycle_script=no shebang' skip_lifecycle_script=yes
    assert_code 422
    post_form "$PAGES/tools/lifecycle-script" $'lifecycle_script=#!/bin/sh\r\nmkdir /root/tools' skip_lifecycle_script=yes
    assert_code 303
    browse "$PAGES/tools/details"
    assert_contains "$(page_text)" 'Lifecycle Script Skipped'
    change tools update-image "{\"image\": \"$OLD_IMAGE\"}"
    change tools reconfigure
}

@test "Cancel reaches a script that hangs in the middle of Update Image, and the controller is back" {
    put_script tools "$(script_of "$HANGS" | jq '.skip_lifecycle_script = false')"
    start_change tools update-image "{\"image\": \"$NEW_IMAGE\"}"
    wait_until 180 hangs_on tools controller
    cancel_promptly "$operation"
    assert_equal "$(sleepers tools controller)" 0
    assert_equal "$(on_login tools 'srun hostname')" worker-1
}

@test "Retry finishes the update with the corrected script" {
    api PUT /clusters/tools/lifecycle-script '{"lifecycle_script": "mkdir -p /root/tools"}'
    assert_code 422
    put_script tools "$(script_of $'#!/bin/sh\nmkdir -p /root/tools /opt/corrected')"
    retry "$(last_operation tools)"
    finish "$operation"
    on_login tools 'test -d /opt/corrected && srun test -d /opt/corrected'
    assert_answers_match_openapi
}

@test "a slurmdbd that hangs as it ends does not fail a restart" {
    on_node tools controller bash -c 'cd /run/service/drover-slurmdbd
        mv run real; printf "%s\n" "#!/bin/sh" "mv real run; trap \"\" TERM; exec sleep 7005" >run; chmod +x run; s6-svc -k .'
    wait_until 30 on_node tools controller pgrep --exact --full 'sleep 7005'
    change tools restart-cluster
    refute on_node tools controller pgrep --exact --full 'sleep 7005'
    on_login tools sacct
}
