#!/bin/bash
# Reports the jobs that srun or salloc holds, which would end if the login node booted.
# shellcheck source=../kit/slurm.sh
. kit/slurm.sh

jobs=$(rows_of squeue --all --states="PENDING,$HOLDING" --Format=BatchFlag,JobArrayID:40) || no_answer
jobs=$(awk '$1 == 0 && ++count <= 10 { print $2 }' <<<"$jobs" | xargs)
echo "jobs: ${jobs:-none}"
