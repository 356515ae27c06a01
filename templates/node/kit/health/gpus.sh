# shellcheck shell=bash
# The checks of a worker's GPUs. They only read what the driver has noted: none starts CUDA, so none takes GPU memory.
# A check that returns false has failed itself, and `output` is its scratch file.
# shellcheck disable=SC2153,SC2154 # the variables of findings.sh and common.sh

NUMBER='^[0-9]{1,15}$'
# DCGM's limit grows with the link's speed, and is below this for the fastest.
PCIE_REPLAYS_A_MINUTE=64
NVLINK_CRC_ERRORS_A_MINUTE=6000
SWITCHES=/proc/driver/nvidia-nvswitch/devices
# DCGM tells of even one NVLink packet that had to be sent again, which happens on sound links. Only a flood counts.
DCGM_FAULTS=(
    'Detected more than [0-9]+ (PCIe replays) per minute for'
    'Detected [0-9]+ volatile (double-bit ECC error).s. in'
    'Detected [0-9]+ [^ ]*recovery[^ ]* (NvLink errors) on'
    'Detected [0-9]{5,} [^ ]+ (NvLink errors) on'
    '[^ ]+ [^ ]+ (NvLink errors) found occur+ing per second on'
)

# Without persistence mode a call takes about 30 s for 8 GPUs. One lost GPU fails the call, though it tells of the others.
ask_smi() {
    bounded 120 nvidia-smi "$@" || (($? < 124))
}

