# shellcheck disable=SC2154 # `code` is from request.bash
# Changes to a cluster's Slurm configuration.

# start_configure CLUSTER JSON: sets `operation`.
start_configure() {
    api POST "/clusters/$1/actions/configure" "$2"
    assert_code 202
    operation=$(json .operation)
}

# configure CLUSTER JSON [STATE]: the operation is the last answer afterwards.
configure() {
    start_configure "$1" "$2"
    wait_for_operation "$operation" "${3:-succeeded}"
}

# setting KEY TEXT [KEY TEXT...]: a JSON object of texts.
setting() {
    jq --null-input --compact-output '[$ARGS.positional as $a | range(0; $a | length; 2) | {($a[.]): $a[. + 1]}] | add' --args "$@"
}

# configure_fails CLUSTER JSON refused|'rolled back' PART_OF_THE_ERROR: and the controller answers afterwards.
configure_fails() {
    configure "$1" "$2" failed
    assert_contains "$(json .error)" "$4"
    api GET "/clusters/$1/configuration/versions"
    assert_json '.items[0].state' "$3"
    assert_contains "$(on_node "$1" login scontrol ping)" 'is UP'
}

configure_is_refused() {
    configure_fails "$1" "$(setting extra_conf NoSuchKey=1)" refused NoSuchKey
}

configure_is_rolled_back() {
    configure_fails "$1" "$(setting controller_prolog $'#!/bin/bash\nexit 1')" 'rolled back' 'exited with 1'
}

# slurm_value CLUSTER KEY: as the controller has it.
slurm_value() {
    on_node "$1" login scontrol show config | sed -n "s/^$2 *= //p"
}
