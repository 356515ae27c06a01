# shellcheck shell=bash
# Whether a worker's GPUs work. After a boot they come later than sshd: by minutes where Fabric Manager trains NVLinks.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

# Exists while slurmd's start waits for the GPUs.
GPUS_AWAITED=/run/drover/gpus-awaited
# Why the last check failed. probes/node.sh tells the console.
GPU_FAULT=/run/drover/gpu-fault

# promised_devices DEFINITION: how many GPUs and MIG slices Slurm is told of.
promised_devices() {
    local entry count=0
    [[ " $1" =~ \ Gres=([^ ]+) ]] && for entry in ${BASH_REMATCH[1]//,/ }; do
        [[ $entry != gpu:* ]] || count=$((count + ${entry##*:}))
    done
    echo "$count"
}

# From `nvidia-smi -L`: each slice, and each GPU that has none.
device_uuids() {
    awk 'match($0, /(GPU|MIG)-[^)]+[)]$/) {
        if (!($1 == "MIG" && uuids[count] ~ /^GPU/)) count++
        uuids[count] = substr($0, RSTART, RLENGTH - 1)
    } END { for (i = 1; i <= count; i++) printf "%s%s", (i > 1 ? "," : ""), uuids[i] }'
}

# try_gpus COUNT [--no-contexts]: fails with the cause on its output. A context takes GPU memory, which jobs may need.
try_gpus() {
    local listed joined uuids files visible=()
    make_gpu_devices
    listed=$(nvidia_smi -L) || true
    joined=$(device_uuids <<<"$listed")
    IFS=, read -ra uuids <<<"$joined"
    # A GPU that CUDA holds cannot be sliced, and the machine's own service may be about to do that.
    if [[ -s $STATE/slurmd/slices ]] && ((${#uuids[@]} < $1)); then
        echo "It has ${#uuids[@]} of $1 GPUs and MIG slices"
        return 1
    fi
    [[ $listed != *'(UUID: MIG-'* ]] || visible=("CUDA_VISIBLE_DEVICES=$joined")
    if command -v python3 >/dev/null; then
        env "${visible[@]}" python3 "${BASH_SOURCE[0]%/*}/cuda-check.py" --expect "$1" --seconds 180 "${@:2}" 2>&1
    else
        files=(/dev/nvidia[0-9]*)
        echo "It has ${#files[@]} of $1 GPU devices in /dev"
        ((${#visible[@]} || ${#files[@]} >= $1))
    fi
}

# gpus_work COUNT [--no-contexts]: `try_gpus`, which keeps the cause of a failure and logs it once.
gpus_work() {
    local verdict
    if verdict=$(try_gpus "$@"); then
        echo "$verdict"
        rm -f "$GPU_FAULT"
        return
    fi
    [[ -e $GPU_FAULT && $(<"$GPU_FAULT") == "$verdict" ]] || echo "$verdict"
    echo "$verdict" >"$GPU_FAULT.new" && mv "$GPU_FAULT.new" "$GPU_FAULT"
    return 1
}

# await_gpus SECONDS COUNT
await_gpus() {
    local deadline=$((SECONDS + $1))
    : >"$GPUS_AWAITED"
    until gpus_work "$2" || ((SECONDS >= deadline)); do
        nap 2
    done
    rm -f "$GPUS_AWAITED"
    [[ ! -e $GPU_FAULT ]]
}

slurmd_listens_or_awaits_gpus() {
    [[ -e $GPUS_AWAITED ]] || is_listening 6818
}

# For a step that has started slurmd, and has loaded service.sh.
await_slurmd() {
    service_await slurmd 60 slurmd_listens_or_awaits_gpus
    wait_until 180 test ! -e "$GPUS_AWAITED" ||
        die "Its GPUs do not work yet. $(cat "$GPU_FAULT" 2>/dev/null || echo 'The driver has not answered')"
    service_await slurmd 60 is_listening 6818
}
