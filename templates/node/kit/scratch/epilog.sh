#!/bin/bash
# Slurm's Epilog. It never fails, since Slurm would drain the worker. sweep.sh sees to what it leaves.
(
    # shellcheck source=folders.sh
    . "${0%/*}/folders.sh"
    [[ ! -e $CLAIMS/$SLURM_JOB_ID ]] || end_scratch "$SLURM_JOB_ID"
)
exit 0
