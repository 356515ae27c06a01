#!/bin/bash
# Undoes halt.sh, on a controller that is not replaced after all.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh

[[ -e $HALTED ]] || exit 0
service_ensure slurmdbd slurmctld
rm "$HALTED"
service_await slurmctld 180 controller_answers
