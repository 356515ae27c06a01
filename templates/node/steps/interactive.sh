#!/bin/bash
# Reports the jobs that srun or salloc holds, which end when the login node boots. With `evict` it cancels them.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

jobs=$(squeue --all --noheader --states="PENDING,$HOLDING" --Format=JobID:24,BatchFlag |
    awk '$2 == 0 { print $1 }') || die "The controller does not answer"
[[ $jobs ]] || exit 0
if [[ -e evict ]]; then
    xargs scancel <<<"$jobs"
    echo "Cancelled: $(xargs <<<"$jobs")"
else
    echo "jobs: $(head -n 10 <<<"$jobs" | xargs)"
fi
