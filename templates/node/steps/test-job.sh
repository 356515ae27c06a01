#!/bin/bash
# The test job's task on each worker. Arguments: how many GPUs it asked for, "real" or "simulated", then the paths of
# the volumes.
fail() {
    echo "$SLURMD_NODENAME: $*"
    exit 1
}

# Root may use devices that are closed to everybody else, so it tries them as nobody.
try_cuda() {
    local said unprivileged=()
    ((UID != 0)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    command -v python3 >/dev/null || fail "python3 is not installed, so CUDA cannot be tried"
    said=$("${unprivileged[@]}" python3 -I /var/lib/drover/kit/cuda-check.py --expect "$1" 2>&1) || fail "${said##*$'\n'}"
    echo "$SLURMD_NODENAME: $said"
}

IFS=, read -ra devices <<<"${CUDA_VISIBLE_DEVICES:-}"
((${#devices[@]} >= $1)) || fail "the job got ${#devices[@]} of $1 GPUs"
for path in "${@:3}"; do
    [[ -d $path ]] || fail "the volume at $path is missing"
done
if ((UID != 0)) && [[ -e $HOME || ! ${HOME_MAY_BE_MISSING:-} ]]; then
    [[ -d $HOME && -x $HOME && -w $HOME ]] || fail "$USER cannot use their home $HOME"
fi
[[ $1 == 0 || $2 == simulated ]] || try_cuda "$1"
# The short active check. Its report goes in short lines, since srun may mix long ones with those of other workers.
if [[ $1 != 0 && ${CHECK_MIB:-} ]]; then
    # shellcheck source=../kit/check-tests.sh
    . /var/lib/drover/kit/check-tests.sh
    { test_dcgm 1 "$1" && test_nccl "$1" "$CHECK_MIB"; } | base64 --wrap=800 | sed "s/^/$SLURMD_NODENAME: report /"
fi
echo "$SLURMD_NODENAME: passed"
