#!/bin/bash
# Gives a node that is in use this release's kit. Slurm's daemons run on, and take it up at their next start.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/innodb.sh
. kit/innodb.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh
# shellcheck source=../kit/containers/plugin.sh
. kit/containers/plugin.sh

# The slurm.conf of 0.1.0 lacks this line, without which the reconfigure after a crash drops root's partitions.
keep_partitions() {
    [[ -e $STATE/enabled/slurmctld ]] && ! grep -qi '^ReconfigFlags=' "$SLURM_CONF_FILE" || return 0
    sed '1a ReconfigFlags=KeepPartInfo' "$SLURM_CONF_FILE" >amended.conf
    put amended.conf "$SLURM_CONF_FILE"
}

require_room
keep_partitions
install_kit
plugin_mend || die "The plugin for containers could not be built"
[[ ! -d $MADE/users ]] || let_root_enter_accounts
[[ ! -e banner ]] || put banner "$BANNER_FILE"
member_ssh_set_up
service_ensure orphans
if [[ -e $STATE/enabled/slurmd || -e $STATE/enabled/health ]]; then
    : >"$STATE/outdated/health"
    service_ensure health
fi
# A clean stop writes the headers. Meanwhile slurmctld keeps what it has to tell accounting.
if [[ -e $STATE/enabled/mariadb && $(innodb_files_without_header) ]]; then
    : >"$STATE/outdated/mariadb"
    service_ensure mariadb
fi
[[ ! -e $STATE/enabled/slurmctld ]] || take_stock
