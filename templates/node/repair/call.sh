#!/bin/bash
# On the controller: tries slurmd's port on each of the `workers`, a line of NAME ADDRESS each. A refusal is an answer
# too, since only a running kernel sends one.
# shellcheck source=../kit/common.sh
. kit/common.sh

call() {
    local complaint
    # shellcheck disable=SC2016 # the inner shell expands it
    if complaint=$(LC_ALL=C timeout 3 bash -c 'exec 3<>"/dev/tcp/$0/6818"' "$2" 2>&1) || [[ $complaint == *refused* ]]; then
        echo "answered $1"
    elif [[ ! $complaint || $complaint == *'No route to host'* ]]; then
        echo "silent $1"
    fi
}

controller_answers || die "The controller does not answer"
while read -r name address; do
    [[ ! $name ]] || call "$name" "$address" &
done <workers
wait
