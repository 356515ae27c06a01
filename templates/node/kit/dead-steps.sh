# shellcheck shell=bash

# Only while no job can be running. A step that ended with the machine leaves its PMIx socket and folders. A requeued
# job has the same id, and its srun fails for good where it finds them.
remove_dead_steps_files() {
    local spool=/var/lib/drover/slurmd/spool tmp socket step
    tmp=$(sed -n 's/^TmpFS=//Ip' "$spool/conf-cache/slurm.conf" 2>/dev/null | tail -n 1) || true
    for socket in "$spool"/stepd.slurm.pmix.*; do
        step=${socket##*/stepd.slurm.pmix.}
        [[ ! -S $socket ]] || rm -rf --one-file-system "${tmp:-/tmp}"/spmix_appdir_*_"$step" "$spool/pmix.$step" "$socket" || true
    done
}
