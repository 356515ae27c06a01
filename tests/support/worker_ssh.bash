# shellcheck disable=SC2154,SC2016 # variables of the other support files, and of remote shells
# SSH to workers as the member named in SSH_MEMBER, of the cluster named in MEMBERS_CLUSTER.

# Gives the member a laptop: the API's lines as they are, then their key. It refuses a host key that has changed.
copy_ssh_config() {
    members_api GET "/members/$SSH_MEMBER"
    printf '%s\n' "$(json .ssh_config)" 'Host *' "IdentityFile $CONSOLE/$SSH_MEMBER.key" 'IdentitiesOnly yes' \
        'IdentityAgent none' 'BatchMode yes' 'StrictHostKeyChecking accept-new' 'GlobalKnownHostsFile /dev/null' \
        "UserKnownHostsFile $(laptop_config).known" 'KexAlgorithms curve25519-sha256' >"$(laptop_config)"
}

laptop_config() {
    echo "$CONSOLE/$MEMBERS_CLUSTER-$SSH_MEMBER.config"
}

laptop_ssh() {
    timeout 300 ssh -F "$(laptop_config)" "$@" 3>&- 4>&-
}

# jump WORKER COMMAND: through ProxyJump.
jump() {
    laptop_ssh "$MEMBERS_CLUSTER-$1" "${@:2}"
}

at_login() {
    laptop_ssh "$MEMBERS_CLUSTER" "$@"
}

# hop WORKER COMMAND: from the login node, with no key, no agent and no question about the host key.
hop() {
    at_login "ssh -o BatchMode=yes -o StrictHostKeyChecking=yes $1 ${2@Q}"
}

state_is() {
    [[ $(at_login "squeue --noheader --states=all --jobs=$1 --format=%T" | sort -u) == "$2" ]]
}

# hold_job SBATCH_OPTIONS: sets `job`, which runs until it is cancelled.
hold_job() {
    job=$(at_login "sbatch --parsable --output=/dev/null $1 --wrap 'exec sleep 3600'")
    wait_until 120 state_is "$job" RUNNING
}

cancel_job() {
    at_login "scancel $1"
    wait_until 120 state_is "$1" CANCELLED
}

# assert_refused TEXT jump|hop WORKER
assert_refused() {
    local said
    ! said=$("${@:2}" true 2>&1) || fail "$3 let the member in"
    assert_contains "$said" "$1"
}

# What a session leaves running. It has an empty environment, and neither the session's terminal nor its parent.
export LEAVE_BEHIND='setsid --fork env -i bash -c "exec -a left-behind sleep 3600" </dev/null &>/dev/null'
