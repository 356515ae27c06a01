#!/bin/bash
# Ends the reservation that kept users' jobs off the new workers.
# shellcheck source=../kit/common.sh
. kit/common.sh

# Slurm refuses while the test job is still completing, and when the reservation is already gone.
reservation_is_gone() {
    local left
    complaint=$(scontrol delete "ReservationName=$(<reservation)" 2>&1) && return
    left=$(scontrol --oneliner show reservations) && [[ $left != *"ReservationName=$(<reservation) "* ]]
}

wait_until 30 reservation_is_gone || die "$complaint"
