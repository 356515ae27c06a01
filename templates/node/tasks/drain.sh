#!/bin/bash
# Drains a worker, over an earlier reason only where that begins with `replaces`.
# shellcheck source=../kit/drain.sh
. kit/drain.sh

if [[ -e replaces ]]; then
    drain "$(<node)" "$(<reason)" "$(<replaces)"
else
    scontrol update "NodeName=$(<node)" State=DRAIN "Reason=$(<reason)"
fi
