#!/bin/bash
# Removes what Drover added to a registered machine, and fails unless it is gone. It works from what it finds, so it
# also does for a machine that was set up in part, or not at all. Packages stay.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/volumes.sh
. kit/volumes.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh
# shellcheck source=../kit/scratch/folders.sh
. kit/scratch/folders.sh
# shellcheck source=../kit/registries.sh
. kit/registries.sh
# shellcheck source=../kit/modules.sh
. kit/modules.sh
# shellcheck source=machine.sh
. pool/machine.sh
# shellcheck source=access.sh
. pool/access.sh
# shellcheck source=tenants.sh
. pool/tenants.sh
# shellcheck source=leftovers.sh
. pool/leftovers.sh
# shellcheck source=../kit/containers/plugin.sh
. kit/containers/plugin.sh

UNIT_FILES=(/etc/systemd/system/{drover@,drover-boot}.service)
OWN_FOLDERS=("$LOGS" /run/drover /run/drover-checks /run/drover-mariadb)

# These outlive a cluster. They keep a stale runner out, tell whose Slurm this is, and tell who was root here last.
list_state() {
    find "$STATE" -mindepth 1 -maxdepth 1 ! -name fence ! -name installed-packages ! -name last-cluster "$@"
}

stop_services() {
    [[ ! -e ${UNIT_FILES[1]} ]] || systemctl disable --quiet --now drover-boot.service
    systemctl stop 'drover@*.service'
}

# Whoever still has a file open there is the operator's, and keeps it.
unmount_volumes() {
    local path
    [[ -e $STATE/volumes ]] || return 0
    while read -r path _; do
        volume_is_mounted "$path" || continue
        timeout 60 umount --no-canonicalize "$path" || umount --lazy --no-canonicalize "$path"
        ! volume_is_mounted "$path" || die "$path is still mounted"
    done <"$STATE/volumes"
    [[ -e $STATE/made-folders ]] || return 0
    while read -r path; do
        [[ ! -d $path ]] || rmdir "$path" || true
    done < <(sort -ru "$STATE/made-folders")
}

# Left disabled, so that the packages' own services do not start at the next boot either.
remove_units() {
    local unit
    rm -f "${UNIT_FILES[@]}"
    if [[ -e $STATE/cluster ]]; then
        systemctl unmask --quiet --no-reload "${PACKAGED_UNITS[@]}"
        for unit in "${PACKAGED_UNITS[@]}"; do
            rm -f /etc/systemd/system/*.wants/"$unit"
        done
    fi
    systemctl daemon-reload
    systemctl reset-failed 'drover*' 2>/dev/null || true
}

has_firewall() {
    command -v nft >/dev/null && nft list table inet drover >/dev/null 2>&1
}

# Never a volume's files. rm's own guard misses a bind mount from the same file system.
remove_tree() {
    local point folder
    while read -r folder; do
        [[ $folder/ != "$1"/* || ! -e $folder ]] || die "$folder is a volume's folder, among Drover's own. Move it"
    done <volume-folders
    while read -r _ _ _ _ point _; do
        [[ $point/ != "$1"/* ]] || die "$point is a mount, and Drover deletes nothing under one. Unmount it"
    done </proc/self/mountinfo
    rm -rf --one-file-system "$1"
}

# The file `cluster` goes last, so that a release which is cut short knows what it was doing.
remove_files() {
    local path
    for path in "${SLURM_FILES[@]}" "$LIMITS_FILE" "$UNATTENDED_FILE" "$PLUGSTACK_FILE"; do
        ! is_written_by_drover "$path" || rm "$path"
    done
    remove_enroot_command
    remove_apparmor_profile
    remove_modules
    restore_hosts
    remove_registry_transport
    rm -f /run/drover-*.cursor
    if [[ -e $STATE/cluster ]]; then
        [[ ! -e $PLUGSTACK_FILE ]] || edit_in_place "$PLUGSTACK_FILE" 's/^ (include .*[*])/\1/'
        rm -f /var/log/slurm/slurm{ctld,d,dbd}.log* /run/slurm/conf /run/munge/munge.socket.2*
    fi
    while read -r path; do
        remove_tree "$path"
    done < <(printf '%s\n' "${OWN_FOLDERS[@]}" && list_state ! -name cluster)
    [[ ! -e $STATE/cluster ]] || mv "$STATE/cluster" "$STATE/last-cluster"
}

list_leftovers() {
    local path
    list_state
    for path in "${UNIT_FILES[@]}" "${OWN_FOLDERS[@]}" "$SSHD_FILE" "$CONSOLE_KEYS" "$LIMITS_FILE" "$UNATTENDED_FILE"; do
        [[ ! -e $path ]] || echo "$path"
    done
    grep -ls '^# Drover writes' /etc/hosts "$ROOT_KEYS" "${SLURM_FILES[@]}" || true
    ! has_firewall || echo 'the firewall'
    systemctl list-units --plain --no-legend --state=active,activating 'drover@*' 'drover-boot*' | cut -d ' ' -f 1
}

# Keys first, so that nobody comes back in while the rest goes.
restore_root_keys
stop_services
[[ ! -e $STATE/cluster ]] || end_tenants
unmount_volumes
end_processes 'drover@volumes'
remove_all_scratch || die "Jobs' scratch folders could not be removed"
[[ ! -e $STATE/cluster ]] || remove_leftovers
! has_firewall || nft delete table inet drover
access_close
remove_units
remove_files
left=$(list_leftovers)
[[ ! $left ]] || die "Still there: ${left//$'\n'/, }"
echo "Nothing of the cluster is left"
