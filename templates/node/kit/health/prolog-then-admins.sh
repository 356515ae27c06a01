#!/bin/bash
# Slurm's Prolog on a cluster with a Worker Prolog, since Slurm 22.05 takes only one.
"${0%/*}/prolog.sh" && exec /var/lib/drover/job-scripts/run/worker_prolog
