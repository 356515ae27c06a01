#!/bin/bash
# Reports whether the NVIDIA driver on disk is another than the one that is loaded.
set -eu
installed=$(modinfo --field version nvidia 2>/dev/null) || exit 0
loaded=$(cat /sys/module/nvidia/version 2>/dev/null) || loaded=none
[[ $installed == "$loaded" ]] || echo "reboot: the driver changes from $loaded to $installed"
