#!/bin/bash
# Mounts the volumes, mounts them again if they go, and keeps new jobs off a worker while one is missing.
# shellcheck source=../common.sh
. /var/lib/drover/kit/common.sh
# shellcheck source=../volumes.sh
. /var/lib/drover/kit/volumes.sh
log_as volumes

REASON='Drover: a volume is not mounted'

# A FUSE mount whose program has died stays in the table, and never works again.
drop_if_dead() {
    [[ $2 == fuse* && $(LC_ALL=C timeout 5 stat -f -- "$1" 2>&1) == *'not connected'* ]] || return 0
    umount --lazy --no-canonicalize "$1"
}

mount_missing() {
    local path type source options
    while read -r path type source options; do
        volume_is_mounted "$path" && continue
        # Into a file, since the daemon of a FUSE mount would hold a pipe open.
        volume_mount "$path" "$type" "$source" "$options" >/run/drover/mount-output 2>&1 </dev/null && continue
        echo "$path could not be mounted: $(grep -v -m 1 'dmesg(1)' /run/drover/mount-output)" |
            tee /run/drover/mount-fault.new
        mv /run/drover/mount-fault{.new,}
    done <volumes
}

# Sets `record`. False on other nodes, and while slurmd has not run since the boot.
read_node() {
    [[ -e enabled/slurmd && -e /run/slurm/conf/slurm.conf ]] && record=$(timeout 20 scontrol show node "$(<slurmd/name)")
}

# A node that somebody else has drained keeps their reason.
keep_jobs_away() {
    read_node && [[ $record != *Reason=* ]] || return 0
    : >drained-for-volume
    timeout 20 scontrol update "NodeName=$(<slurmd/name)" State=DRAIN "Reason=$REASON" || true
}

let_jobs_back() {
    [[ -e drained-for-volume ]] && read_node || return 0
    [[ $record != *"Reason=$REASON"* ]] || timeout 20 scontrol update "NodeName=$(<slurmd/name)" State=RESUME || return 0
    rm drained-for-volume
}

mkdir -p /run/drover
while true; do
    while read -r path type _; do
        ! volume_is_mounted "$path" || drop_if_dead "$path" "$type"
    done <volumes
    if ! volumes_are_mounted; then
        grep -qsxF -- "$missing" "$VOLUME_ARRIVING" || keep_jobs_away
        : >"$VOLUME_MOUNTING"
        mount_missing
    fi
    [[ ! -e $VOLUME_MOUNTING ]] || rm "$VOLUME_MOUNTING"
    ! volumes_are_mounted || let_jobs_back
    nap 3
done
