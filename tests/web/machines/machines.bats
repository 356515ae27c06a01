# shellcheck disable=SC2154 # the helpers set code and body
# The registry's rules. The runner is held, so no machine is reached, and the tests say themselves which have passed.
load ../../support/all

setup_file() {
    start_console
    wait_until 60 pgrep -P "$(service_pid drover)" -x drover-runner
    RUNNER=$(pgrep -P "$(service_pid drover)" -x drover-runner)
    export RUNNER
    kill -STOP "$RUNNER"
    api POST /api/v1/sites '{"name": "lab", "title": "Lab", "provider": "pool"}'
    api POST /api/v1/plans '{"name": "small", "site": "lab", "title": "Small", "cpus": 1, "memory_mib": 256}'
    api POST /api/v1/volumes '{"name": "data", "site": "lab", "kind": "sfs", "source": "/srv", "projects": ["default"]}'
    assert_code 201
}

teardown_file() {
    sql "update operations set state = 'cancelled'"
    kill -CONT "$RUNNER"
    remove_console
}
teardown() { show_console_log; }

import() {
    api POST "/api/v1/machine-imports$1" "$(printf '%b' "$2")"
}

create() {
    api POST /clusters "$(jq -n --arg name "$1" --argjson workers "$2" '{$name, $workers, plan: "small", ssh_keys: ["own"],
        image: "v1-slurm24.11-debian13", volumes: [{name: "data", mount_path: "/data"}], security_groups: ["ssh"]}')"
}

assert_fault() {
    assert_code 422
    [[ $(json ".errors[] | select(.field == \"$1\") | .message") == *"$2"* ]] || fail "expected '$2' for $1 in: $body"
}

@test "what would reach ssh's arguments is refused unless it is plain" {
    local field value
    while read -r field value; do
        api POST /api/v1/machines "$(jq -n --arg field "$field" --arg value "$value" \
            '{address: "127.0.0.9", plan: "small"} + {($field): $value}')"
        assert_fault "$field" ''
    done <<'EOT'
address -oProxyCommand=x
address a;b
address 127.1
address n[1-999999999]
user -l
user a b
port 65536
jump_host a%h
jump_host root@:22
switch a,b
node_address localhost
name ../x
fingerprint MD5:00
site local
plan none
EOT
    assert_equal "$(sql 'select count(*) from machines')" 0
}

@test "a hostlist registers each of its names once" {
    api POST /api/v1/machines '{"address": "ops@127.0.1.[1-3]:1", "name": "gpu[01-03]", "plan": "small"}'
    assert_code 201
    assert_json '[.items[] | "\(.name) \(.user) \(.address) \(.port) \(.site)"][2]' 'gpu03 ops 127.0.1.3 1 lab'
    api POST /api/v1/machines '{"address": "127.0.1.[3-4]", "port": 1, "plan": "small"}'
    assert_fault address 'registered already, as gpu03'
}

@test "a CSV is previewed, and registered whole or not at all" {
    local good='\xEF\xBB\xBFRack A\r\nHostname;IP Address;Site;Plan;Owner\r\nhead1;127.0.2.1:1;lab;Service;x\r\n;;;\r\nhead2;127.0.2.2:1;lab;service;y\r\n'
    import '' "${good}head3;127.0.2.1:1;;small\r\nhead4;127.0.2.4:1;;big;"
    assert_fault file 'Line 6, address: 127.0.2.1 is listed twice'
    assert_fault file 'Line 7, plan: There is no plan named "big"'
    import '?dry_run=true' "$good"
    assert_json '[.items[].name, .ignored_columns[]]' '["head1","head2","Owner"]'
    assert_equal "$(sql 'select count(*) from machines')" 3
    import '' "$good"
    assert_code 201
}

@test "only good, free machines count, and they must run the image's system" {
    ssh-keygen -q -t ed25519 -N '' -f "$BATS_TEST_TMPDIR/key"
    api POST /ssh-keys "$(jq -n --rawfile public_key "$BATS_TEST_TMPDIR/key.pub" '{name: "own", $public_key}')"
    sql "update volumes set health = 'healthy'"
    create early 1
    assert_fault plan 'Inventory not available'
    sql "update machines set passed = true, os_release = 'bookworm' where plan_id is not null"
    api POST /api/v1/machines/gpu03/maintenance '{"reason": "New fan"}'
    assert_json .state maintenance
    api GET /plans
    assert_json '.items[] | select(.name == "small") | .free_nodes' 2
    create early 1
    assert_fault plan 'Other free machines run bookworm'
    sql "update machines set os_release = 'trixie'"
    create early 1
    assert_fault plan 'no free service machine'
}

@test "of creates at the same moment, only one gets the machines; one service machine takes both roles" {
    sql "update machines set passed = true where name = 'head1'"
    local number pids=()
    for number in 1 2 3 4; do
        (create "race-$number" 1 && echo "$code" >>"$BATS_TEST_TMPDIR/codes") &
        pids+=($!)
    done
    wait "${pids[@]}"
    assert_equal "$(sort "$BATS_TEST_TMPDIR/codes" | xargs)" '202 422 422 422'
    assert_equal "$(sql 'select m.name, n.name, is_login from nodes n left join machines m on m.node_id = n.id order by n.id' | xargs)" \
        'head1|controller|t gpu01|worker-1|f'
    api GET /plans
    assert_json '.items[] | select(.name == "small") | .free_nodes' 1
}

@test "a machine in use keeps its place, and a free one is checked again after a change" {
    api DELETE /api/v1/machines/gpu01
    assert_code 409
    api PATCH /api/v1/machines/gpu01 '{"plan": "service"}'
    assert_fault plan 'cannot change while'
    api PATCH /api/v1/machines/gpu02 '{"switch": "leaf1"}'
    assert_json '[.state, .switch, .user, .checking]' '["unchecked","leaf1","ops",true]'
    api DELETE /api/v1/machines/gpu03/maintenance
    assert_json .state unchecked
    api POST /api/v1/machines/gpu03/mark-clean
    assert_code 409
    api GET '/api/v1/machines?state=in_use&plan=service'
    assert_json '[.items[].name]' '["head1"]'
    assert_answers_match_openapi
}
