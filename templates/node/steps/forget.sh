#!/bin/bash
# Takes workers out of Slurm, once their machines are gone.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

read_reasons workers
((${#known[@]})) || exit 0
printf -v list '%s,' "${known[@]}"
list=${list%,}
scontrol update "NodeName=$list" State=DOWN "Reason=Drover: removed" || true
# Slurm deletes no node that is reserved.
reservation_abandon
wait_until 60 scontrol delete "NodeName=$list" 2>complaint ||
    die "Slurm does not let go of $list. Is one of them in a reservation? $(tail -n 1 complaint)"
echo "Slurm has let go of $list"
