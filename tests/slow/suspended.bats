# Slurm dates the end of a suspended job back to its suspension, out of the time for which accounting is read.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/changes
load ../support/jobs
load ../support/releases

setup_file() { start_console; }
teardown_file() { remove_console; }
teardown() { show_console_log && delete_clusters; }

is_read_past() {
    api POST "/clusters/$cluster/refresh"
    [[ $(sql "select read_until > to_timestamp($1) from accounting_marks where cluster_id = $(cluster_id "$cluster")") == t ]]
}

fails_while_suspended() {
    local id jobs=/clusters/$cluster/jobs
    id=$(submit_job "$cluster" 'sleep 900' --chdir=/ --output=/dev/null)
    wait_for_answer "$jobs/$id" '.state == "RUNNING"'
    slurm scontrol suspend "$id"
    wait_for_answer "$jobs/$id" '.state == "SUSPENDED"'
    wait_until 200 is_read_past $((EPOCHSECONDS + 5))
    slurm scontrol update NodeName=worker-1 State=DOWN Reason=test
    wait_for_answer "$jobs?view=history" "any(.items[]; .id == \"$id\" and .state == \"NODE_FAIL\")"
}

@test "the history has Slurm's record of a job whose worker failed long after it was suspended" {
    on_both_releases fails_while_suspended '{"workers": 1}'
}
