# shellcheck disable=SC2154 # variables of request.bash and cluster.bash
# Live changes to the cluster "lab": its volumes, addresses and security groups.

# change METHOD PATH JSON [STATE]: below the cluster. Waits for the operation, which is then the last answer.
change() {
    api "$1" "/clusters/lab$2" "$3"
    assert_code 202
    wait_for_operation "$(json .operation)" "${4:-}"
}

mounts() {
    api GET /clusters/lab/volumes
    json '[.items[] | "\(.mount_path):\(.state)"] | join(" ")'
}

# address_of KIND [FIELD]
address_of() {
    api GET /clusters/lab/network
    json --arg kind "$1" ".addresses[] | select(.kind == \$kind) | .${2:-address}"
}

# ssh_at HOST [SSH_OPTION...]: logs in at the port that the API gives.
ssh_at() {
    api GET /clusters/lab
    ssh_options
    timeout 60 ssh "${ssh_options[@]}" "${@:2}" -p "$(json .ssh.port)" "root@$1" true
}

# assert_all_answer COUNT: the cluster shows so many SSH commands, and each works as it is written.
assert_all_answer() {
    local command commands
    api GET /clusters/lab/network
    mapfile -t commands < <(json '.ssh[].command')
    assert_equal "${#commands[@]}" "$1"
    ssh_options
    for command in "${commands[@]}"; do
        # shellcheck disable=SC2086 # its words
        timeout 60 ssh "${ssh_options[@]}" ${command#ssh } sinfo
    done
    api GET /clusters/lab
    assert_json .ssh.command "${commands[0]}"
}
