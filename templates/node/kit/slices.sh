#!/bin/bash
# A worker's MIG slices, which its operator has made: slices.sh layout|link|unlink|report.
#
# A slice's numbers, device files and UUID may change whenever it is made again, which is at every boot. So Slurm is
# told only a layout: a word PROFILE:MINOR:FIRST for each device, in Slurm's order. PROFILE is `whole` for a GPU without
# MIG, MINOR is the N of /dev/nvidiaN, and FIRST is the place of the first slice of the same GPU instance. gres.conf
# names links, which are pointed at the present devices before slurmd starts.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"
export LC_ALL=C

LINKS=/run/drover/gpus
# The layout that Slurm has, which is empty for a worker without slices, and the minors of the cluster's GPUs.
DESCRIBED=$STATE/slurmd/slices
MINORS=$STATE/slurmd/minors
# Without NVML, Slurm would put numbers in CUDA_VISIBLE_DEVICES, and CUDA knows a slice only by its UUID. slurmd takes
# this file in place of NVML's answer. It has no other way to be given UUIDs.
UUIDS=$STATE/slurmd/spool/conf-cache/fake_gpus.conf
DRIVER=/proc/driver
[[ ! -d /run/local/gpu ]] || DRIVER=/run/local/gpu/driver

ask() {
    nvidia_smi "$@" || die "nvidia-smi $* failed, or did not answer"
}

