# shellcheck shell=bash
# The reservation that keeps users' jobs off workers until they have passed their test. On a running cluster the test
# job also has a partition and a QOS of the same name.

RESERVATION=drover-test

reservation_is_in() {
    [[ $1 == *"ReservationName=$RESERVATION "* ]]
}

# It may be root's or a member's.
cancel_test_job() {
    scancel --reservation="$RESERVATION" --name=drover-test
}

# Slurm refuses while the test job is still completing, and what is already gone. Sets `complaint`.
reservation_end() {
    local left
    # shellcheck disable=SC2034 # for the caller
    if ! complaint=$(scontrol delete "ReservationName=$RESERVATION" 2>&1); then
        left=$(scontrol --oneliner show reservations) && [[ $left ]] && ! reservation_is_in "$left" || return 1
    fi
    complaint=$(scontrol delete "PartitionName=$RESERVATION" 2>&1) || [[ $complaint == *'Invalid partition name'* ]]
}

# For an operation that stops early, whose test job may still run.
reservation_abandon() {
    reservation_is_in "$(scontrol --oneliner show reservations)" || return 0
    cancel_test_job
    : >"$STATE/admitted"
    wait_until 60 reservation_end || die "$complaint"
}
