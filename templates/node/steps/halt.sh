#!/bin/bash
# Stops Slurm before a node's image changes. It stays stopped, also over a boot, until provisioning starts it in order.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

require_room
[[ ! -e $STATE/enabled/slurmctld ]] || take_stock
for name in slurmd slurmctld slurmdbd mariadb; do
    supervisor_stop "$name"
    rm -f "$STATE/enabled/$name"
done
[[ ! -e gets-fresh-disk ]] || rm -f "$STATE/lifecycle/succeeded"
sync --file-system "$STATE"
