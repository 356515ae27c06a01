#!/bin/bash
# Slurm's Epilog on a cluster with a Worker Epilog, which may still want the job's files.
/var/lib/drover/job-scripts/run/worker_epilog
status=$?
"${0%/*}/epilog.sh"
exit "$status"
