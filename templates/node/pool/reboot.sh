#!/bin/bash
# Reports which boot this is. With the file `boot-to-end` it also reboots, once this answer has left, unless that file
# names another boot.
set -eu
boot=$(</proc/sys/kernel/random/boot_id)
echo "boot: $boot"
[[ -e boot-to-end && $(<boot-to-end) == ?("$boot") ]] || exit 0
systemd-run --quiet --on-active=1 --timer-property=AccuracySec=100ms systemctl reboot
