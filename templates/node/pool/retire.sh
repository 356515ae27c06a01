#!/bin/bash
# On a machine that has been replaced as the controller or the login node: ends its part in the cluster for good, and
# deletes none of its files. Cleaning it does the rest.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh
# shellcheck source=machine.sh
. pool/machine.sh
# shellcheck source=access.sh
. pool/access.sh
# shellcheck source=tenants.sh
. pool/tenants.sh

[[ -e $STATE/cluster ]] || exit 0
restore_root_keys
rm -f "$STATE"/enabled/*
[[ ! -e /etc/systemd/system/drover-boot.service ]] || systemctl disable --quiet drover-boot.service
sync --file-system "$STATE"
systemctl stop drover@{slurmctld,slurmdbd}.service
systemctl stop 'drover@*.service'
end_tenants
# It may serve files, also to the machine that has taken its place.
! nft list table inet drover &>/dev/null || nft delete table inet drover
take_back_host_keys
