# shellcheck shell=bash
# For slurmctld's service on a registered machine: whether another machine has become the controller. It needs no
# console. The other nodes' firewalls answer a former controller's call with an error that nothing else gives.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

SHUT_OUT=$STATE/shut-out

# Sets `against` and `in_favour` to how many of some other nodes take this machine for a former controller, and for one
# of their own. No other node listens on the controller's port, so those refuse the call.
poll_nodes() {
    local address answers
    answers=$(awk -v own=" $(hostname -I) " 'NF && !index(own, " " $1 " ") { print $1 }' "$STATE/hosts" | sort -u |
        shuf --head-count 16 | while read -r address; do
        # shellcheck disable=SC2016 # for the inner shell
        LC_ALL=C timeout 2 bash -c 'exec 3<>"/dev/tcp/$0/6817"' "$address" 2>&1 &
    done) || true
    against=$(grep -cE 'connect: (Protocol not available|Permission denied)' <<<"$answers") || true
    in_favour=$(grep -c 'connect: Connection refused' <<<"$answers") || true
}

# Silence changes nothing. One node that has missed a change is outvoted.
is_in_office() {
    local against in_favour
    [[ -e $STATE/cluster ]] || return 0
    poll_nodes
    if ((against > in_favour)) && [[ ! -e $SHUT_OUT ]]; then
        echo "$(date --iso-8601=seconds) Another machine has become the controller, so slurmctld stays off here"
        : >"$SHUT_OUT"
        sync "$STATE"
    elif ((in_favour > against)); then
        rm -f "$SHUT_OUT"
    fi
    [[ ! -e $SHUT_OUT ]]
}

await_office() {
    until is_in_office; do
        nap 10
    done
}

# For a machine that was cut off when it was replaced, and is back.
stop_once_replaced() {
    [[ -e $STATE/cluster ]] || return 0
    while serving_and nap 15; do
        is_in_office || kill -TERM $$
    done
}
