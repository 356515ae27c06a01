# shellcheck disable=SC2154 # `code` is from request.bash
# Keys and clusters, through the API.

# `make test IMAGE=NAME` gives that image to every cluster that names none, and to those that ask for the newer Slurm.
CHOSEN_IMAGE=${IMAGE:-}
# shellcheck disable=SC2034 # for the tests
NEWER_IMAGE=${CHOSEN_IMAGE:-v3-slurm24.11-debian13} NEWEST_IMAGE=${CHOSEN_IMAGE:-v3-slurm26.05-debian14}

# release_of IMAGE: such as 24.11.
release_of() {
    sql "select slurm_version from images where name = '$1'"
}

# make_key [NAME]: a key pair in CONSOLE/NAME.key and CONSOLE/NAME.key.pub. The default name is "laptop".
make_key() {
    ssh-keygen -q -t ed25519 -N '' -C "${1:-laptop}" -f "$CONSOLE/${1:-laptop}.key"
}

add_key() {
    local name=${1:-laptop}
    make_key "$name"
    api POST /ssh-keys "$(jq -n --arg name "$name" --rawfile public_key "$CONSOLE/$name.key.pub" '$ARGS.named')"
    assert_code 201
}

# cluster_json NAME [JSON]: a request for two local-gpu8 workers; the members of JSON replace its own.
cluster_json() {
    jq --null-input --compact-output --arg name "$1" --argjson changes "${2:-null}" --arg image "$CHOSEN_IMAGE" \
        '{$name, plan: "local-gpu8", workers: 2, ssh_keys: ["laptop"], security_groups: ["ssh"],
          volumes: [{name: "shared", mount_path: "/shared"}]} + ({$image} | select(.image != "") // {}) + $changes'
}

have_key() {
    [[ -e $CONSOLE/laptop.key ]] || add_key laptop
}

# submit_cluster NAME [JSON]: adds the key "laptop" if need be, and sets `operation`.
submit_cluster() {
    have_key
    api POST /clusters "$(cluster_json "$@")"
    assert_code 202
    # shellcheck disable=SC2034
    operation=$(json .operation)
}

create_cluster() {
    submit_cluster "$@"
    wait_for_status "$1" Running
}

cluster_status() {
    api GET "/clusters/$1"
    json .status
}

cluster_id() {
    sql "select max(id) from clusters where name = '$1'"
}

status_is_one_of() {
    api GET "/clusters/$1"
    [[ $code == 200 ]] && json --exit-status '.status | IN($ARGS.positional[])' --args "${@:2}" >/dev/null
}

# show_failure OPERATION: its error, and the end of what its failed scripts printed.
show_failure() {
    api GET "/api/v1/projects/$(sql "select name from projects
        where id = (select project_id from operations where id = $1)")/operations/$1"
    json '.error, (.steps[]?.outputs[] | select(.exit_code != 0) | .node, .output[-2000:])'
}

# wait_for_status NAME STATUS: gives up at once if the cluster fails instead.
wait_for_status() {
    if ! wait_until 300 status_is_one_of "$1" "$2" Failed || ! assert_json .status "$2"; then
        show_failure "$(sql "select max(id) from operations where cluster_id = $(cluster_id "$1")")" >&2
        return 1
    fi
}

operation_has_ended() {
    api GET "/operations/$1"
    [[ $(json .state) =~ ^(succeeded|failed|cancelled)$ ]]
}

# wait_for_operation ID [STATE]
wait_for_operation() {
    wait_until 300 operation_has_ended "$1"
    assert_json .state "${2:-succeeded}"
}

# ssh_options [KEY]: sets `ssh_options` to use that key and nothing of the developer's own set-up.
ssh_options() {
    ssh_options=(-F /dev/null -i "$CONSOLE/${1:-laptop}.key" -o IdentitiesOnly=yes -o IdentityAgent=none
        -o BatchMode=yes -o ConnectTimeout=30 -o LogLevel=ERROR -o StrictHostKeyChecking=no
        -o UserKnownHostsFile=/dev/null -o KexAlgorithms=curve25519-sha256)
}

# on_login CLUSTER COMMAND: as root, at the address that the API gives, with the key named in SSH_KEY.
on_login() {
    api GET "/clusters/$1"
    ssh_options "${SSH_KEY:-}"
    timeout 120 ssh "${ssh_options[@]}" -p "$(json .ssh.port)" "root@$(json .ssh.host)" "${@:2}"
}

# on_node CLUSTER NODE COMMAND...: enters a local node from the host, without SSH.
on_node() {
    drover local enter "$(cluster_id "$1")" "${@:2}"
}

# The host's ids of all the processes on the cluster's nodes.
node_pids() {
    local node namespace
    for node in $(sql "select name from nodes where cluster_id = $(cluster_id "$1")"); do
        namespace=$(on_node "$1" "$node" stat --dereference --format %i /proc/1/ns/pid)
        ps -e -o pid=,pidns= | awk -v namespace="$namespace" '$2 == namespace { print $1 }'
    done
}

# Turns lines of PID into PID:START, since a busy test run gives a pid out again within minutes.
with_start_times() {
    local pid stat fields
    while read -r pid; do
        { read -r stat <"/proc/$pid/stat"; } 2>/dev/null || continue
        read -ra fields <<<"${stat##*) }"
        echo "$pid:${fields[19]}"
    done
}

# assert_all_gone PID:START...
assert_all_gone() {
    local process pid
    (($#)) || fail 'expected some processes to look for'
    for process; do
        [[ $process == *:* ]] || fail "expected PID:START, got $process"
        pid=${process%:*}
        process_gone "$pid" || [[ $(with_start_times <<<"$pid") != "$process" ]] ||
            fail "still running: $(ps -o pid=,args= -p "$pid")"
    done
}
