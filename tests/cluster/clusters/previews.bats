#!/usr/bin/env bats
# A confirmation is for what its preview showed. The tests build on each other.
# shellcheck disable=SC2154 # variables of the support files
load ../../support/all
load ../../support/changes
load ../../support/create_form

CLUSTER=/projects/default/clusters/lab

setup_file() {
    start_console
    create_cluster lab '{"workers": 1}'
    sign_in
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

operations() {
    sql "select count(*) from operations where requested_by is not null"
}

# refused_anew COMMAND...: it gets 409 and a new preview, and queues nothing.
refused_anew() {
    local before
    before=$(operations)
    "$@"
    assert_code 409
    assert_contains "$body" 'something has changed since the preview'
    assert_equal "$(operations)" "$before"
}

# set_price PLAN PRICE
set_price() {
    api PATCH "/api/v1/plans/$1" "{\"hourly_price\": \"$2\"}"
    assert_code 200
}

# dry_run METHOD PATH [JSON]: sets `preview`, as JSON.
dry_run() {
    api "$1" "$2?dry_run=true" "${3:-}"
    assert_code 200
    preview=$(jq --compact-output .preview <<<"$body")
}

is_queued() {
    api GET "/clusters/lab/jobs/$1"
    [[ $code == 200 && $(json .state) == RUNNING ]]
}

start_seen_job() {
    start_job lab "$@"
    wait_until 60 is_queued "$job"
}

@test "a scale-up that was opened at another size removes no worker, and is shown again" {
    submit_form $CLUSTER/actions/scale intent=review direction=up count=1
    assert_contains "$(page_text)" 'Scale up from 1 to 2 workers'
    keep_form_tokens
    change lab scale '{"workers": 3}'
    refused_anew post_form $CLUSTER/actions/scale direction=up count=1
    assert_contains "$(page_text)" 'Scale up from 3 to 4 workers'
}

@test "a form that carries no preview is not taken for a confirmation" {
    open_form /account
    refused_anew post_form $CLUSTER/actions/terminate
    assert_contains "$(page_text)" 'Terminate lab ?'
}

@test "a call's preview holds while nothing changes, whole or as its id, and for that call alone" {
    dry_run POST /clusters/lab/actions/scale '{"remove": ["worker-3"]}'
    refused_anew api POST /clusters/lab/actions/scale "{\"remove\": [\"worker-2\"], \"preview\": $preview}"
    refused_anew api POST /clusters/lab/actions/terminate "{\"preview\": $preview}"
    api POST "/clusters/lab/actions/scale?dry_run=true&preview=$(jq -r .id <<<"$preview")" '{"remove": ["worker-3"]}'
    assert_code 200
    api POST /clusters/lab/actions/scale '{"remove": ["worker-3"], "preview": 7}'
    assert_code 422
    change lab scale "{\"when\": \"now\", \"remove\": [\"worker-3\"], \"preview\": $preview}"
}

@test "a job that has started since the preview is not ended by it" {
    local call calls=(actions/terminate nodes/worker-2/reboot nodes/worker-2/replace) index
    local -a previews
    for call in "${calls[@]}"; do
        dry_run POST "/clusters/lab/$call"
        previews+=("$preview")
    done
    dry_run DELETE /clusters/lab
    open_form $CLUSTER/nodes/worker-2/reboot
    start_seen_job --nodelist=worker-2 --job-name=newcomer

    for index in "${!calls[@]}"; do
        refused_anew api POST "/clusters/lab/${calls[index]}" "{\"preview\": ${previews[index]}}"
    done
    refused_anew api DELETE "/clusters/lab?preview=$(jq -r .id <<<"$preview")"
    refused_anew post_form $CLUSTER/nodes/worker-2/reboot when=now
    assert_contains "$(page_text)" newcomer
    assert_undisturbed lab "$job"
    end_job lab "$job"
}

knows_no_job() {
    [[ $(sql 'select count(*) from live_jobs where ended_at is null') == 0 ]]
}

has_note() {
    api GET "/operations/$operation"
    [[ $(json '[.steps[].note] | join(" ")') == *"$1"* ]]
}

@test "nor is one that is too new for the snapshot: the operation waits for it" {
    wait_until 60 knows_no_job
    sql "create function overlook() returns trigger language plpgsql as 'begin return null; end';
         create trigger overlook before insert on live_jobs for each row execute function overlook()"
    dry_run POST /clusters/lab/nodes/worker-2/reboot
    start_job lab --nodelist=worker-2 --no-requeue
    api POST /clusters/lab/nodes/worker-2/reboot "{\"when\": \"now\", \"preview\": $preview}"
    sql 'drop function overlook cascade'
    assert_code 202
    operation=$(json .operation)
    wait_until 60 has_note "Jobs: $job"
    assert_undisturbed lab "$job"
    end_job lab "$job"
    wait_for_operation "$operation"
}

@test "the tasks of an array that was shown come and go without outdating the preview, and now ends them" {
    local array
    wait_until 60 knows_no_job
    array=$(on_login lab 'sbatch --parsable --chdir=/tmp --nodelist=worker-2 --array=1-2%1 --no-requeue --wrap "sleep 600"')
    wait_until 60 is_queued "${array}_1"
    dry_run POST /clusters/lab/nodes/worker-2/reboot
    on_login lab "scontrol update JobId=$array ArrayTaskThrottle=2"
    wait_until 60 is_queued "${array}_2"
    api POST /clusters/lab/nodes/worker-2/reboot "{\"when\": \"now\", \"preview\": $preview}"
    assert_code 202
    wait_for_operation "$(json .operation)"
    assert_equal "$(on_login lab 'squeue --noheader')" ''
    wait_until 60 knows_no_job
}

@test "a fault in a field comes with the preview, so the corrected form is taken" {
    submit_form $CLUSTER/actions/delete
    assert_code 422
    assert_contains "$(page_text)" 'Tick the box to confirm'
    submit_form $CLUSTER/actions/update-ssh-keys ssh_keys=gone
    assert_code 422
    confirm_form $CLUSTER/actions/update-ssh-keys ssh_keys=laptop
    assert_code 303
}

@test "a partition is not deleted over a job that its preview did not show" {
    change lab configure '{"partitions": [{"name": "short"}]}'
    open_form $CLUSTER/partitions/short/delete
    start_seen_job --partition=short --job-name=latecomer
    refused_anew post_form $CLUSTER/partitions/short/delete intent=apply when=now
    assert_contains "$(page_text)" latecomer
    assert_undisturbed lab "$job"
    end_job lab "$job"
}

@test "an import creates the members that are in the text when it is confirmed, after a new preview" {
    make_key ada
    rows() { printf 'login,public key,sudo\nada,%s,%s\n' "$(<"$CONSOLE/ada.key.pub")" "$1"; }
    submit_form $CLUSTER/import-members "file=$(rows yes)"
    refused_anew confirm_form $CLUSTER/import-members intent=apply "file=$(rows no)"
    assert_contains "$(page_text)" 'Create 1 Member'
    confirm_form $CLUSTER/import-members intent=apply "file=$(rows no)"
    assert_code 303
    api GET /clusters/lab/members/ada
    assert_json .sudo false

    dry_run POST /clusters/lab/import-members $'login,console user\nbob,admin'
    refused_anew api POST "/clusters/lab/import-members?preview=$(jq -r . <<<"$preview")" $'login,console user\neve,admin'
}

@test "so do the imports of machines and of the catalog" {
    catalog() { printf '{"sites": [{"name": "hall", "title": "%s", "provider": "pool"}]}' "$1"; }
    submit_form /catalog/import "text=$(catalog Hall)"
    refused_anew confirm_form /catalog/import intent=apply "text=$(catalog Cellar)"
    assert_equal "$(sql "select count(*) from sites where name = 'hall'")" 0
    confirm_form /catalog/import intent=apply "text=$(catalog Cellar)"
    assert_code 303

    submit_form /register-machines/csv $'file=address,port,site,plan\n127.0.0.1,1,hall,service'
    assert_contains "$(page_text)" 'Register 1 Machine'
    refused_anew confirm_form /register-machines/csv intent=apply $'file=address,port,site,plan\n127.0.0.1,2,hall,service'
    assert_contains "$(page_text)" '127.0.0.1:2'
    assert_equal "$(sql 'select count(*) from machines')" 0
}

@test "nothing is bought at a price that was not shown" {
    dry_run POST /clusters "$(cluster_json second)"
    open_form /projects/default/private-clusters/new
    local reservation=("${form_tokens[@]}")
    open_form "$CREATE_FORM"
    set_price local-gpu8 3.21

    refused_anew post_form "$CREATE_FORM" name=second plan=local-gpu8 workers=1 ssh_keys=laptop volumes=shared \
        mount_path.shared=/shared security_groups=ssh
    assert_contains "$(page_text)" '3.21 USD'
    assert_equal "$(input_value name)" second
    refused_anew api POST /clusters "$(cluster_json second "{\"preview\": $preview}")"
    form_tokens=("${reservation[@]}")
    refused_anew post_form /projects/default/private-clusters/new name=kept plan=local-gpu8 nodes=1
    assert_equal "$(sql 'select count(*) from clusters') $(sql 'select count(*) from private_clusters')" '1 0'
}

@test "nor is a failed creation retried at one" {
    local creation dialog=/projects/default/clusters/failed/actions/retry
    submit_cluster failed '{"workers": 1, "lifecycle_script": "#!/bin/sh\nexit 1"}'
    creation=$operation
    wait_for_operation "$creation" failed
    dry_run POST "/operations/$creation/retry"
    open_form $dialog
    assert_contains "$(page_text)" '3.21 USD an hour'
    set_price local-gpu8 4.5
    refused_anew post_form $dialog
    assert_contains "$(page_text)" '4.50 USD an hour'
    post_form "/projects/default/clusters/failed/activity/$creation/retry"
    assert_equal "$code $(header location)" "303 $dialog"
    refused_anew api POST "/operations/$creation/retry" "{\"preview\": $preview}"
}

@test "a Private Cluster that was changed meanwhile is neither put back nor ended" {
    local id change page=/projects/default/private-clusters/kept
    api POST /api/v1/credit '{"project": "default", "amount": "1000"}'
    api POST /api/v1/private-clusters '{"project": "default", "name": "kept", "plan": "local-gpu8", "nodes": 1}'
    id=$(json .id)
    open_form $page/change
    change=("${form_tokens[@]}")
    open_form $page/end
    api PATCH "/api/v1/private-clusters/$id" '{"nodes": 3}'
    refused_anew post_form $page/end
    assert_contains "$(page_text)" '3 nodes'
    form_tokens=("${change[@]}")
    refused_anew post_form $page/change nodes=1
    assert_contains "$(page_text)" 'It now has 3 nodes at 4.50 USD'
    submit_form $page/end
    assert_code 303
}

@test "a term is not bought at another price, and the new preview can be confirmed" {
    api POST /api/v1/credit '{"project": "default", "amount": "100000"}'
    open_form $CLUSTER/actions/commit
    set_price local-gpu8 6.42
    refused_anew post_form $CLUSTER/actions/commit term=1-month
    local due
    due=$(page_text | grep -oP '[\d,.]+(?= USD +now)' | head -n 1 | tr -d ,)
    confirm_form $CLUSTER/actions/commit term=1-month
    assert_code 303
    api GET /clusters/lab
    assert_json .billing.prepaid "$due"
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
