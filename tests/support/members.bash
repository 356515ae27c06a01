# shellcheck disable=SC2154 # variables of the other support files
# Members of the cluster named in MEMBERS_CLUSTER. Each has a key under their login name.

members_api() {
    api "$1" "/clusters/$MEMBERS_CLUSTER$2" "${@:3}"
}

# apply METHOD PATH [JSON]: a change that must succeed.
apply() {
    members_api "$@"
    assert_code 202
    wait_for_operation "$(json .operation)"
}

# member_json LOGIN [JSON]
member_json() {
    jq -nc --arg login "$1" --rawfile key "$CONSOLE/$1.key.pub" --argjson more "${2:-null}" '{$login, public_keys: [$key]} + $more'
}

# add_member LOGIN [JSON]
add_member() {
    [[ -e $CONSOLE/$1.key ]] || make_key "$1"
    apply POST /members "$(member_json "$@")"
}

# as_member LOGIN COMMAND: with the key named in SSH_KEY, or else their own.
as_member() {
    members_api GET ''
    ssh_options "${SSH_KEY:-$1}"
    timeout 120 ssh "${ssh_options[@]}" -p "$(json .ssh.port)" "$1@$(json .ssh.host)" "${@:2}"
}

# answer_is PATH FILTER VALUE
answer_is() {
    members_api GET "$1"
    [[ $(json "$2") == "$3" ]]
}
