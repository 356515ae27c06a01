# shellcheck disable=SC2034,SC2154 # the variables are shared with the tests and the other support files
# Scenarios that run on both Slurm releases side by side, each on a cluster of its own, named in `cluster`.

# on_cluster NAME IMAGE JSON SCENARIO
on_cluster() {
    local cluster=$1
    create_cluster "$cluster" "$(jq --compact-output --arg image "$2" '{workers: 3, $image} + .' <<<"$3")"
    "$4"
}

# For teardown.
delete_clusters() {
    local name
    for name in $(sql "select name from clusters where status <> 'deleted'"); do
        api DELETE "/clusters/$name"
        finish "$(json .operation)"
    done
}

# on_both_releases SCENARIO [JSON]: JSON amends the request for three workers. With IMAGE, it runs on that alone,
# and with OLD_SLURM=no on the newer release alone.
on_both_releases() {
    local old new status=0
    if [[ $CHOSEN_IMAGE || ${OLD_SLURM:-} == no ]]; then
        on_cluster "new-$BATS_TEST_NUMBER" "$NEWER_IMAGE" "${2:-"{}"}" "$1"
        return
    fi
    have_key # or both would make it at once
    on_cluster "old-$BATS_TEST_NUMBER" v1-slurm22.05-debian12 "${2:-"{}"}" "$1" > >(sed 's/^/22.05: /') 2>&1 &
    old=$!
    on_cluster "new-$BATS_TEST_NUMBER" "$NEWER_IMAGE" "${2:-"{}"}" "$1" > >(sed 's/^/24.11: /') 2>&1 &
    new=$!
    wait "$old" || status=$?
    wait "$new" || status=$?
    return "$status"
}

# slurm COMMAND...: as root on the login node.
slurm() {
    on_node "$cluster" login "$@"
}

# long_job SBATCH_OPTION...: prints the id of a job that runs until it is cancelled.
long_job() {
    slurm sbatch --parsable --chdir=/ --output=/dev/null --time=60 "$@" --wrap 'exec sleep 3600'
}

# standing JOB: "RUNNING 0", its state and how often it was requeued. An array gives that for each task.
standing() {
    slurm squeue --all --array --noheader --states=all --jobs="$1" --Format=JobArrayID,State,RestartCnt |
        sort --version-sort | awk '{ print $2, $3 }' | xargs
}

stands() {
    [[ $(standing "$1") == "$2" ]]
}

await_standing() {
    wait_until 90 stands "$1" "$2" || assert_equal "$(standing "$1")" "$2"
}

# shown partition|reservation|node NAME KEY...: the values, as scontrol has them.
shown() {
    local record key
    record=$(slurm scontrol --all --oneliner show "$1" "$2")
    for key in "${@:3}"; do
        grep -oP " $key=\K\S*" <<<"$record"
    done | xargs
}

shows() {
    [[ $(shown "${@:2}" 2>/dev/null) == "$1" ]]
}

# preview_has ACTION JSON TEXT: for wait_until, since a preview is made from the last snapshot.
preview_has() {
    api POST "/clusters/$cluster/actions/$1?dry_run=true" "$2"
    [[ $(json .preview) == *"$3"* ]]
}

# node_action NODE ACTION [JSON]: sets `operation`.
node_action() {
    api POST "/clusters/$cluster/nodes/$1/$2" "${3:-"{}"}"
    assert_code 202
    operation=$(json .operation)
}

# Kills slurmctld once it has saved all that it knows, and waits for the next one.
crash_controller() {
    on_node "$cluster" controller bash -c '. /var/lib/drover/kit/common.sh; cd /var/lib/drover/slurmctld; touch /run/before
        scontrol update PartitionName=main MinNodes=0; scontrol update NodeName=worker-1 Comment=saved
        scancel "$(sbatch --parsable --hold --output=/dev/null --wrap true)"
        is_saved() { [[ part_state -nt /run/before && node_state -nt /run/before && job_state -nt /run/before ]]; }
        is_noted() { [[ ! -e ../partitions/unsaved.new || ! part_state -nt ../partitions/unsaved.new ]]; }
        wait_until 60 is_saved && wait_until 60 is_noted'
    kill_controller
}

kill_controller() {
    on_node "$cluster" controller bash -c '. /var/lib/drover/kit/common.sh
        killed=$(pgrep -ox "slurmctld(-wlm)?"); pkill -KILL -x "slurmctld(-wlm)?"
        is_back() { [[ ! -d /proc/$killed ]] && controller_answers && [[ ! -e /run/slurm/starting ]]; }
        wait_until 180 is_back'
}
