#!/bin/bash
# Removes the scratch folders for which no epilog has run, as after a boot, and finishes removals that were cut short.
# shellcheck source=folders.sh
. "${0%/*}/folders.sh"
# shellcheck source=../slurm.sh
. "${0%/*}/../slurm.sh"

# The claims are read before the queue, so that a job cannot be missed for having started in between. One that was made
# again meanwhile is a new run's.
drop_claims_of_ended_jobs() {
    local claim ended=()
    for claim; do
        if [[ $claim -ot $CLAIMS/swept ]] && ! grep -qx "${claim##*/}" <<<"$jobs"; then
            ended+=("${claim##*/}")
        fi
    done
    drop_claims "${ended[@]}"
}

idle=()
[[ ! -d $CLAIMS ]] || : >"$CLAIMS/swept"
for claim in "$CLAIMS"/[0-9]*; do
    grep -qsaF "slurmstepd: [${claim##*/}." /proc/[0-9]*/cmdline || idle+=("$claim")
done
if ((${#idle[@]})) && jobs=$(rows_of squeue --all --nodelist="$(<"$STATE/slurmd/name")" --states="$HOLDING,COMPLETING" --format=%A 2>/dev/null); then
    with_claims_locked drop_claims_of_ended_jobs "${idle[@]}"
fi
# shellcheck disable=SC2119 # with no job, it removes what has no claim
[[ ! -d $SCRATCH && ! -e $OTHER_SCRATCH ]] || end_scratch
