#!/bin/bash
# Makes a simulated GPU fail, or the machine around it, in the ways that real ones do.
set -eu
read -r count _ </run/local/gpu/shape
passing=/run/local/gpu lasting=/var/lib/drover/simulated-gpu

usage() {
    cat >&2 <<END
Usage: simulate-gpu-fault FAULT [lasting]
  xid NUMBER [GPU]  write an XID to the kernel log (never lasting)
  lose GPU          make a GPU vanish from nvidia-smi
  hang              make nvidia-smi hang
  reset GPU         make a GPU require a reset
  ecc GPU           count an uncorrectable memory error
  remap GPU         fail to remap a row of memory
  hot GPU           slow a GPU down for its heat
  narrow GPU        halve its PCIe link
  replays GPU       make its PCIe link replay packets
  inject GPU        inject PCIe replays into DCGM, as its field 202 (never lasting)
  nvlink GPU        take one of its NVLinks down
  fabric            keep the GPUs waiting for Fabric Manager
  port              take an InfiniBand port down
  flap              make that port go down and up
  rate              make that port run at a quarter of its rate
  mount             make a mount hang, for the health checks alone
  disk              make a disk full, likewise
  clock             set the clock 200 s off, likewise
  slow nvlink|network               halve what active checks measure
  slow dcgm                         make the levels of DCGM take as long as real ones
  fail dcgm1|dcgm2|dcgm3|nccl|rdma  make an active check fail
  clear             end every fault but an XID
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
lose | reset | ecc | remap | hot | narrow | replays | nvlink)
    check_gpu "${2:-}"
    mark "${1/lose/lost}-$2" "${3:-}"
    ;;
inject)
    check_gpu "${2:-}"
    (($# == 2)) || usage
    echo "$2" >$passing/injected
    ;;
hang | fabric | port | flap | rate | mount | disk | clock) mark "$1" "${2:-}" ;;
slow | fail)
    # shellcheck source=/dev/null
    . /run/local/gpu/check-faults.sh
    ;;
clear) rm -f {$passing,$lasting}/{hang,fabric,port,flap,rate,mount,disk,clock,injected,{lost,reset,ecc,remap,hot,narrow,replays,nvlink,check-slow,check-fail}-*} ;;
*) usage ;;
esac
