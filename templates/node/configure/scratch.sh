#!/bin/bash
# Starts a Slurm daemon on the slurm.conf in a folder, and ends it again. It runs in a network namespace of its own, so it
# reaches nothing. Arguments: the folder, slurmctld or slurmd. Succeeds if the daemon came up.
# shellcheck source=../kit/common.sh
. kit/common.sh

export SLURM_CONF=$1/slurm.conf
ip link set lo up
# The resolver finds nothing on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
if [[ $2 == slurmctld ]]; then
    exec_as slurm slurmctld -D -i -f "$SLURM_CONF" >"$1/output" 2>&1 &
    is_up=(controller_answers)
else
    slurmd -D -N scratch -f "$SLURM_CONF" >"$1/output" 2>&1 &
    is_up=(is_listening 6818)
fi
daemon=$!
trap 'disown -a; kill -KILL "$daemon" 2>/dev/null || true' EXIT

has_settled() {
    kill -0 "$daemon" 2>/dev/null || exit 1
    "${is_up[@]}"
}

wait_until 40 has_settled
