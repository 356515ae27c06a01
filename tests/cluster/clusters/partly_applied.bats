#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the scripts are for nodes; the variables are from support/
# Pages and the API show what the nodes have, until that is what is wanted. The tests depend on their order.

load ../../support/all
load ../../support/changes
load ../../support/slurm_config

OLD_IMAGE=v2-slurm24.11-debian13
NEW_IMAGE=v3-slurm24.11-debian13
PAGES=/projects/default/clusters/lab

setup_file() {
    start_console
    create_cluster lab "{\"workers\": 1, \"image\": \"$OLD_IMAGE\"}"
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

# "PART:NODE,NODE PART:NODE".
gaps() {
    api GET /clusters/lab
    json '[.partly_applied[] | "\(.part):\([.nodes[].name] | join(","))"] | join(" ")'
}

gaps_are() {
    [[ $(gaps) == "$1" ]]
}

details() {
    browse "$PAGES/details"
    page_text
}

cut_off() {
    on_node lab "$1" sh -c 's6-svc -d -wd /run/service/sshd; pkill sshd; true'
}

reconnect() {
    on_node lab "$1" s6-svc -u /run/service/sshd
    api POST /clusters/lab/refresh
}

@test "a cancelled Update Image shows as partly updated, with its nodes and the ways on and back" {
    start_job lab
    start_change lab update-image "$(setting image "$NEW_IMAGE")"
    wait_until 300 waits_in_step "$operation" trial
    cancel_operation "$operation"
    end_job lab "$job"

    api GET /clusters/lab
    assert_json .image "$OLD_IMAGE"
    assert_json '.partly_applied[] | [.state, .wanted, .under_way, (.nodes[] | .name, .has)] | join(" ")' \
        "Partly updated $NEW_IMAGE false login $OLD_IMAGE worker-1 $OLD_IMAGE"
    api GET /clusters
    assert_json '.items[0].image' "$OLD_IMAGE"
    browse "$PAGES/nodes"
    assert_contains "$(page_text)" 'Partly updated'
    browse "$PAGES/details"
    assert_contains "$(page_text)" \
        "Image Version $OLD_IMAGE Partly updated Wanted: $NEW_IMAGE. login, worker-1: $OLD_IMAGE."
    assert_contains "$body" "href=\"$PAGES/actions/update-image?image=$NEW_IMAGE\""
    assert_contains "$body" "href=\"$PAGES/actions/update-image?image=$OLD_IMAGE\""
}

@test "going back ends it" {
    browse "$PAGES/actions/update-image?image=$OLD_IMAGE"
    assert_contains "$(tr -d '\n' <<<"$body" | grep -oE '<input [^>]* checked[^>]*>')" "value=\"$OLD_IMAGE\""
    change lab update-image "$(setting image "$OLD_IMAGE")"
    assert_equal "$(gaps)" ''
    assert_lacks "$(details)" Partly
}

@test "a lifecycle script that is added later is partly applied until every node has run it" {
    api PUT /clusters/lab/lifecycle-script "$(setting lifecycle_script '#!/bin/sh
[ "$DROVER_NODE" != login ] || [ -e /shared/mended ]')"
    assert_equal "$(gaps)" lifecycle-script:controller,login,worker-1
    change lab reconfigure '{}' failed
    assert_equal "$(gaps)" lifecycle-script:login
    assert_contains "$(details)" 'Partly applied login: yet to run it with success.'
    on_node lab login touch /shared/mended
    change lab reconfigure
    assert_equal "$(gaps)" ''
}

@test "keys and rules that miss the login node are not shown as its own, and follow when it answers" {
    add_key desktop
    cut_off login
    change lab update-ssh-keys '{"ssh_keys": ["desktop"]}' failed
    api GET /clusters/lab
    assert_json .ssh_keys '["laptop"]'
    api POST /security-groups/ssh/rules '{"protocol": "tcp", "ports": "8888", "source": "10.0.0.0/8"}'
    wait_for_operation "$(sql "select max(id) from operations where kind = 'firewall'")" failed
    assert_equal "$(gaps)" 'root-keys:login firewall:login'
    assert_contains "$(details)" 'SSH Keys laptop Partly applied Wanted: desktop. login: laptop.'

    sql "update operations set finished_at = finished_at - interval '1 minute' where state = 'failed'"
    reconnect login
    wait_until 120 gaps_are ''
    SSH_KEY=desktop on_login lab 'nft list ruleset | grep -q 8888'
    assert_json .ssh_keys '["desktop"]'
}

@test "a worker that misses a Slurm configuration or a member is named, and catches up" {
    cut_off worker-1
    configure lab "$(setting extra_conf KillWait=31)"
    api POST /clusters/lab/members "$(jq -n --rawfile key "$CONSOLE/laptop.key.pub" '{login: "ada", public_keys: [$key]}')"
    assert_code 202
    wait_until 120 operation_has_ended "$(json .operation)"
    assert_equal "$(gaps)" 'slurm:worker-1 members:worker-1'
    assert_contains "$(details)" 'Wanted: version 1. worker-1: may have another version.'
    reconnect worker-1
    wait_until 120 gaps_are ''
    on_node lab worker-1 sh -c 'id ada && grep -qi KillWait=31 /run/slurm/conf/slurm.conf'
}

@test "scaling to the present size changes nothing, and new workers are named until they are in service" {
    change lab scale '{"workers": 1}'
    assert_json .title 'Keep the size of 1 worker'
    api PUT /clusters/lab/lifecycle-script "$(setting lifecycle_script $'#!/bin/sh\nsleep 600')"
    start_change lab scale '{"workers": 2}'
    assert_contains "$(details)" 'Number of Nodes 2 Partly applied Wanted: 2 in service. worker-2: not in service.'
    cancel_operation "$operation"
    assert_equal "$(gaps)" ''
    assert_answers_match_openapi
}
