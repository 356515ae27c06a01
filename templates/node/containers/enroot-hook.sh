#!/bin/bash
# Drover writes this file; changes to it are lost.
# Gives an Enroot container the cluster's volumes, and what Enroot's own hook adds for MPI under Slurm.
set -euo pipefail
/usr/bin/python3 -I /var/lib/drover/kit/container.py --volumes | while read -r path; do
    [[ ! $path ]] || echo "$path $path none x-create=dir,rbind" >>"$ENROOT_MOUNTS"
done
# Under Pyxis, Slurm runs the task prolog inside the container.
scratch=$(cat "/run/drover/scratch/${SLURM_JOB_ID:-}" 2>/dev/null) || true
for path in /var/lib/drover/kit/scratch /run/drover/scratch /var/lib/drover/slurmd/spool/conf-cache "$scratch"; do
    [[ ! -d $path || ! -r $path ]] || echo "$path $path none x-create=dir,rbind" >>"$ENROOT_MOUNTS"
done
# NVIDIA's hook gives a container no MIG slice for `all`, only one that is named.
if [[ -e /run/drover/gpus/linked && ${SLURM_STEP_GPUS:-} && $(grep '^NVIDIA_VISIBLE_DEVICES=' "$ENROOT_ENVIRON" | tail -n 1) == *=all ]]; then
    awk -v held=",$SLURM_STEP_GPUS," 'index(held, "," NR - 1 ",") { list = list (list ? "," : "") $6 }
        END { print "NVIDIA_VISIBLE_DEVICES=" list }' /run/drover/gpus/linked >>"$ENROOT_ENVIRON"
fi
mpi_hook=/usr/share/enroot/hooks.d/50-slurm-pmi.sh
[[ ! -x $mpi_hook || -e $ENROOT_SYSCONF_PATH/hooks.d/${mpi_hook##*/} ]] || exec "$mpi_hook"
