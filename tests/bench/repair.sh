#!/bin/bash
# From a fault until both tasks of a two-node job run again, with nobody acting or looking, and what the worker's own
# checks add to a job's start. Each round has a new cluster of three workers.
#
#   SLURM_ALONE  `no` leaves out the comparison, which waits for Slurm's timers: about eight minutes, beside the rounds.
# shellcheck disable=SC2016,SC2154 # variables of the nodes' shells, and of the support files
# shellcheck source=support/bench.bash
. "$(dirname "$0")/support/bench.bash"
# shellcheck source=../support/jobs.bash
. "$checkout/tests/support/jobs.bash"
# shellcheck source=../support/repair.bash
. "$checkout/tests/support/repair.bash"

STAMPED_JOB='srun sh -c "date +%s%3N >>/shared/runs-\$SLURM_JOB_NAME; exec sleep infinity"'
READING_ROUND_SECONDS=15

is_unwatched() {
    [[ $(sql "select count(*) from cluster_viewers where cluster_id = $(cluster_id "$cluster") and viewed_until > now()") == 0 ]]
}

# set_stage MODE NEIGHBOURS_WORKER: sets `job`, on worker-1 and worker-2, its `name`, and `neighbour`.
set_stage() {
    create_cluster "$cluster" "{\"workers\": 3, \"auto_repair\": \"$1\"}"
    name=of-cluster-$(cluster_id "$cluster")
    job=$(submit_job "$cluster" "$STAMPED_JOB" --job-name="$name" --nodes=2 --gpus-per-node=4 --output=/dev/null)
    wait_until 90 has_tasks "$name" 2
    assert_equal "$(job_field "$job" NodeList)" 'worker-[1-2]'
    neighbour=$(submit_job "$cluster" "$STAMPED_JOB" --job-name="beside-$name" --nodelist="$2" --gpus=2 --output=/dev/null)
    wait_until 90 has_tasks "beside-$name" 1
    wait_until 180 is_unwatched
    # The fault must come at any point between two readings.
    sleep $((SRANDOM % READING_ROUND_SECONDS))
}

xid_79() { on_node "$cluster" worker-1 simulate-gpu-fault xid 79 0; }
power_cut() { drover local fail "$(cluster_id "$cluster")" worker-1 off; }

# Slurm does nothing about an XID, so this is the best that a script of the admin's could get from it.
drain_and_requeue() {
    slurm bash -c "scontrol update NodeName=worker-1 State=DRAIN Reason=XID && scontrol requeue $job"
}

# time_fault CLUSTER MODE FAULT NEIGHBOURS_WORKER
time_fault() {
    local cluster=$1 job name neighbour start
    {
        set_stage "$2" "$4"
        start=$(date +%s%3N)
        "$3"
        slurm timeout 900 bash -c 'until (($(wc -l <"/shared/runs-$0") == 4)); do sleep 1; done' "$name"
        job_is "$neighbour" RUNNING 0 || fail 'The neighbour was disturbed'
    } >&2
    echo $(($(slurm sort --numeric-sort "/shared/runs-$name" | tail -n 1) - start))
    {
        slurm scancel "$job" "$neighbour"
        [[ $2 == off ]] || wait_for_incident worker-1 '.outcome == "rebooted"' 300
        api DELETE "/clusters/$cluster"
        wait_for_operation "$(json .operation)"
    } >&2
}

# report_fault LABEL FIGURES TARGET_SECONDS BASELINE_FILE
report_fault() {
    awk -v label="$1" -v target="$3" -v alone="$(cat "$4" 2>/dev/null)" '{
        printf "%-10s %6.1f s (%.1f to %.1f; at most %d)", label, $1 / 1000, $2 / 1000, $3 / 1000, target
        if (alone) printf "   Slurm alone: %.0f s   ratio: %.2f", alone / 1000, $1 / alone
        print "" }' <<<"$2"
}

# median_ms NODE COMMAND...: of 21 runs, timed inside the node.
median_ms() {
    on_node "$cluster" "$1" bash -ec 'for _ in {1..21}; do
        start=${EPOCHREALTIME/.}; "$@"; echo $(((${EPOCHREALTIME/.} - start) / 1000)); sleep 0.5; done' bash "${@:2}" |
        sort --numeric-sort | sed -n 11p
}

lacks_prolog() {
    on_node "$cluster" worker-1 bash -c '! grep -q ^Prolog= /var/lib/drover/slurmd/spool/conf-cache/slurm.conf && srun --chdir=/ true'
}

time_checks() {
    local cluster=checks own with without srun=(srun --chdir=/ --nodelist=worker-1 --gpus=8 true)
    create_cluster "$cluster" '{"workers": 1}'
    wait_for_answer "/clusters/$cluster/nodes/worker-1" '.own_checks | .ran_at and .before_jobs'
    own=$(median_ms worker-1 /var/lib/drover/kit/health/prolog.sh)
    with=$(median_ms login "${srun[@]}")
    slurm bash -c 'sed -i /^Prolog=/d /etc/slurm/slurm.conf && scontrol reconfigure'
    wait_until 60 lacks_prolog
    without=$(median_ms login "${srun[@]}")
    say "The checks before a job take $own ms. srun takes $with ms with them and $without ms without:" \
        "$((with - without)) ms more (at most 1000), ratio $(ratio "$with" "$without")"
    api DELETE "/clusters/$cluster"
    wait_for_operation "$(json .operation)"
}

start_bench_console
add_key laptop
time_checks

baselines=()
if [[ ${SLURM_ALONE:-} != no ]]; then
    time_fault alone-cut off power_cut worker-2 >"$CONSOLE/alone-cut" &
    baselines+=($!)
    time_fault alone-xid off drain_and_requeue worker-1 >"$CONSOLE/alone-xid" &
    baselines+=($!)
    wait_until 300 answer_has /clusters '[.items[].status] == ["Running", "Running"]'
fi
after_xid=$(measure time_fault bench on xid_79 worker-1)
after_cut=$(measure time_fault bench on power_cut worker-2)
for baseline in "${baselines[@]}"; do
    wait "$baseline"
done

say "From a fault until a two-node job runs again: the median of $rounds rounds (least to most), on $(nproc) cores"
report_fault 'XID 79' "$after_xid" 60 "$CONSOLE/alone-xid"
report_fault 'Power cut' "$after_cut" 120 "$CONSOLE/alone-cut"
