# shellcheck shell=bash
# For steps that start or reconfigure slurmctld.
# shellcheck source=partitions.sh
. "${BASH_SOURCE[0]%/*}/partitions.sh"
# shellcheck source=limits.sh
. "${BASH_SOURCE[0]%/*}/limits.sh"

# Exists from slurmctld's start until it has all its settings back, and starts jobs.
STARTING=/run/slurm/starting

controller_is_open() {
    controller_answers && [[ ! -e $STARTING ]]
}

# Those that are down or silent get no job, and register before they do.
workers_have_registered() {
    local nodes
    controller_answers && nodes=$(records_of nodes) &&
        ! awk '/SlurmdStartTime=None/ && !/ State=[^ ]*(DOWN|NOT_RESPONDING|FUTURE)/ { late = 1 } END { exit !late }' <<<"$nodes"
}

# put_conf SOURCE TARGET: for the files that slurmctld reads again at a reconfigure, which is then owed.
put_conf() {
    differs "$1" "$2" || return 0
    if [[ -e $STATE/enabled/slurmctld ]]; then
        take_stock
        : >"$STATE/outdated/configuration"
    fi
    put "$1" "$2"
}

# Before a slurm.conf that names them. Workers fetch the second with it.
put_plugin_scripts() {
    put_plugin_script job_submit.lua
    put_plugin_script cli_filter.lua put_conf
}

# reconfigure_if_owed CONF: CONF is the slurm.conf in force. This is also what sends it to the workers.
reconfigure_if_owed() {
    [[ -e $STATE/outdated/configuration ]] || return 0
    [[ ! -s $UNSAVED ]] || restore_unsaved "$(<"$UNSAVED")"
    apply_partitions "$1" && reconfigure_in_place && pin_partitions && rm "$STATE/outdated/configuration"
}
