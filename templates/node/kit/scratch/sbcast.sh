#!/bin/bash
# Stands before Slurm's sbcast on a worker. The prolog makes a job's scratch folder, and on the job's further workers Slurm
# runs that only at their first step, which sbcast is not. So a copy into the folder is preceded by an empty step.
if ((${SLURM_JOB_NUM_NODES:-1} > 1)) && [[ ${SLURM_TMPDIR:-} && "$* $PWD" == *"$SLURM_TMPDIR"* ]]; then
    env --ignore-environment --chdir=/ /usr/bin/srun --jobid="$SLURM_JOB_ID" --job-name=sbcast --nodes="$SLURM_JOB_NUM_NODES" \
        --ntasks="$SLURM_JOB_NUM_NODES" --overlap --mem=0 --gres=none --mpi=none --input=none --quiet /bin/true
fi
exec /usr/bin/sbcast "$@"
