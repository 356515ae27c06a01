#!/bin/bash
# Slices a simulated GPU, as an operator would with `nvidia-smi mig`.
set -eu
read -r count _ </run/local/gpu/shape
passing=/run/local/gpu lasting=/var/lib/drover/simulated-gpu

usage() {
    cat >&2 <<END
Usage: simulate-gpu-slices GPU [lasting] PROFILE...  turn MIG on and make these slices, such as 3g.40gb 1g.10gb
       simulate-gpu-slices GPU off                   make the GPU whole again
GPU is 0 to $((count - 1)), and has room for 7g in all. MIG mode outlasts a reboot, and slices only if they are lasting.
Then run Reconfigure Cluster.
END
    exit 2
}

[[ ${1:-} =~ ^(0|[1-9][0-9]?)$ && $1 -lt $count ]] || usage
gpu=$1 folder=$passing size=0
shift
if [[ $* == off ]]; then
    rm -f {$passing,$lasting}/"slices-$gpu" "$lasting/mig-$gpu"
    exit
fi
[[ ${1:-} != lasting ]] || { folder=$lasting && shift; }
for profile; do
    [[ $profile =~ ^([1-7])g\.[1-9][0-9]{0,2}gb(\+me)?$ ]] || usage
    size=$((size + BASH_REMATCH[1]))
done
((size <= 7)) || usage
mkdir -p $lasting
rm -f {$passing,$lasting}/"slices-$gpu"
: >"$lasting/mig-$gpu"
echo "$$ $*" >"$folder/slices-$gpu"
