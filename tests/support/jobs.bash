# shellcheck disable=SC2154 # `code` is from request.bash
# Jobs, through Slurm's own commands and through the API.

CLUSTERS=(old new)

# For setup_file: a console with the cluster "old" on Slurm 22.05, and "new" on the default image.
start_old_and_new() {
    start_console
    submit_cluster old '{"image": "v1-slurm22.05-debian12"}'
    create_cluster new
    wait_for_status old Running
}

# A command on the controller of the cluster in `cluster`.
slurm() {
    on_node "$cluster" controller "$@"
}

# submit_job CLUSTER SCRIPT [SBATCH_OPTION...]: from /shared, as JOB_USER or root. Prints the id.
submit_job() {
    on_node "$1" login setpriv --reuid "${JOB_USER:-root}" --regid "${JOB_USER:-root}" --init-groups \
        env --chdir=/shared sbatch --parsable "${@:3}" --wrap "$2"
}

# submit SCRIPT [SBATCH_OPTION...]: to the cluster in `cluster`.
submit() {
    submit_job "$cluster" "$@"
}

# answer_has PATH FILTER: for wait_until.
answer_has() {
    api GET "$1" && [[ $code == 200 ]] && json --exit-status "$2" >/dev/null
}

# wait_for_answer PATH FILTER
wait_for_answer() {
    wait_until 60 answer_has "$1" "$2" || fail "the last answer: ${body:0:3000}"
}

# wait_for_end_in_queue JOB: the API may tell of a short job from accounting first, which knows less than the queue.
wait_for_end_in_queue() {
    api POST "/clusters/$cluster/refresh"
    wait_until 60 has_rows "live_jobs where cluster_id = $(cluster_id "$cluster") and id = '$1' and ended_at is not null"
}

# run_task PATH [JSON]: starts a short task below a cluster, and leaves its outcome as the last answer.
run_task() {
    api POST "$@"
    assert_code 202
    wait_for_answer "$(cut -d / -f 1-3 <<<"$1")/tasks/$(json .task)" .finished_at
}

# on_both FUNCTION: calls it for each of CLUSTERS at once, with `cluster` and `jobs` set.
on_both() {
    local cluster pids=() pid status=0
    for cluster in "${CLUSTERS[@]}"; do
        # shellcheck disable=SC2034 # for the function
        (jobs=/clusters/$cluster/jobs && "$1") &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid" || status=1
    done
    return $status
}
