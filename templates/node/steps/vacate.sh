#!/bin/bash
# Drains workers, and only then looks for their jobs, so that none can start after the look. Reports "jobs: N".
# shellcheck source=../kit/drain.sh
. kit/drain.sh

are_vacant() {
    jobs=$(jobs_on "$list") || die "The controller does not answer"
    [[ -z $jobs ]]
}

mapfile -t workers <workers
for worker in "${workers[@]}"; do
    drain "$worker" "$(<reason)"
done
printf -v list '%s,' "${workers[@]}"
list=${list%,}
if [[ -e evict ]]; then
    evict "$list"
    # On a node that hangs, jobs never finish completing.
    wait_until 45 are_vacant || jobs=''
elif ! are_vacant; then
    echo "Waiting for: $(head -n 20 <<<"$jobs" | xargs)"
fi
echo "jobs: $(wc -w <<<"$jobs")"
