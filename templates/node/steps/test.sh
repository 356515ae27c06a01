#!/bin/bash
# Runs one job across the new workers, from the login node, as a user would.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

mapfile -t workers <workers
printf -v list '%s,' "${workers[@]}"
list=${list%,}
gpus=$(<gpus)

# Sets `missing` to the workers for which the text has no line of their name and the given ending.
all_in() {
    local worker
    missing=()
    for worker in "${workers[@]}"; do
        [[ $'\n'$1$'\n' == *$'\n'"$worker$2"$'\n'* ]] || missing+=("$worker")
    done
    ((${#missing[@]} == 0))
}

all_ready() {
    local states
    states=$(sinfo --noheader --Node --nodes="$list" --format='%N %t' 2>&1) || true
    all_in "${states//' idle'/' resv'}" ' resv'
}

# A test that was cut short may still hold the workers.
scancel --user=root --reservation="$RESERVATION" --name=drover-test
# The reservation now keeps users' jobs away.
lift workers "$UNTESTED"
lift workers "$IMAGE_UPDATE"
if ! wait_until 60 all_ready; then
    sinfo --Node --nodes="$list" --format='%N %T %E' || true
    die "Not ready for a job: ${missing[*]}"
fi
# Only then does Slurm find the new workers in topology.conf.
if [[ -e has-topology ]]; then
    scontrol reconfigure
    wait_until 60 all_ready || die "Not ready for a job after Slurm read its topology: ${missing[*]}"
fi

options=(--mpi=none --job-name=drover-test --partition=main --reservation="$RESERVATION" --nodelist="$list" --nodes="${#workers[@]}"
    --ntasks-per-node=1 --time=2 --immediate=60 --chdir=/ --quiet)
((gpus == 0)) || options+=(--gres="gpu:$gpus")
mapfile -t mounts <mounts
status=0
output=$(srun "${options[@]}" bash -c "$(<test-job.sh)" test-job "$gpus" "${mounts[@]}" 2>&1) || status=$?
echo "$output"
all_in "$output" ': passed' || die "The test job did not pass on ${missing[*]}"
((status == 0)) || die "srun exited with $status"
