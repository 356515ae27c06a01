#!/bin/bash
# Lets users' jobs reach the new workers, but for a replacement whose name a person had drained.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

while read -r name reason; do
    [[ -z $name ]] || scontrol update "NodeName=$name" State=DRAIN "Reason=$reason"
done <kept-drains
[[ -e $STATE/admitted ]] || : >"$STATE/admitted"
wait_until 30 reservation_end || die "$complaint"
