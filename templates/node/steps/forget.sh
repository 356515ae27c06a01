#!/bin/bash
# Takes workers out of Slurm, once their machines are gone.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

# One that never joined is a future node, which sinfo does not list.
nodes=$(scontrol --future --oneliner show nodes) || die "The controller does not answer"
known=()
for worker in $(<workers); do
    [[ $nodes != *"NodeName=$worker "* ]] || known+=("$worker")
done
((${#known[@]})) || exit 0
printf -v list '%s,' "${known[@]}"
list=${list%,}
scontrol update "NodeName=$list" State=DOWN "Reason=Drover: removed" || true
# Slurm deletes no node that is reserved.
reservation_abandon
wait_until 60 scontrol delete "NodeName=$list" 2>complaint ||
    die "Slurm does not let go of $list. Is one of them in a reservation? $(tail -n 1 complaint)"
echo "Slurm has let go of $list"
