#!/bin/bash
# Drover writes this file; changes to it are lost.
# Gives an Enroot container the cluster's volumes, and what Enroot's own hook adds for MPI under Slurm.
set -euo pipefail
/usr/bin/python3 -I /var/lib/drover/kit/container.py --volumes | while read -r path; do
    [[ ! $path ]] || echo "$path $path none x-create=dir,rbind" >>"$ENROOT_MOUNTS"
done
mpi_hook=/usr/share/enroot/hooks.d/50-slurm-pmi.sh
[[ ! -x $mpi_hook || -e $ENROOT_SYSCONF_PATH/hooks.d/${mpi_hook##*/} ]] || exec "$mpi_hook"
