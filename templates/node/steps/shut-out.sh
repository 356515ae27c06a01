#!/bin/bash
# Keeps jobs off workers that have not passed their test, by a drain, since the next operation ends the reservation.
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

read_reasons workers
for worker in "${known[@]}"; do
    [[ ${reasons[$worker]} == "$REPLACE" ]] && own=$REPLACE || own=$IMAGE_UPDATE
    drain "$worker" "$UNTESTED" "$own"
done
reservation_abandon
