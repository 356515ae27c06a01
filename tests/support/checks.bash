# shellcheck shell=bash
# Active checks on the cluster "lab".

# start_check JSON: sets `operation`.
start_check() {
    api POST /clusters/lab/actions/check "$1"
    assert_code 202
    operation=$(json .operation)
}

run_check() {
    start_check "$1"
    wait_for_operation "$operation"
}

# results FILTER: of the operation, through jq.
results() {
    api GET '/clusters/lab/checks?limit=500'
    json "[.items[] | select(.operation == $operation)] | sort_by(.node, .test) | $1"
}

# "NODE/TEST=VERDICT" for each of the operation's results that is no pass.
not_passed() {
    results 'map(select(.verdict != "passed") | "\(.node)/\(.test)=\(.verdict)") | join(" ")'
}

in_slurm() {
    on_node lab controller "$@"
}

reason_of() {
    in_slurm sinfo --noheader --Node --partition=main --nodes="$1" --format=%E
}

checks_running() {
    [[ $(in_slurm squeue --all --noheader --partition=drover-check --states=RUNNING | wc -l) == "$1" ]]
}

assert_nothing_left() {
    assert_equal "$(in_slurm scontrol --all show partitions | grep -c drover-check)" 0
    assert_equal "$(in_slurm scontrol show reservations | grep -c drover-check)" 0
    assert_equal "$(sql 'select count(*) from check_jobs')" 0
}