# know_gpu ADDRESS|INDEX: sets `bus`, as the kernel spells it, and `gpu`, which begins a sentence.
know_gpu() {
    local index address
    bus=${1,,} gpu="GPU $1"
    bus=${bus%.*}
    [[ $bus != 0000????:* ]] || bus=${bus#0000}
    [[ $1 != *:* ]] || gpu="The GPU at $bus"
    [[ -s $HEALTH/gpus ]] || return 0
    while read -r index address; do
        [[ $bus != @("$index"|"$address") ]] || { bus=$address gpu="GPU $index ($address)" && return; }
    done <"$HEALTH/gpus"
}

# The mark must follow the stamp: a process's name, which users choose, appears in other kernel messages.
check_xids() {
    local line bus gpu mark='^\[ *[0-9.]+\]( ?\[[ TC0-9]*\])? (NVRM: Xid|nvidia-nvswitch[0-9]+: SXid) \((PCI:)?([0-9a-fA-F:.]+)[^)]*\): '
    bounded 10 dmesg || return
    [[ -s $output ]] || return 0
    grep -aE -m 200 "$mark($hardware_xids)" "$output" >"$output.faults" || (($? == 1)) || return
    while IFS= read -r line; do
        [[ $line =~ $mark([0-9]+) ]] || continue
        know_gpu "${BASH_REMATCH[4]}"
        if [[ ${BASH_REMATCH[2]} != NVRM* ]]; then
            found switch-xid "switch $bus" "The NVSwitch at $bus has SXid ${BASH_REMATCH[5]}" "$line"
        elif [[ ! ${sighted[xid$'\t'$bus]:-} ]]; then
            found xid "$bus" "$gpu has XID ${BASH_REMATCH[5]}" "$line"
        fi
    done <"$output.faults"
}

check_gpus() {
    local line bus gpu complaint='' present=()
    ask_smi --query-gpu=index,pci.bus_id,temperature.gpu --format=csv,noheader || return
    while IFS= read -r line; do
        if [[ $line =~ ^([0-9]+),\ ([0-9A-Fa-f]+:[0-9A-Fa-f:.]+), ]]; then
            know_gpu "${BASH_REMATCH[2]}"
            present+=("${BASH_REMATCH[1]} $bus")
            [[ $line != *'GPU '@('requires reset'|'is lost')* ]] || found gpu-reset "$bus" "$gpu requires a reset" "$line"
        elif [[ $line == @('No devices were found'|'Unable to determine the device handle')* ]]; then
            complaint=$line
        fi
    done <"$output"
    [[ ${present[*]} || $complaint ]] || return
    if ((${#present[@]} < gpus_planned)); then
        found gpu-count all "It has ${#present[@]} of its $gpus_planned GPUs" "$complaint"
    else
        replace "$HEALTH/gpus" "${present[@]}"
    fi
}

# As in webapp/gpu/condition.c. Without persistence mode the query itself starts a GPU, which is then not yet in the fabric.
judge_fabric() {
    if [[ $state == @('In Progress'|'Not Started') && $persistence != Disabled ]]; then
        found fabric "$bus" "$gpu waits for Fabric Manager" "Fabric State: $state"
    elif [[ $state == Completed && ${status,,} != @(-|n/a|*success*) ]]; then
        found fabric "$bus" "$gpu could not join the NVLink fabric" "Fabric Status: $status"
    fi
}

# An idle GPU may narrow its link to save power, and some slots are narrow by design.
judge_pcie() {
    local best rise
    [[ $performance != P[0-2] || ! ${width%x} =~ $NUMBER ]] || ! falls_short "width-$bus" "${width%x}" ||
        found pcie-width "$bus" "$gpu has a PCIe link of ${width%x} lanes, down from $best"
    [[ ! $replays =~ $NUMBER ]] || ! rises "replays-$bus" "$replays" "$PCIE_REPLAYS_A_MINUTE" ||
        found pcie-replays "$bus" "$gpu keeps replaying PCIe packets" "Replays Since Reset rose by $rise, to $replays"
}

# Before Hopper no GPU tells of it.
judge_fabric_manager() {
    local best running=1 switches=("$SWITCHES"/*)
    ((${#switches[@]})) || return 0
    grep -qsx nv-fabricmanage /proc/[0-9]*/comm || running=0
    ! falls_short fabric-manager "$running" || found fabric-manager all 'Fabric Manager is not running'
}

# A remap that is only pending is no fault: the driver keeps programs off that memory.
check_details() {
    local address bus gpu persistence performance width replays errors worn unmapped slowdown state status
    ask_smi -q && awk -f "$HEALTH_KIT/details.awk" "$output" >"$output.gpus" && [[ -s $output.gpus ]] || return
    while IFS=$'\t' read -r address persistence performance width replays errors worn unmapped slowdown state status; do
        know_gpu "$address"
        [[ $errors == @(-|0) ]] || found ecc "$bus" "$gpu has had an uncorrectable memory error" "Volatile ECC errors: $errors"
        [[ $worn != Yes ]] || found ecc "$bus" "$gpu has had too many errors in its SRAM" 'SRAM Threshold Exceeded: Yes'
        [[ $unmapped != Yes ]] || found remap "$bus" "$gpu failed to remap a row of memory" 'Remapping Failure Occurred: Yes'
        case $slowdown in
        *Thermal*) found slowdown "$bus" "$gpu is slowed down by its heat" "$slowdown: Active" ;;
        *Brake*) found slowdown "$bus" "$gpu is slowed down by its power supply" "$slowdown: Active" ;;
        esac
        judge_fabric
        judge_pcie
    done <"$output.gpus"
    judge_fabric_manager
}

# Prints, from `nvidia-smi nvlink`, a line for each GPU: INDEX UUID ACTIVE_LINKS RECOVERIES CRC_ERRORS.
sum_nvlinks() {
    awk 'function flush() { if (uuid) printf "%d %s %d %.0f %.0f\n", gpu, uuid, active, recoveries, errors; uuid = "" }
        /^GPU [0-9]+: .*[(]UUID: [-A-Za-z0-9]+[)]/ { flush(); gpu = $2; uuid = $NF; sub(/[)]/, "", uuid); active = recoveries = errors = 0 }
        /Link [0-9]+: Recovery Errors: [0-9]+$/ { recoveries += $NF }
        /Link [0-9]+: CRC.* Errors: [0-9]+$/ { errors += $NF }
        /Link [0-9]+: / && !/<inactive>/ { active++ }
        /^Unable to determine/ { uuid = "" }
        END { flush() }' "$output" >"$output.gpus"
}

# MIG mode may turn a GPU's links off.
check_nvlinks() {
    local index uuid active recoveries errors bus gpu best rise all=0
    ask_smi nvlink --status && sum_nvlinks || return
    while read -r index uuid active _; do
        know_gpu "$index"
        all=$((all + active))
        [[ -s $STATE/slurmd/slices ]] || ! falls_short "nvlinks-$uuid" "$active" ||
            found nvlink "$bus" "$gpu has $active of its $best NVLinks"
    done <"$output.gpus"
    ((all)) && ask_smi nvlink --errorcounters && sum_nvlinks || return 0
    while read -r index uuid _ recoveries errors; do
        know_gpu "$index"
        ! rises "recoveries-$uuid" "$recoveries" 0 || found nvlink-errors "$bus" "$gpu has NVLink errors" "Recovery Errors rose by $rise"
        ! rises "crc-$uuid" "$errors" "$NVLINK_CRC_ERRORS_A_MINUTE" || found nvlink-errors "$bus" "$gpu has NVLink errors" "CRC Errors rose by $rise"
    done <"$output.gpus"
}

has_dcgm() {
    command -v dcgmi >/dev/null && grep -qsx nv-hostengine /proc/[0-9]*/comm
}

# Watches that somebody else has set stay as they are. dcgmi's status is not 0 where it has found something.
ask_dcgm() {
    bounded 20 dcgmi health --check
    [[ $(<"$output") != *'watches not enabled'* ]] || { bounded 20 dcgmi health --set pmn && bounded 20 dcgmi health --check; }
    [[ $(<"$output") == *'Overall Health'* ]]
}

# Only DCGM sees what is injected into it. Its other warnings, such as of a power cap, come on sound GPUs too.
check_dcgm() {
    local report pattern what
    has_dcgm || return 0
    ask_dcgm || return
    report=$(tr -s '|\n ' ' ' <"$output")
    for pattern in "${DCGM_FAULTS[@]}"; do
        pattern+=' GPU ([0-9]+)'
        [[ $report =~ $pattern ]] || continue
        what=${BASH_REMATCH[1]%s}s
        found dcgm "$what" "DCGM reports $what on its GPU ${BASH_REMATCH[2]}" "${BASH_REMATCH[0]}"
    done
}
