#!/usr/bin/env bats
# Security groups, as the host outside a cluster meets them.

load ../../support/all

setup_file() {
    DROVER_OPERATOR_RANGES='127.0.0.77, 2001:db8::1/64' start_console
    api POST /security-groups '{"name": "web", "description": "Dashboards"}'
    assert_code 201
    submit_cluster walled '{"workers": 1, "plan": "local-cpu", "security_groups": ["ssh", "web"]}'
    add_rule web 8471 127.0.0.1
    wait_for_status walled Running
    HOST=$(json .ssh.host)
    export HOST
    # sshd stands in for any service, since it speaks first.
    on_node walled login /usr/sbin/sshd -p 8471 -p 8472 -p 6818 -o PidFile=none </dev/null >/dev/null 2>&1 3>&-
}

teardown_file() {
    remove_console
}

teardown() {
    show_console_log
}

# add_rule GROUP PORTS SOURCE: sets `rule`.
add_rule() {
    api POST "/security-groups/$1/rules" "$(jq -n --arg ports "$2" --arg source "$3" '{protocol: "tcp", $ports, $source}')"
    assert_code 201
    rule=$(json .id)
}

# remove_rule GROUP ID [STATUS]
remove_rule() {
    api DELETE "/security-groups/$1/rules/$2"
    assert_code "${3:-204}"
}

rules_are() {
    api GET /security-groups/web
    [[ $(json '.clusters[0].rules') == "$1" ]]
}

wait_for_rules() {
    wait_until 120 rules_are "${1:-applied}"
}

# answers PORT [FROM]
answers() {
    [[ $(curl --silent --noproxy '*' --max-time "${PATIENCE:-30}" --interface "${2:-127.0.0.1}" "telnet://$HOST:$1" \
        <<<goodbye) == SSH-* ]]
}

@test "a rule that was added during creation is in force after it" {
    wait_for_rules
    answers 8471
    refute answers 8471 127.0.0.9
}

@test "a port opens and closes with its rule, and nothing restarts" {
    before=$(on_node walled controller pgrep 'slurmctld|munged')
    refute answers 8472
    add_rule web '8472 – 8473' 127.0.0.5/8
    assert_json '[.source, .last_port]' '["127.0.0.0/8",8473]'
    wait_for_rules
    answers 8472
    remove_rule web "$rule"
    wait_for_rules
    refute answers 8472
    assert_lacks "$(on_node walled login nft list ruleset)" 8472
    assert_equal "$(on_node walled controller pgrep 'slurmctld|munged')" "$before"
}

@test "of many changes at once none is lost" {
    adding=()
    for port in {8480..8489}; do
        add_rule web "$port" 2001:db8::/32 &
        adding+=($!)
    done
    wait "${adding[@]}"
    wait_for_rules
    assert_equal "$(on_node walled login nft list ruleset | grep -c '2001:db8::/32.*848')" 10
}

@test "Slurm's ports stay closed inside a wider rule" {
    add_rule web 6816-6820 0.0.0.0/0
    wait_for_rules
    PATIENCE=2 refute answers 6818
    remove_rule web "$rule"
}

@test "a change that fails to reach the node is shown as such, and can be applied again" {
    wait_for_rules
    on_node walled login mv /usr/sbin/nft /usr/sbin/nft.away
    add_rule web 8472 127.0.0.1
    wait_for_rules failed
    sign_in
    browse /projects/default/security-groups/web
    assert_contains "$(page_text)" 'walled Not applied'
    on_node walled login mv /usr/sbin/nft.away /usr/sbin/nft
    api POST /security-groups/web/apply
    assert_code 202
    wait_for_rules
    answers 8472
}

@test "a rule that cannot reach the cluster is no reason to let go of the last one that can" {
    api GET /security-groups/ssh
    ipv4=$(json '.rules[] | select(.source == "0.0.0.0/0") | .id')
    remove_rule ssh "$ipv4" 409
    assert_contains "$body" 'last rule that lets SSH in to walled'
    for source in 2001:db8::/32 192.0.2.0/24; do
        api PATCH "/security-groups/ssh/rules/$ipv4" "{\"source\": \"$source\"}"
        assert_code 409
    done
    add_rule web 22 ::/0
    api DELETE /clusters/walled/security-groups/ssh
    assert_code 409
    api POST /clusters "$(cluster_json unreachable '{"security_groups": ["web"]}')"
    assert_json '[.status, .errors[].field]' '[422,"security_groups"]'
    remove_rule web "$rule"
    on_login walled true
}

@test "SSH can be narrowed but not closed, and the operator and the console still get in" {
    api GET /security-groups/ssh
    mapfile -t wide < <(json '.rules[].id')
    add_rule ssh 22 127.0.2.0/24
    remove_rule ssh "${wide[0]}"
    remove_rule ssh "${wide[1]}"
    remove_rule ssh "$rule" 409
    assert_contains "$body" walled
    wait_for_rules
    api GET /clusters/walled
    port=$(json .ssh.port)
    refute answers "$port"
    answers "$port" 127.0.0.77
    assert_contains "$(on_node walled login nft list ruleset)" 2001:db8::/64
    add_rule ssh 22 127.0.0.1
    wait_for_rules
    assert_equal "$(on_login walled 'srun echo ran')" ran
}

@test "a changed operator range reaches the cluster when the console starts" {
    api GET /clusters/walled
    port=$(json .ssh.port)
    stop_console
    DROVER_OPERATOR_RANGES=127.0.0.78 resume_console
    wait_until 60 answers "$port" 127.0.0.78
    wait_for_rules
    refute answers "$port" 127.0.0.77
}

@test "a group can be deleted only once its clusters have ended" {
    api DELETE /security-groups/web
    assert_code 409
    api POST /clusters/walled/actions/terminate
    wait_for_status walled Terminated
    api DELETE /security-groups/web
    assert_code 204
}

@test "a change of rules hides neither a failed creation nor its Retry" {
    creation=$(sql "with made as (
            insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
            select project_id, 'stalled', 'failed', plan_id, image_id, 1, created_by, now() from clusters returning *),
        used as (insert into cluster_security_groups select made.id, g.id, g.name from made, security_groups g)
        insert into operations (project_id, cluster_id, kind, title, state, cancellable, error, created_at)
        select project_id, id, 'create', 'Create', 'failed', true, 'No machine came up', now() from made returning id")
    add_rule ssh 443 ::/0
    api GET /security-groups/ssh
    assert_json '.clusters[0].rules' unopened
    wait_for_operation "$(json '.clusters[0].operation')"
    sign_in
    browse /projects/default/clusters/stalled/details
    assert_contains "$body" 'No machine came up'
    assert_contains "$body" /actions/retry
}

@test "an operator range that is none is named at start" {
    DROVER_OPERATOR_RANGES='10.0.0.0/8 office' run drover routes
    assert_contains "$status $output" '1 '
    assert_contains "$output" '"office"'
}

@test "the answers match the OpenAPI file" {
    assert_answers_match_openapi
}
