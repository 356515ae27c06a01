# shellcheck shell=bash
# The reservation that keeps users' jobs off workers until they have passed their test. On a running cluster the test
# job also has a partition and a QOS of the same name.

RESERVATION=drover-test

reservation_is_in() {
    [[ $1 == *"ReservationName=$RESERVATION "* ]]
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
    scancel --user=root --reservation="$RESERVATION" --name=drover-test
    : >"$STATE/admitted"
    wait_until 60 reservation_end || die "$complaint"
}
