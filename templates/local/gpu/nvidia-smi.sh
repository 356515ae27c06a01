#!/bin/bash
# Stands in for nvidia-smi on a node with simulated GPUs. A GPU is busy while a process of a Slurm job has it, unless
# that job has SIMULATED_GPU_LOAD=0. Like the real one it answers -L, queries, and the parts of -q and nvlink that
# the health checks read. Anything else gives the table.
shopt -s nullglob
read -r count memory model </run/local/gpu/shape
declare -A load values
# shellcheck source=mig.sh
. /run/local/gpu/mig.sh

has_fault() {
    [[ -e /run/local/gpu/$1 || -e /var/lib/drover/simulated-gpu/$1 ]]
}

# Only root sees other users' jobs.
read_load() {
    local entry process gpu busy
    local -A devices percent
    while IFS= read -rd '' entry; do
        process=${entry%%:*}
        case $entry in
        *:CUDA_VISIBLE_DEVICES=*) devices[$process]=${entry#*=} ;;
        *:SIMULATED_GPU_LOAD=*) percent[$process]=${entry#*=} ;;
        esac
    done < <(grep -sazHE '^(CUDA_VISIBLE_DEVICES=(,?(0|[1-9][0-9]?|(GPU|MIG)-simulated-[a-z0-9-]+-[0-9]{1,18}))+|SIMULATED_GPU_LOAD=([0-9]{1,2}|100))$' /proc/[0-9]*/environ)
    for process in "${!devices[@]}"; do
        for gpu in ${devices[$process]//,/ }; do
            gpu=${gpu#"GPU-simulated-$HOSTNAME-"}
            [[ $gpu =~ ^([0-9]{1,2}|MIG-.*-[0-9]+)$ ]] || continue
            busy=$((88 + (EPOCHSECONDS / 7 + 10#${gpu##*-} * 5) % 12))
            load[$gpu]=$((10#${percent[$process]:-$busy}))
        done
    done
}

describe() {
    local busy=${load[$1]:-0} bus uuid
    printf -v bus '00000000:%02X:00.0' $((0x18 + $1 * 3))
    printf -v uuid 'GPU-simulated-%s-%d' "$HOSTNAME" "$1"
    values=([index]=$1 [uuid]=$uuid [pci.bus_id]=$bus [name]="$model (simulated)" [count]=$count
        [utilization.gpu]="$busy %" [memory.total]="$memory MiB" [memory.used]="$((memory * busy * 8 / 1000)) MiB"
        [temperature.gpu]=$((31 + $1 % 4 + busy * 2 / 5)) [power.draw]="$((70 + busy * 6)).00 W" [persistence_mode]=Enabled
        [mig.mode.current]=Disabled [gpu_bus_id]=$bus [remapped_rows.pending]=No [remapped_rows.failure]=No)
    ! has_fault "remap-$1" || values[remapped_rows.failure]=Yes
    ! has_fault "reset-$1" || values[temperature.gpu]='[GPU requires reset]'
    ! has_fault "hot-$1" || values[temperature.gpu]=93
    ! has_fault fabric || values[fabric.state]='In Progress'
    [[ ! -e /var/lib/drover/simulated-gpu/mig-$1 ]] || describe_slices "$1"
}

print_query() {
    local field value line=
    for field in ${query//,/ }; do
        value=${values[$field]:-[N/A]}
        [[ $format != *nounits* || ! $value =~ ^([0-9.]+)\ (%|MiB|W)$ ]] || value=${BASH_REMATCH[1]}
        line+="${line:+, }$value"
    done
    echo "$line"
}

print_listed() {
    echo "GPU ${values[index]}: ${values[name]} (UUID: ${values[uuid]})${values[slices]}"
}

print_details() {
    local width=16 replays=0 errors=0 slowdown='Not Active'
    ! has_fault "narrow-$gpu" || width=8
    ! has_fault "replays-$gpu" || replays=$((EPOCHSECONDS % 10000000 * 100))
    ! has_fault "ecc-$gpu" || errors=1
    ! has_fault "hot-$gpu" || slowdown=Active
    echo "GPU ${values[pci.bus_id]}
    Product Name : ${values[name]}
    Persistence Mode : Enabled
    PCI
        GPU Link Info
            Link Width
                Max : 16x
                Current : ${width}x
        Replays Since Reset : $replays
    Performance State : P0
    Clocks Event Reasons
        HW Slowdown : $slowdown
            HW Thermal Slowdown : $slowdown
    ECC Errors
        Volatile
            DRAM Uncorrectable : $errors
    Remapped Rows
        Remapping Failure Occurred : ${values[remapped_rows.failure]}
    Fabric
        State : ${values[fabric.state]:-N/A}"
}

print_nvlinks() {
    local first='25 GB/s'
    ! has_fault "nvlink-$gpu" || first='<inactive>'
    echo "GPU $gpu: ${values[name]} (UUID: ${values[uuid]})"
    printf '\t Link %s\n' "0: $first" {1..3}': 25 GB/s'
}

print_nvlink_errors() {
    echo "GPU $gpu: ${values[name]} (UUID: ${values[uuid]})"
    printf '\t Link %s Errors: 0\n' {0..3}': '{Replay,Recovery,CRC}
}

print_row() {
    printf '%3s  %-16s  %4s C  %9s  %9s / %-10s  %5s  %s\n' "${values[index]}" "${values[pci.bus_id]}" \
        "${values[temperature.gpu]}" "${values[power.draw]}" "${values[memory.used]}" "${values[memory.total]}" \
        "${values[utilization.gpu]}" "${values[name]}"
}

query='' format='' print=print_row
for argument; do
    case $argument in
    -pm | --persistence-mode=*) exit 0 ;;
    --query-gpu=* | --query-remapped-rows=*) query=${argument#*=} print=print_query ;;
    --format=*) format=$argument ;;
    -L | --list-gpus) print=print_listed ;;
    -q | --query) print=print_details ;;
    -s | --status) [[ $1 != nvlink ]] || print=print_nvlinks ;;
    -e | --errorcounters) [[ $1 != nvlink ]] || print=print_nvlink_errors ;;
    esac
done

while has_fault hang; do sleep 1; done
[[ $print == print_@(details|nvlink*) ]] || read_load
[[ $print != print_query || $format == *noheader* ]] || echo "${query//,/, }"
[[ $print != print_row ]] || printf 'These GPUs are simulated by Drover: Slurm schedules them, and nothing computes on them.\n\n%s\n' \
    'GPU  Bus               Temp.       Power     Memory                Load  Name'
for ((gpu = 0; gpu < count; gpu++)); do
    has_fault "lost-$gpu" && continue
    describe "$gpu"
    "$print"
done
[[ $print != print_row ]] || print_slice_table
