#!/bin/bash
# On the controller: tries slurmd's port on each of the `workers`, a line of NAME ADDRESS each. A refusal is an answer
# too, since only a running kernel sends one. But a kernel also answers for a machine whose programs or shutdown hang,
# so once Slurm has given a worker up, it is silent.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

call() {
    local complaint
    # shellcheck disable=SC2016 # the inner shell expands it
    if [[ ${states[$1]:-} == DOWN*NOT_RESPONDING* ]]; then
        echo "silent $1"
    elif complaint=$(LC_ALL=C timeout 3 bash -c 'exec 3<>"/dev/tcp/$0/6818"' "$2" 2>&1) || [[ $complaint == *refused* ]]; then
        echo "answered $1"
    elif [[ ! $complaint || $complaint == *'No route to host'* ]]; then
        echo "silent $1"
    fi
}

read_nodes
while read -r name address; do
    [[ ! $name ]] || call "$name" "$address" &
done <workers
wait
