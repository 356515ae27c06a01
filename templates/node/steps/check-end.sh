#!/bin/bash
# Leaves nothing of an active check in Slurm, wherever it had got to. The QOS stays, since old jobs name it.
# shellcheck source=../kit/check-opening.sh
. kit/check-opening.sh

job_name=$CHECK-$(<operation)

have_ended() {
    local left
    left=$(queue --name="$job_name" --user=root --format=%i) && [[ ! $left ]]
}

close_workers
scancel --name="$job_name" --user=root
wait_until 60 have_ended || echo "A job of the check has yet to end"
end_reservations
# Slurm refuses while another check has a job there.
scontrol delete "PartitionName=$CHECK" 2>/dev/null || true
rm -rf --one-file-system "${CHECKS:?}/$(<operation)"
