#!/bin/bash
# Lets jobs start on a restored controller, and tells the console what became of the copy's jobs.
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/workers.sh
. kit/workers.sh

# Workers may have come and gone since the copy. `workers` has those that the cluster has now.
square_workers() {
    local name
    records_of nodes | awk '!/ State=FUTURE/ { print substr($1, 10) }' | sort >recorded || no_answer
    for name in $(sort workers | comm -13 - recorded | grep -x 'worker-[0-9]*'); do
        withdraw "$name"
        scontrol update "NodeName=$name" State=DOWN 'Reason=Drover: removed'
        scontrol update "NodeName=$name" State=FUTURE
        install -D /dev/null "$PARKED/$name"
    done
    sweep_parked
    echo "unrecorded: $(sort workers | comm -23 - recorded | xargs)"
}

# report LABEL VERDICTS: how many jobs have one of these verdicts, and the first of them.
report() {
    awk -v label="$1" -v wanted="^($2)\$" '$1 ~ wanted && !seen[$2]++ && ++count <= 20 { jobs = jobs " " $2 }
        END { if (count) print label ": " count jobs }' "$RESTORE/verdicts"
}

square_workers
if [[ -e $PAUSED ]]; then
    ! is_before_24 slurmctld || wait_until 120 workers_have_registered || echo "Starting jobs, though a worker has not registered"
    partitions=$(records_of partitions) || no_answer
    while read -r name; do
        ! grep -q "^PartitionName=${name//./[.]} .* State=DOWN " <<<"$partitions" || scontrol update "PartitionName=$name" State=UP
    done <"$PAUSED"
    rm "$PAUSED"
fi
[[ -e $RESTORE/counts ]] || exit 0
awk '$1 == "hold" || $1 == "withdraw" { print $2 }' "$RESTORE/verdicts" >"$STATE/held-jobs"
cat "$RESTORE/origin"
echo "counts: $(<"$RESTORE/counts")"
[[ ! -e $RESTORE/first-job-id ]] || echo "first job id: $(<"$RESTORE/first-job-id")"
report held 'hold|withdraw'
report cancelled cancel
report pinned pin
report strays stray
report lost lost
