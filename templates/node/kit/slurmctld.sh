# shellcheck shell=bash
# For steps that start or reconfigure slurmctld.

# Where it exists, slurmctld reads this link. It leads to slurm.conf, or to a copy whose partitions start no job.
# shellcheck disable=SC2034 # for the scripts that load this
STARTING_CONF=/etc/slurm/slurmctld.conf
PARTITIONS_HELD=/run/slurm/partitions-held

# It answers, and its partitions are in the states that slurm.conf gives them.
controller_is_open() {
    controller_answers && [[ ! -e $PARTITIONS_HELD ]]
}
