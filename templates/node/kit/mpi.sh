# shellcheck shell=bash
# Whether srun can launch anything from this node, and what it can do for MPI.

# srun_loads OPTION...: whether srun gets past its configuration and plugins, which needs no controller and no idle
# worker. It exits if it cannot, and else goes on to pass its limits to the job, at which point it is ended.
# Sets `complaint` to its last word.
srun_loads() {
    local line said srun
    complaint='srun did not answer'
    exec {said}< <(exec srun -vv --test-only "$@" true 2>&1 </dev/null)
    srun=$!
    while read -r -t 30 -u "$said" line; do
        [[ $line != *' propagating '* ]] || { complaint='' && break; }
        complaint=$line
    done
    kill -KILL "$srun" 2>/dev/null || true
    exec {said}<&-
    [[ ! $complaint ]]
}

# With the cluster's own configuration. A filter of root's may refuse a job for what it asks, which is no fault.
require_srun() {
    local complaint
    srun_loads || [[ $complaint == *'cli_filter plugin terminated'* ]] || die "Plain srun fails on the login node. $complaint"
    echo "srun takes its configuration and plugins"
}

# `srun --mpi=list` also names a plugin whose library is missing, so srun is made to load it.
report_mpi() {
    local complaint
    printf '%s\n' ClusterName=probe 'SlurmctldHost=probe(127.0.0.1)' SlurmctldPort=1 MessageTimeout=1 \
        PlugStackConfig=/dev/null >probe.conf
    ! SLURM_CONF=$PWD/probe.conf srun_loads --mpi=pmix || echo "pmix: yes"
    ! command -v mpirun >/dev/null || echo "mpirun: yes"
}

# Debian's Open MPI 6 comes confined to loopback, where ranks start on every node and then cannot reach each other.
let_mpi_leave_loopback() {
    local conf=/etc/openmpi/openmpi-mca-params.conf
    [[ ! -w $conf ]] || edit_in_place "$conf" 's/^btl_tcp_if_include *= *lo$/# &/'
}
