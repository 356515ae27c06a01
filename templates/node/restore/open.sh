#!/bin/bash
# Lets the other nodes reach the restored controller. From here on the copy is never put back on this machine.
# shellcheck source=../kit/service.sh
. kit/service.sh
# shellcheck source=../kit/restoring.sh
. kit/restoring.sh
# shellcheck source=../kit/slurmctld.sh
. kit/slurmctld.sh

# A worker tries every 15 s to say how a job has ended.
ends_are_reported() {
    local running
    running=$(queue --states=RUNNING --format=%A) && ! grep -qxFf ended <<<"$running"
}

: >"$RESTORED"
sync "$RESTORED" "$STATE"
let_in_other_nodes
rm -rf --one-file-system "$RESTORE/chunks"
if [[ -e $RESTORING ]]; then
    awk '$1 == "await" { print $2 }' "$RESTORE/verdicts" >ended
    [[ ! -s ended ]] || wait_until 45 ends_are_reported || echo "A worker has yet to say how its job has ended"
    rm "$RESTORING"
fi
[[ ! -e $STATE/enabled/slurmctld ]] || service_await slurmctld 300 controller_is_open
[[ ! -e $RESTORE/first-job-id ]] || echo "first job id: $(<"$RESTORE/first-job-id")"
