#!/bin/bash
# Runs one job across the new workers, from the login node, as a user would. `members` has a line "LOGIN HOME" for each
# of those it may run as.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/mpi.sh
. kit/mpi.sh
# shellcheck source=../kit/partitions.sh
. kit/partitions.sh
# shellcheck source=../kit/test-member.sh
. kit/test-member.sh

ALL_WELL='^\S+: (passed$|CUDA works|report )'
mapfile -t workers <workers
mapfile -t mounts <mounts
list=$(with_commas "${workers[@]}")
gpus=$(<gpus)
[[ -e is-simulated ]] && hardware=simulated || hardware=real
# These say only where it runs and with what. How it is launched is left to the cluster's defaults.
options=(--job-name=drover-test --reservation="$RESERVATION" --nodelist="$list" --nodes="${#workers[@]}"
    --ntasks-per-node=1 --time=7 --chdir=/ --quiet --comment="Drover's test of new workers, at no cost to its user")
((gpus == 0)) || options+=(--gres="gpu:$gpus")
task=(env "CHECK_MIB=$(<check-mib)" bash --norc -c "$(<test-job.sh)" test-job "$gpus" "$hardware" "${mounts[@]}")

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

test_jobs() {
    queue --reservation="$RESERVATION" --name=drover-test "$@"
}

is_over() {
    ! kill -0 "$srun" 2>/dev/null
}

# Sets `job`, which is empty where Slurm has none.
is_queued_or_over() {
    job=$(test_jobs --states=PENDING,RUNNING --format=%i) || job=''
    [[ $job ]] || is_over
}

has_started() {
    local waiting
    is_over || { waiting=$(test_jobs --states=PENDING --format=%i) && [[ ! $waiting ]]; }
}

# submit_as LOGIN HOME: what is wrong with one member alone must not keep a worker out.
submit_as() {
    local as_member
    become "$@"
    has_working_home "$2" || { echo "Not as $1, who cannot use their home on the login node" && return 1; }
    ! home_is_on_own_disk "$2" || as_member+=(env HOME_MAY_BE_MISSING=yes)
    open_test_to "$1" || return
    "${as_member[@]}" srun "${options[@]}" --hold "${task[@]}" >output 2>&1 </dev/null &
    srun=$!
    wait_until 30 is_queued_or_over || die "Slurm did not take the test job"
    [[ $job ]] || { echo "Not as $1, whose job is refused: $(tail -n 1 output)" && return 1; }
    if ! waive_usage "$job" || ! scontrol release "$job"; then
        echo "Not as $1, whose job could not be given its QOS and released"
        cancel_test_job
        return 1
    fi
    members_job=$job
    echo "The test job runs as $1"
}

# Sets `members_job`, which is empty where no member will do.
submit_as_member() {
    local login home
    members_job=''
    while read -r login home; do
        [[ $login ]] || continue
        trap 'cancel_test_job; close_test_to_members' EXIT
        ! submit_as "$login" "$home" || return 0
    done <members
}

# For the job that was submitted last. Sets `status`, and `unstarted` to the cause if it never ran.
see_through() {
    status=0 unstarted=''
    wait_until 30 is_queued_or_over || true
    # The reservation does not keep out the jobs of a maintenance window, so the test job is first in line before they open.
    [[ ${reasons[*]} != *@("$UNTESTED"|"$IMAGE_UPDATE")* ]] || lift workers "$UNTESTED" "$IMAGE_UPDATE"
    if wait_until 60 has_started; then
        wait "$srun" || status=$?
    else
        unstarted="The test job did not start within a minute. Slurm's reason: $(test_jobs --format=%r || true)"
        cancel_test_job
    fi
}

# Sets `ending` to STATE/NODES.
members_job_has_settled() {
    ending=$(queue --states=all --jobs="$members_job" --format=%T/%N) && [[ $ending != COMPLETING* ]]
}

# A limit may hold a member's job back, they may cancel all their jobs, and a lockout ends their srun. None of that
# says anything about the workers.
was_cut_short() {
    [[ ! $unstarted ]] || return 0
    ((status != 0)) || return 1
    ! grep -vE "$ALL_WELL" output | grep -E "^(${list//,/|}): |launch failed" >/dev/null || return 1
    wait_until 60 members_job_has_settled && [[ $ending == @(CANCELLED/*|RUNNING/*|*/) ]]
}

# What a worker's task said, or else srun.
first_complaint() {
    grep -E "^${missing[0]}: " output || grep -m 1 -vE "$ALL_WELL" output || echo 'It printed nothing'
}

# The workers of a creation that is retried have passed once, and are open already if only its end was lost.
if [[ -e is-repeat ]] && ! reservation_is_in "$(records_of reservations)"; then
    require_srun
    exit
fi
# A test that was cut short may still hold the workers.
cancel_test_job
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

submit_as_member
if [[ $members_job ]]; then
    see_through
    if was_cut_short; then
        echo "${unstarted:-The test job was cancelled}. It runs again, as root"
        cancel_test_job
        members_job=''
    fi
fi
if [[ ! $members_job ]]; then
    # A member's srun may still write to it.
    rm -f output
    srun "${options[@]}" "${task[@]}" >output 2>&1 &
    srun=$!
    see_through
fi
[[ ! $unstarted ]] || die "$unstarted"
# The console fetches the reports of the short check.
mkdir -p /run/drover-checks
sed -i -E -e '/^\S+: report /{w /run/drover-checks/join' -e 'd}' output
cat output
[[ $gpus == 0 || $hardware == real ]] || echo "The GPUs are simulated, so CUDA was not tried"
missing=()
for worker in "${workers[@]}"; do
    [[ $'\n'$(<output)$'\n' == *$'\n'"$worker: passed"$'\n'* ]] || missing+=("$worker")
done
((${#missing[@]} == 0)) || die "The test job did not pass on ${missing[*]}. $(first_complaint)"
((status == 0)) || die "srun exited with $status"
