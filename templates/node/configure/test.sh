#!/bin/bash
# Runs one job on an idle worker, and reports which and where. It reports neither if no worker is free.
# shellcheck source=../kit/common.sh
. kit/common.sh

options=(--job-name=drover-test --comment=drover-trial --partition=main --nodes=1 --ntasks=1 --exclusive --time=3
    --priority=TOP --immediate=90 --chdir=/ --mpi=none --quiet)
wanted=idle
if [[ -e is-reserved ]]; then
    options+=(--reservation=drover-test)
    wanted=maint
fi

find_worker() {
    node=$(sinfo --noheader --Node --partition=main --format='%N %t' | awk -v wanted="$wanted" '$2 == wanted && !n++ { print $1 }')
    [[ $node ]]
}

is_clearing() {
    [[ $(sinfo --noheader --partition=main --format=%t) == *comp* ]]
}

has_settled() {
    find_worker || ! is_clearing
}

wait_until 10 has_settled || true
find_worker || exit 0
# shellcheck disable=SC2016 # the job expands it
if output=$(srun "${options[@]}" --nodelist="$node" /bin/sh -c 'echo "job: $SLURM_JOB_ID"' 2>&1); then
    echo "$output"
    echo "node: $node"
elif [[ $output == *@(nodes are busy|Immediate execution impossible|not available \(down)* ]]; then
    echo "Another job took $node first"
elif [[ $output == *@(inactive or drain|accounting/QOS policy|time limit is invalid)* ]]; then
    echo "Root has closed or limited main, so no job was tried"
else
    echo "$output"
    output=$(head -n 2 <<<"$output")
    die "The test job failed on $node: ${output//$'\n'/; }"
fi
