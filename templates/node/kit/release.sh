# shellcheck shell=bash
# Which Slurm the node has.

# A login node may have no daemon, and Slurm's commands want a configuration even to say their version.
report_slurm() {
    local version
    printf '%s\n' ClusterName=trial SlurmctldHost=localhost >version.conf
    if [[ -e is-controller ]]; then
        version=$(slurmctld -V)
    elif [[ -e is-worker ]]; then
        version=$(slurmd -V)
    else
        version=$(SLURM_CONF=$PWD/version.conf timeout 20 sinfo --version) || true
    fi
    echo "slurm: ${version##* }"
}
