# shellcheck shell=bash disable=SC2034 # for the scripts beside it
# What Drover adds to a registered machine outside its own folders, for both adding and removing it.

PACKAGED_UNITS=(munge.service slurmctld.service slurmd.service slurmdbd.service)
SLURM_FILES=(/etc/slurm/{slurm,slurmdbd,gres,cgroup,topology,oci,plugstack.conf.d/drover-{pyxis,containers}}.conf
    /etc/slurm/{job_submit,cli_filter}.lua
    /etc/enroot/{enroot.conf.d/drover.conf,hooks.d/60-drover.sh})
LIMITS_FILE=/etc/security/limits.d/drover.conf
UNATTENDED_FILE=/etc/apt/apt.conf.d/52drover
# Debian's packages bring their own.
PLUGSTACK_FILE=/etc/slurm/plugstack.conf

# Or a command that fails without a word would leave the operator with no cause.
set -E
trap '((BASH_SUBSHELL)) || echo "This failed: $BASH_COMMAND" >&2' ERR

is_written_by_drover() {
    grep -qs '^# Drover writes this file' "$1"
}
