#!/bin/bash
#SBATCH --job-name=train
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --output=train-%j.out
#SBATCH --open-mode=append
#SBATCH --requeue
set -euo pipefail

# Debian builds PyTorch without libuv, so torchrun cannot serve a store itself. The nodes meet in a file on the volume.
export USE_LIBUV=0 TORCH_DISABLE_SHARE_RDZV_TCP_STORE=1
meeting=$PWD/.train-$SLURM_JOB_ID-${SLURM_RESTART_COUNT:-0}
trap 'rm -f "${meeting%-*}"-*' EXIT

# One torchrun on each node starts a process for each GPU, or one where the job has none.
srun --kill-on-bad-exit torchrun --nnodes="$SLURM_NNODES" --nproc-per-node="${SLURM_GPUS_ON_NODE:-1}" \
    --rdzv-backend=c10d --rdzv-conf=store_type=file --rdzv-endpoint="$meeting" --rdzv-id="$SLURM_JOB_ID" train.py
