#!/bin/bash
# Runs one job across the new workers, from the login node, as a user would.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/partitions.sh
. kit/partitions.sh
# shellcheck source=../kit/test-partition.sh
. kit/test-partition.sh

mapfile -t workers <workers
mapfile -t mounts <mounts
list=$(with_commas "${workers[@]}")
gpus=$(<gpus)
options=(--job-name=drover-test --reservation="$RESERVATION" --nodelist="$list" --nodes="${#workers[@]}"
    --ntasks-per-node=1 --time=2 --immediate=60 --chdir=/ --quiet)
((gpus == 0)) || options+=(--gres="gpu:$gpus")

# Sets `missing` to the workers that have not registered, or that are out of service for more than their test.
all_ready() {
    local worker
    missing=()
    read_nodes
    for worker in "${workers[@]}"; do
        [[ ${states[$worker]:-UNKNOWN} != *@(UNKNOWN|NOT_RESPONDING|INVAL)* && ${reasons[$worker]} == @(|"$UNTESTED"|"$IMAGE_UPDATE") ]] ||
            missing+=("$worker")
    done
    ((${#missing[@]} == 0))
}

await_workers() {
    wait_until 60 all_ready && return
    sinfo --all --Node --nodes="$list" --format='%N %T %E' || true
    die "Not ready for a job$1: ${missing[*]}"
}

is_queued_or_over() {
    ! kill -0 "$test_job" 2>/dev/null || [[ $(queue --user=root --name=drover-test --states=PENDING,RUNNING --format=%i) ]]
}

# A test that was cut short may still hold the workers.
scancel --user=root --reservation="$RESERVATION" --name=drover-test
await_workers ''
# Only then does Slurm find the new workers in topology.conf.
if [[ -e has-topology ]]; then
    reconfigure_in_place
    await_workers ' after Slurm read its topology'
fi
if [[ -e is-running ]]; then
    make_test_partition 65533
    options+=(--partition="$RESERVATION")
else
    options+=(--partition=main)
fi

srun "${options[@]}" bash -c "$(<test-job.sh)" test-job "$gpus" "${mounts[@]}" >output 2>&1 &
test_job=$!
# The reservation does not keep out the jobs of a maintenance window, so the test job is first in line before they open.
if [[ ${reasons[*]} == *@("$UNTESTED"|"$IMAGE_UPDATE")* ]]; then
    wait_until 30 is_queued_or_over || true
    lift workers "$UNTESTED" "$IMAGE_UPDATE"
fi
status=0
wait "$test_job" || status=$?
cat output
missing=()
for worker in "${workers[@]}"; do
    [[ $'\n'$(<output)$'\n' == *$'\n'"$worker: passed"$'\n'* ]] || missing+=("$worker")
done
((${#missing[@]} == 0)) || die "The test job did not pass on ${missing[*]}"
((status == 0)) || die "srun exited with $status"
