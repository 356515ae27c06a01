# shellcheck disable=SC2154 # `code` is from request.bash
# The operator's part, through the API.

# add_site [JSON]: the pool site "lab" with the plan "lab-cpu"; the members of JSON are added to the site's.
add_site() {
    api POST /api/v1/sites "$(jq -nc --argjson more "${1:-null}" '{name: "lab", title: "Lab", provider: "pool"} + $more')"
    assert_code 201
    api POST /api/v1/plans '{"name": "lab-cpu", "site": "lab", "title": "Lab server", "cpus": 1, "memory_mib": 1024}'
    assert_code 201
}

# trust_console NAME [USER]
trust_console() {
    api GET /api/v1/console-key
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
