# shellcheck shell=bash disable=SC2034 # for the scripts beside it
# What Drover adds to a registered machine outside its own folders, for both adding and removing it.

PACKAGED_UNITS=(munge.service slurmctld.service slurmd.service slurmdbd.service)
SLURM_FILES=(/etc/slurm/{slurm,slurmdbd,gres,cgroup,topology}.conf)
LIMITS_FILE=/etc/security/limits.d/drover.conf

is_written_by_drover() {
    grep -qs '^# Drover writes this file' "$1"
}
