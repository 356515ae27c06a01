# shellcheck shell=bash
# What this node's Slurm can do for MPI.

# `srun --mpi=list` also names a plugin whose library is missing, so srun is made to load it. That needs no cluster:
# srun exits if it cannot, and else goes on to pass its limits to the job, at which point it is ended.
loads_pmix() {
    local line said srun loaded=1
    printf '%s\n' ClusterName=probe 'SlurmctldHost=probe(127.0.0.1)' SlurmctldPort=1 MessageTimeout=1 \
        PlugStackConfig=/dev/null >probe.conf
    exec {said}< <(SLURM_CONF=$PWD/probe.conf exec srun -vv --mpi=pmix --test-only true 2>&1 </dev/null)
    srun=$!
    while read -r -t 30 -u "$said" line; do
        [[ $line != *' propagating '* ]] || { loaded=0 && break; }
    done
    ((loaded != 0)) || kill -KILL "$srun" 2>/dev/null || true
    exec {said}<&-
    return "$loaded"
}

report_mpi() {
    ! loads_pmix || echo "pmix: yes"
    ! command -v mpirun >/dev/null || echo "mpirun: yes"
}