# Sets `devices` to a line for each, largest first. It is empty where no GPU is in MIG mode.
#   PROFILE MINOR INDEX INSTANCE COMPUTE UUID USED_MIB TOTAL_MIB INSTANCE_CAP COMPUTE_CAP
# The profile `none` is a GPU in MIG mode that has no slice.
find_devices() {
    local modes listed table
    devices=''
    modes=$(ask --query-gpu=index,pci.bus_id,mig.mode.current,uuid --format=csv,noheader) || exit
    [[ $modes == *Enabled* ]] || return 0
    listed=$(ask -L) && table=$(ask) || exit
    devices=$(awk -v wanted="$(cat "$MINORS" 2>/dev/null)" -f "${BASH_SOURCE[0]%/*}/slices.awk" \
        part=minors <(grep -H '^Device Minor' "$DRIVER"/nvidia/gpus/*/information </dev/null) \
        part=caps "$DRIVER/nvidia-caps/mig-minors" part=modes <(echo "$modes") part=table <(echo "$table") \
        part=listed <(echo "$listed") | sort -k1,1Vr -k2,2n -k4,4n -k5,5n) || die "Its MIG slices could not be read"
}

# Sets `layout`.
find_layout() {
    layout=$(awk 'NF { if (!(($2, $4) in first)) first[$2, $4] = NR - 1; print $1 ":" $2 ":" first[$2, $4] }' <<<"$devices" | xargs)
}

print_layout() {
    local unsliced
    find_devices
    unsliced=$(awk '$1 == "none" { print $3 }' <<<"$devices" | xargs)
    [[ ! $unsliced ]] || die "MIG mode is on for GPU ${unsliced// /, } without a slice, so no job could use it." \
        "Make slices with \`nvidia-smi mig -cgi PROFILE -C\`, or turn it off with \`nvidia-smi -i ${unsliced// /,} -mig 0\`"
    find_layout
    echo "$layout"
}

# Prints TARGET LINK for each link. Slurm tells a file that slices share by its name, so such a file has one name.
wanted_links() {
    awk -v links="$LINKS" 'NF {
        print ($1 == "whole" ? "/dev/nvidia" $2 : "/dev/nvidia-caps/nvidia-cap" $10), links "/" NR - 1
        if ($1 != "whole" && !seen[$2, $4]++) print "/dev/nvidia-caps/nvidia-cap" $9, links "/instance" NR - 1
    }' <<<"$devices"
}

# slurmd matches these lines with those of gres.conf by their type and files.
wanted_uuids() {
    local type=whole cpus
    [[ ! $(cat "$STATE/slurmd/definition" 2>/dev/null) =~ Gres=gpu:([^:]+): ]] || type=${BASH_REMATCH[1]}
    cpus=$(getconf _NPROCESSORS_CONF)
    awk -v links="$LINKS" -v whole="$type" -v cpus="$cpus" 'NF {
        if (!(($2, $4) in first)) first[$2, $4] = NR - 1
        files = links "/" NR - 1 ($1 == "whole" ? "" : "," links "/instance" first[$2, $4] ",/dev/nvidia" $2)
        print ($1 == "whole" ? whole : $1) "|" cpus "|(null)|(null)|" files "|" $6 "|nvidia_gpu_env,env_uuid"
    }' <<<"$devices"
}

# The driver makes these files only when they are first used, and a confined job could not have them made.
make_capability_devices() {
    local profile minor instance compute instance_cap compute_cap folder
    while read -r profile minor _ instance compute _ _ _ instance_cap compute_cap; do
        [[ $profile != whole ]] || continue
        [[ ! -c /dev/nvidia-caps/nvidia-cap$instance_cap || ! -c /dev/nvidia-caps/nvidia-cap$compute_cap ]] || continue
        folder=$DRIVER/nvidia/capabilities/gpu$minor/mig/gi$instance
        timeout 60 nvidia-modprobe -f "$folder/access" -f "$folder/ci$compute/access" ||
            die "nvidia-modprobe did not make the device files of a MIG slice"
    done <<<"$devices"
}

# What has been linked, without the figures that change.
identities() {
    cut -d ' ' -f 1-6,9,10 <<<"$devices"
}

# A slurmd that restarts may have jobs, which Slurm would end if it stayed away. So once there are links, they stay as
# they are unless all the slices are there.
link_devices() {
    local target link
    if ! devices=$(find_devices && echo "$devices") || { find_layout && [[ $layout != "$(<"$DESCRIBED")" ]]; }; then
        [[ -e $LINKS/linked ]] || die "Waiting for the MIG slices that Slurm was given: $(<"$DESCRIBED")"
        return 0
    fi
    make_capability_devices
    mkdir -p "$LINKS" "${UUIDS%/*}"
    while read -r target link; do
        ln -sfn "$target" "$link"
    done < <(wanted_links)
    wanted_uuids >"$UUIDS"
    identities >"$LINKS/linked"
}

# ANSWER is what nvidia-smi said of the GPUs' load, which is N/A in MIG mode.
may_have_slices() {
    local instances=("$DRIVER"/nvidia/capabilities/gpu*/mig/gi*)
    [[ -s $DESCRIBED || ${instances[*]} || $1 == *N/A* ]]
}

# For the console: `whole INDEX PLACE`, `none INDEX`, `slice INDEX PLACE INSTANCE COMPUTE PROFILE UUID USED TOTAL`,
# `changed` where slurmd has other devices than these, and `end`. PLACE is Slurm's number, or `-` where it has none.
report() {
    local linked=''
    may_have_slices "$1" || { echo end && return; }
    find_devices
    [[ ! -e $LINKS/linked ]] || linked=$(<"$LINKS/linked")
    awk 'NR == FNR { place[$6] = NR - 1; next } NF { at = ($6 in place) ? place[$6] : "-" }
        $1 == "whole" { print $1, $3, at; next } $1 == "none" { print $1, $3; next }
        NF { print "slice", $3, at, $4, $5, $1, $6, $7, $8 }' <(echo "$linked") - <<<"$devices"
    find_layout
    [[ ! -e $DESCRIBED ]] || [[ $layout == "$(<"$DESCRIBED")" && ($linked == '' || $linked == "$(identities)") ]] || echo changed
    echo end
}

# Before slurmd starts with another layout.
unlink_devices() {
    rm -f "$LINKS"/* "$UUIDS"
}

case $1 in
layout) print_layout ;;
link) link_devices ;;
unlink) unlink_devices ;;
report) report "${2:-}" ;;
esac
