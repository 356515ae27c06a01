# shellcheck shell=bash
# Loaded by the health checks of a local node, in place of what they would read of the host: it has no InfiniBand, DCGM
# or clock of its own. simulate-gpu-fault makes each of these fail.
# shellcheck disable=SC2034,SC2154 # the variables are those of the checks

PORTS_LATE_SECONDS=0

has_fault() {
    [[ -e /run/local/gpu/$1 || -e /var/lib/drover/simulated-gpu/$1 ]]
}

has_ports() {
    [[ -e /dev/nvidia0 ]]
}

# The second has no cable.
list_ports() {
    local state=ACTIVE link=LinkUp drops=0 rate=400
    ! has_fault rate || rate=100
    ! has_fault port || state=DOWN link=Polling rate=-
    ! has_fault flap || drops=$((EPOCHSECONDS % 10000000))
    ports=("0001-1 simulated_0/1 $state $link $drops $rate" '0002-1 simulated_1/1 DOWN Polling 0 -')
}

has_dcgm() {
    [[ -e /run/local/gpu/injected || -s $HEALTH/found/dcgm ]]
}

# Like DCGM, it tells of an injected value only for a moment.
ask_dcgm() {
    local gpu
    echo '| Overall Health | (simulated) |' >"$output"
    [[ -e /run/local/gpu/injected ]] || return 0
    read -r gpu </run/local/gpu/injected
    echo "| | Detected more than 8 PCIe replays per minute for GPU $gpu : 99999 |" >>"$output"
    rm /run/local/gpu/injected
}

list_mounts() {
    mounts=()
    ! has_fault mount || mounts=(/simulated-volume)
}

try_mount() {
    return "$HANGS"
}

read_space() {
    stat --file-system --format="$SPACE" "$@" >"$output" || return
    ! has_fault disk || echo '4096 26214400 0 0 0 /simulated-disk' >>"$output"
}

read_clock_offset() {
    offset=0
    ! has_fault clock || offset=200
}
