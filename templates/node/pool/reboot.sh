#!/bin/bash
# Reports which boot this is. With the file `now` it also reboots, once this answer has left.
set -eu
echo "boot: $(</proc/sys/kernel/random/boot_id)"
[[ ! -e now ]] || systemd-run --quiet --on-active=1 --timer-property=AccuracySec=100ms systemctl reboot
