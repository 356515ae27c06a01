#!/bin/bash
# The batch script of an active check: check-job.sh REPORT LEVEL GPUS MIB CHECKS [NODE NODE]. CHECKS is how
# many start at once. With two nodes it tests the pair.
# shellcheck source=check-way.sh
. "${BASH_SOURCE[0]%/*}/check-way.sh"
# shellcheck source=check-tests.sh
. "${BASH_SOURCE[0]%/*}/check-tests.sh"
set +e

REPORTS=/run/drover-checks
level=$2 gpus=$3 mib=$4

mkdir -p $REPORTS
find $REPORTS -type f -mtime +1 -delete
exec >"$REPORTS/$1" 2>&1
# With a trap, bash waits for the tool, which must first let go of the GPUs.
trap 'exit 0' TERM
if ((level > 1)); then
    keep_giving_way "$5" &>/dev/null &
    lookout=$!
    trap 'kill "$lookout"' EXIT
fi
if (($# > 5)); then
    [[ $6 == "$SLURMD_NODENAME" ]] && partner=$7 || partner=$6
    test_nccl_pair "$partner" "$gpus" "$mib"
    test_rdma "$partner"
else
    test_dcgm "$level" "$gpus"
    test_nccl "$gpus" "$mib"
fi
exit 0
