# shellcheck disable=SC2154 # `code` is from request.bash
# The operator's part, through the API.

# add_site [JSON]: the pool site "lab" with the plan "lab-cpu"; the members of JSON are added to the site's.
add_site() {
    api POST /api/v1/sites "$(jq -nc --argjson more "${1:-null}" '{name: "lab", title: "Lab", provider: "pool"} + $more')"
    assert_code 201
    api POST /api/v1/plans '{"name": "lab-cpu", "site": "lab", "title": "Lab server", "cpus": 1, "memory_mib": 1024}'
    assert_code 201
}

# The runner makes the key soon after its first start.
console_has_key() {
    api GET /api/v1/console-key
    [[ $code == 200 ]]
}

# trust_console NAME [USER]
trust_console() {
    wait_until 60 console_has_key
    authorize "$1" "${2:-root}" "$(json .public_key)"
}

# register_machine NAME PLAN [JSON]: with its fingerprint, so that it needs no accepting. Does not wait for preflight.
register_machine() {
    trust_console "$1" "$(jq -r '.user // "root"' <<<"${3:-null}")"
    api POST /api/v1/machines "$(jq -nc --arg name "$1" --arg plan "$2" --arg address "$(machine_address "$1")" \
        --arg fingerprint "$(machine_fingerprint "$1")" --argjson more "${3:-null}" \
        '{$name, $plan, $address, $fingerprint, site: "lab"} + $more')"
    assert_code 201
}

machine_is_settled() {
    api GET "/api/v1/machines/$1"
    json --exit-status '.state != "unchecked" and (.checking | not)' >/dev/null
}

# wait_for_machine NAME STATE
wait_for_machine() {
    wait_until 180 machine_is_settled "$1"
    assert_json .state "$2"
}

volume_is_checked() {
    api GET "/api/v1/volumes/$1"
    [[ $(json .health.state) == healthy ]]
}

# add_volume NAME JSON: granted to the project "default"; returns when it may be mounted.
add_volume() {
    api POST /api/v1/volumes "$(jq -nc --arg name "$1" --argjson more "$2" \
        '{$name, site: "lab", kind: "sfs", projects: ["default"]} + $more')"
    assert_code 201
    wait_until 120 volume_is_checked "$1" || fail "$body"
}

lab_image() {
    "$checkout/tests/machines/support/image" "$MACHINE_RELEASE"
}

# lab_cluster [JSON]: for submit_cluster and create_cluster. It needs a volume named "srv".
lab_cluster() {
    lab_image | jq -c --argjson more "${1:-null}" '{plan: "lab-cpu", image: .name, volumes: [{name: "srv", mount_path: "/shared"}]} + $more'
}

# machine_of CLUSTER NODE
machine_of() {
    sql "select m.name from machines m join nodes n on n.id = m.node_id
         where n.cluster_id = $(cluster_id "$1") and n.name = '$2'"
}

end_cluster() {
    api POST "/clusters/$1/actions/terminate" '{}'
    assert_code 202
    wait_for_operation "$(json .operation)"
}

machine_work_has_ended() {
    api GET "/api/v1/machines/$1/work"
    [[ $(json .state) =~ ^(succeeded|failed)$ ]]
}

# machine_work NAME WORK [STATE]
machine_work() {
    api POST "/api/v1/machines/$1/$2" '{}'
    assert_code 202
    wait_until 180 machine_work_has_ended "$1"
    assert_json .state "${3:-succeeded}"
}

# assert_released NAME...: the machine is free, and holds nothing of a cluster.
assert_released() {
    local name
    for name; do
        wait_for_machine "$name" free
        assert_equal "$(on_machine "$name" find /etc /var/log /run /var/lib/drover -ipath '*drover*' -type f ! -name drover.lock \
            ! -name last-cluster | sort | xargs)" '/var/lib/drover/fence /var/lib/drover/installed-packages'
        assert_equal "$(on_machine "$name" nft list ruleset)" ''
        refute on_machine "$name" grep -rsi drover.writes /etc/hosts /etc/slurm /root/.ssh
        refute on_machine "$name" pgrep -l 'slurm|munge|mariadb|sshfs|sleep'
    done
}

# For teardown.
show_machine_logs() {
    say '--- the end of the logs on the machines'
    tail -n 5 "$LAB"/machines/*/root/var/log/drover/{boot,slurmd,slurmctld,volumes}.log 2>/dev/null || true
}
