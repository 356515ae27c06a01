# A controller that is replaced while its queue is idle, so that nothing but Drover makes Slurm save.
# shellcheck disable=SC2154 # variables of the support files
load ../support/all
load ../support/changes
load ../support/releases

setup_file() { start_console; }
teardown_file() { remove_console; }
teardown() { show_console_log && delete_clusters; }

has_copy() {
    [[ $(sql "select count(*) from controller_copies where cluster_id = $(cluster_id "$cluster") and manifest is not null") == 1 ]]
}

# replace_and_submit SQL: which does something to the cluster's copy before the controller is replaced.
replace_and_submit() {
    local lost fresh its_copy
    its_copy="cluster_id = $(cluster_id "$cluster")"
    wait_until 60 has_copy
    sql "update controller_copies set is_frozen = true where $its_copy"
    lost=$(slurm sbatch --parsable --hold --wrap true)
    drover local fail "$(cluster_id "$cluster")" controller lost
    sql "$1 where $its_copy"
    api POST "/clusters/$cluster/nodes/controller/replace" '{}'
    assert_code 202
    finish "$(json .operation)"
    slurm scontrol reconfigure
    fresh=$(slurm sbatch --parsable --hold --wrap true)
    ((fresh > lost + 9000)) || fail "Job $lost was lost, and the next got the id $fresh"
}

from_a_copy() { replace_and_submit 'select from controller_copies'; }
without_a_copy() { replace_and_submit 'delete from controller_copies'; }

@test "job ids jump after Replace from a copy, also past a reconfigure" {
    on_both_releases from_a_copy '{"workers": 1}'
}

@test "job ids jump after Replace without a copy, also past a reconfigure" {
    on_both_releases without_a_copy '{"workers": 1}'
}
