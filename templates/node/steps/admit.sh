#!/bin/bash
# Lets users' jobs reach the new workers.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

: >"$STATE/admitted"
wait_until 30 reservation_end || die "$complaint"
