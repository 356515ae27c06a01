#!/bin/bash
# Makes a simulated GPU fail, in the ways that real ones do.
set -eu
read -r count _ </run/local/gpu/shape
passing=/run/local/gpu lasting=/var/lib/drover/simulated-gpu

usage() {
    cat >&2 <<END
Usage: simulate-gpu-fault xid NUMBER [GPU]   write an XID to the kernel log
       simulate-gpu-fault lose GPU [lasting] make a GPU vanish from nvidia-smi
       simulate-gpu-fault hang [lasting]     make nvidia-smi hang
       simulate-gpu-fault clear              bring back lost GPUs and end a hang
GPU is 0 to $((count - 1)). A reboot mends every fault that is not lasting.
END
    exit 2
}

check_gpu() {
    [[ $1 =~ ^(0|[1-9][0-9]?)$ && $1 -lt $count ]] || usage
}

# mark FAULT [lasting]
mark() {
    case $2 in
    '') : >"$passing/$1" ;;
    lasting) mkdir -p $lasting && : >"$lasting/$1" ;;
    *) usage ;;
    esac
}

case ${1:-} in
xid)
    [[ ${2:-} =~ ^[1-9][0-9]{0,2}$ ]] || usage
    check_gpu "${3:-0}"
    read -r uptime _ </proc/uptime
    printf '[%s%04d] NVRM: Xid (PCI:0000:%02x:00): %d, pid=%d, name=simulated, Simulated fault\n' "$uptime" \
        $(($$ % 10000)) $((0x18 + ${3:-0} * 3)) "$2" $$ >>$passing/kernel.log
    ;;
lose)
    check_gpu "${2:-}"
    mark "lost-$2" "${3:-}"
    ;;
hang) mark hang "${2:-}" ;;
clear) rm -f {$passing,$lasting}/{hang,lost-*} ;;
*) usage ;;
esac
