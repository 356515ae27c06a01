#!/bin/bash
# Runs one job on an idle worker, and reports which and where. If no worker is idle, it reports a busy one.
# shellcheck source=../kit/test-partition.sh
. kit/test-partition.sh
# shellcheck source=../kit/mpi.sh
. kit/mpi.sh

options=(--job-name=drover-test --comment=drover-trial --nodes=1 --ntasks=1 --exclusive --time=3 --priority=TOP
    --immediate=90 --chdir=/ --quiet)

# worker_in PATTERN: sets `node` to the first whose state matches.
worker_in() {
    local states
    states=$(rows_of sinfo --all --Node --format='%N %t') || no_answer
    node=$(awk -v wanted="^($1)\$" '$2 ~ wanted && !n++ { print $1 }' <<<"$states")
    [[ $node ]]
}

# The workers of a creation have no job but Drover's own test, which may still be ending.
has_settled() {
    worker_in "$free" || { [[ ! -e is-reserved ]] && ! worker_in 'comp.?'; }
}

report_busy() {
    ! worker_in '(alloc|mix|comp|drng|drain|resv|maint)[-+$]?' || echo "busy: $node"
    exit 0
}

# Slurm refuses while the job's epilog runs.
delete_test_partition() {
    wait_until 90 scontrol delete "PartitionName=$RESERVATION" 2>/dev/null || true
}

require_srun
[[ -e is-reserved ]] && free=maint || free='idle|plnd'
wait_until 60 has_settled || true
worker_in "$free" || report_busy
if [[ -e is-reserved ]]; then
    options+=(--partition=main --reservation="$RESERVATION")
else
    # In a higher tier the test job might preempt a job that takes the worker first.
    make_test_partition 1
    trap delete_test_partition EXIT
    options+=(--partition="$RESERVATION")
fi
# shellcheck disable=SC2016 # the job expands it
if output=$(srun "${options[@]}" --nodelist="$node" /bin/sh -c 'echo "job: $SLURM_JOB_ID"' 2>&1); then
    echo "$output"
    echo "node: $node"
elif [[ $output == *@(nodes are busy|Immediate execution impossible|not available \(down)* ]]; then
    echo "Another job took $node first"
    echo "busy: $node"
else
    echo "$output"
    output=$(head -n 2 <<<"$output")
    die "The test job failed on $node: ${output//$'\n'/; }"
fi
