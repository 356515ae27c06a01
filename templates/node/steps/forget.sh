#!/bin/bash
# Has Slurm let go of workers, before their machines go. Those in `removed` leave it. Those in `replaced` keep their
# records, and so their reservations, partitions and features, and are down until the next machine has been tested.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh
# shellcheck source=../kit/workers.sh
. kit/workers.sh

# Setting a node down ends its jobs, and somebody may have resumed one of these since it was found idle.
require_idle() {
    local worker jobs
    cat removed replaced >leaving
    read_reasons leaving
    ((${#known[@]})) || return 0
    for worker in "${known[@]}"; do
        [[ ${states[$worker]} == *@(DRAIN|DOWN)* ]] || scontrol update "NodeName=$worker" State=DRAIN "Reason=$UNTESTED"
    done
    jobs=$(queue --nodelist="$(with_commas "${known[@]}")" --states="$HOLDING" --format=%i) || no_answer
    [[ ! $jobs ]] || die "Job ${jobs%%$'\n'*} has started on a worker that was to go. Retry once it has ended"
}

reservation_abandon
require_idle
read_reasons replaced
((${#known[@]} == 0)) || scontrol update "NodeName=$(with_commas "${known[@]}")" State=DOWN "Reason=$UNTESTED"

# A future node gets no job, and no command lists it unless asked. One that Slurm has yet to hear from must be down first.
read_reasons removed
for worker in "${known[@]}"; do
    [[ ${states[$worker]} == @(IDLE|DOWN)* ]] || scontrol update "NodeName=$worker" State=DOWN "Reason=$UNTESTED"
done
((${#known[@]} == 0)) || scontrol update "NodeName=$(with_commas "${known[@]}")" State=FUTURE
mapfile -t removed <removed
if ((${#removed[@]})); then
    mkdir -p "$PARKED"
    touch "${removed[@]/#/$PARKED/}"
    withdraw "${removed[@]}"
fi
sweep_parked
echo "Slurm has let go of $(xargs <leaving)"
