#!/bin/bash
# Before a reboot: stops slurmctld, which then saves the whole queue, and after it what it needs. They start again at
# the boot.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

if [[ -e $STATE/enabled/slurmctld ]]; then
    require_room
    # A slurmctld that hangs must not stand in the way of its reboot.
    (take_stock) || true
    for name in slurmctld slurmdbd mariadb; do
        supervisor_stop "$name"
        echo "Stopped $name"
    done
    sync --file-system "$STATE"
fi
