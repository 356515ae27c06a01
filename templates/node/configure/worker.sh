#!/bin/bash
# Sees that slurmd has this slurm.conf and runs with it. Jobs outlive its restart.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=complaints.sh
. complaints.sh

log=$LOGS/slurmd.log

complaints_since() {
    tail -c "+$((log_size + 1))" "$log" | complaints
}

has_settled() {
    is_current || [[ $(complaints_since) == *'initialization failed'* ]]
}

is_current() {
    cmp -s slurm.conf "$STATE/slurmd/spool/conf-cache/slurm.conf" && is_listening 6818
}

# One that missed the controller's message fetches the file at its start.
if [[ -e restart ]] || ! wait_until 15 is_current; then
    : >"$STATE/outdated/slurmd"
    supervisor_stop slurmd
    log_size=$(stat --format %s "$log")
    service_ensure slurmd
    wait_until 60 has_settled || true
    is_current || refuse "slurmd did not start" "$(complaints_since)"
fi
