# shellcheck shell=bash disable=SC2154 # the other variables are nvidia-smi's
# The simulated nvidia-smi's part for GPUs that simulate-gpu-slices has sliced.
DRIVER=/run/local/gpu/driver
slice_rows=''

# Sets `profiles`, and `made`, by which the slices' numbers and UUIDs change whenever they are made again, as at a boot.
read_slices() {
    local file init
    profiles=() made=0
    for file in {/run/local/gpu,/var/lib/drover/simulated-gpu}/"slices-$1"; do
        [[ ! -e $file ]] || read -ra profiles <"$file"
    done
    read -ra init </proc/1/stat
    made=$((${profiles[0]:-0} + init[21])) profiles=("${profiles[@]:1}")
}

# offer_files GPU INSTANCE: what the driver has in /proc and /dev for a slice.
offer_files() {
    local cap=$((3 + $1 * 135 + $2 * 9)) folder=gpu$1/gi$2 known
    [[ ! -e /dev/nvidia-caps/nvidia-cap$cap && $EUID == 0 ]] || return 0
    mkdir -p /dev/nvidia-caps "$DRIVER/nvidia/capabilities/gpu$1/mig/gi$2"
    printf '%s\n' "$folder/access $cap" "$folder/ci0/access $((cap + 1))" >>"$DRIVER/nvidia-caps/mig-minors"
    for known in "$cap" $((cap + 1)); do
        ln -sf /dev/null "/dev/nvidia-caps/nvidia-cap$known"
    done
}

offer_gpu_files() {
    local gpu folder
    [[ ! -d $DRIVER/nvidia-caps && $EUID == 0 ]] || return 0
    for ((gpu = 0; gpu < count; gpu++)); do
        printf -v folder '%s/nvidia/gpus/0000:%02x:00.0' "$DRIVER" $((0x18 + gpu * 3))
        mkdir -p "$folder"
        printf 'Device Minor: \t %d\n' "$gpu" >"$folder/information"
    done
    mkdir -p "$DRIVER/nvidia-caps"
    : >>"$DRIVER/nvidia-caps/mig-minors"
}

# After `describe`. Like a real GPU in MIG mode, it has no utilisation.
describe_slices() {
    local profiles made device instance uuid total used all_used=0 row
    offer_gpu_files
    read_slices "$1"
    for device in "${!profiles[@]}"; do
        instance=$((1 + made % 7 + device)) total=${profiles[device]#*.}
        uuid=MIG-simulated-$HOSTNAME-$1-$instance-$made total=$((${total%%gb*} * 1024))
        used=$((total * ${load[$uuid]:-0} * 8 / 1000)) all_used=$((all_used + used))
        offer_files "$1" "$instance"
        printf -v row '\n  MIG %-11s Device %2d: (UUID: %s)' "${profiles[device]}" "$device" "$uuid"
        values[slices]+=$row
        printf -v row '| %2d  %3d   0  %2d  | %7dMiB / %7dMiB |\n' "$1" "$instance" "$device" "$used" "$total"
        slice_rows+=$row
    done
    values[mig.mode.current]=Enabled values[utilization.gpu]='[N/A]' values[memory.used]="$all_used MiB"
}

print_slice_table() {
    [[ ! $slice_rows ]] || printf '\n| MIG devices:\n| GPU  GI  CI  MIG |            Memory-Usage |\n%s' "$slice_rows"
}
