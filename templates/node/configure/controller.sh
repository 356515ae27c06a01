#!/bin/bash
# Gives slurmctld this slurm.conf. If it does not take it, the one before is put back here, with or without a console.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/drain.sh
. kit/drain.sh
# shellcheck source=complaints.sh
. complaints.sh

log=$LOGS/slurmctld.log

new_log() {
    tail -c "+$((log_size + 1))" "$log"
}

has_died() {
    [[ $(new_log) == *'fatal: '* ]]
}

has_settled() {
    controller_is_open || has_died
}

is_well() {
    wait_until 150 has_settled && ! has_died
}

# The marks come first, so that a step which is cut short still owes the restart when it is repeated.
switch_to() {
    if differs "$1" "$SLURM_CONF_FILE"; then
        [[ ! -e restart ]] || : >"$STATE/outdated/slurmctld"
        # It may be in the middle of reading the file.
        controller_is_open || { : >"$STATE/outdated/slurmctld" && supervisor_stop slurmctld; }
        put_conf "$1" "$SLURM_CONF_FILE"
    fi
    [[ ! -e $STATE/outdated/slurmctld ]] || supervisor_stop slurmctld
    log_size=$(stat --format %s "$log")
    if [[ -e $STATE/outdated/slurmctld ]]; then
        service_ensure slurmctld
    fi
    is_well && reconfigure_if_owed "$1" && is_well
}

install_kit
if [[ ! -e is-rollback ]]; then
    require_room
    service_await slurmctld 150 controller_is_open
    deny_on_limit
fi
put_plugin_scripts
if [[ -s leaving ]]; then
    late=$(queue --partition="$(<leaving)" --format=%i) || no_answer
    [[ ! $late ]] || die "Job ${late%%$'\n'*} has just come into a partition that was to go, and would have been ended"
fi
if ! switch_to slurm.conf >output 2>&1; then
    found=$(new_log | complaints)
    [[ -e is-rollback ]] || switch_to before.conf >/dev/null 2>&1 || true
    refuse "slurmctld did not take it" "${found:-$(<output)}"
fi
cat output
[[ ! -e ends-closing ]] || reopen_partitions
nodes=$(describe_nodes) || no_answer
echo "responding: $(awk '$2 !~ /DOWN|FUTURE|UNKNOWN|NOT_RESPONDING|REBOOT_ISSUED/ { printf "%s ", $1 }' <<<"$nodes")"
