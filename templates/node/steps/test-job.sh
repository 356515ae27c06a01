#!/bin/bash
# The test job's task on each worker. Arguments: how many GPUs it asked for, then the paths of the volumes.
fail() {
    echo "$SLURMD_NODENAME: $*"
    exit 1
}

IFS=, read -ra devices <<<"${CUDA_VISIBLE_DEVICES:-}"
((${#devices[@]} >= $1)) || fail "the job got ${#devices[@]} of $1 GPUs"
for path in "${@:2}"; do
    [[ -d $path ]] || fail "the volume at $path is missing"
done
echo "$SLURMD_NODENAME: passed"
