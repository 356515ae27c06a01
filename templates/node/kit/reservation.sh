# shellcheck shell=bash
# The reservation that keeps users' jobs off workers until they have passed their test.

RESERVATION=drover-test

reservation_is_in() {
    [[ $1 == *"ReservationName=$RESERVATION "* ]]
}

# Slurm refuses while the test job is still completing, and when the reservation is already gone. Sets `complaint`.
reservation_end() {
    local left
    # shellcheck disable=SC2034 # for the caller
    complaint=$(scontrol delete "ReservationName=$RESERVATION" 2>&1) && return
    left=$(scontrol --oneliner show reservations) && ! reservation_is_in "$left"
}

# For an operation that stops early, whose test job may still run.
reservation_abandon() {
    reservation_is_in "$(scontrol --oneliner show reservations)" || return 0
    scancel --user=root --reservation="$RESERVATION" --name=drover-test
    : >"$STATE/admitted"
    wait_until 60 reservation_end || die "$complaint"
}
