#!/bin/bash
# Stops Slurm on a controller that is to be replaced, so that its last copy is exact. It stays stopped over a boot. A
# slurmctld that does not answer is left alone: what it has saved may be what is wrong with it.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh

if [[ -e $STATE/enabled/slurmctld ]]; then
    rm -f "$HALTED"
    controller_answers || die "slurmctld does not answer there"
    require_room
    take_stock
    [[ $(scontrol show config) =~ NEXT_JOB_ID\ *=\ ([0-9]+) ]] || no_answer
    echo "${BASH_REMATCH[1]}" >"$HALTED"
fi
[[ -s $HALTED ]] || die "slurmctld is not set up there"
for name in slurmctld slurmdbd; do
    rm -f "$STATE/enabled/$name"
    supervisor_stop "$name"
done
