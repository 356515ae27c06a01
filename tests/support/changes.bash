# shellcheck disable=SC2154 # `code` is from request.bash
# The actions that change a running cluster, and what Slurm says afterwards.

# start_change CLUSTER ACTION [JSON]: sets `operation`.
start_change() {
    api POST "/clusters/$1/actions/$2" "${3:-"{}"}"
    assert_code 202
    operation=$(json .operation)
}

# finish OPERATION [STATE]: shows what went wrong, if anything did.
finish() {
    wait_for_operation "$@" || fail "$(json '.error, (.steps[].outputs[] | select(.exit_code != 0) | .output)')"
}

# change CLUSTER ACTION [JSON [STATE]]
change() {
    start_change "${@:1:3}"
    finish "$operation" "${4:-succeeded}"
}

waits_in_step() {
    api GET "/operations/$1"
    json --exit-status --arg name "$2" '.steps[] | select(.name == $name) | .state == "waiting"' >/dev/null
}

cancel_operation() {
    api POST "/operations/$1/cancel" '{}'
    assert_code 202
    finish "$1" cancelled
}

# job_field CLUSTER JOB FIELD: as squeue's --Format names it.
job_field() {
    on_login "$1" "squeue --noheader --states=all --jobs=$2 --Format=$3" | xargs
}

job_is() {
    [[ $(job_field "$1" "$2" State) == "$3" ]]
}

# start_job CLUSTER SBATCH_OPTION...: sets `job`, which runs until the file /shared/end-CLUSTER-JOB exists.
start_job() {
    job=$(on_login "$1" "sbatch --parsable --chdir=/ --output=/dev/null ${*:2} \
        --wrap 'until [ -e /shared/end-$1-\$SLURM_JOB_ID ]; do sleep 1; done'")
    wait_until 60 job_is "$1" "$job" RUNNING
}

end_job() {
    on_login "$1" "touch /shared/end-$1-$2"
}

# assert_undisturbed CLUSTER JOB
assert_undisturbed() {
    assert_equal "$(job_field "$1" "$2" State,RestartCnt)" 'RUNNING 0'
}

# reasons CLUSTER: "worker-1 none worker-2 fan".
reasons() {
    on_login "$1" 'sinfo --noheader --Node --partition=main --format="%N %E"' | xargs
}
