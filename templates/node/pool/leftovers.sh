# shellcheck shell=bash
# The files that a cluster's people leave outside volumes on a registered machine. Whatever is in doubt stays.

SCRATCH_PLACES=(/tmp /var/tmp /dev/shm /dev/mqueue /root /var/crash /var/lib/systemd/coredump /var/mail /var/spool/cron)
OWN_FILE_SYSTEMS=ext2,ext3,ext4,xfs,btrfs,zfs,f2fs,tmpfs,mqueue,overlay
# For each place: NAME.disk says what it is on, NAME.mounts what was mounted in it, and NAME.paths what it held.
EARLIER_FILES=$STATE/earlier-files

# Fails for a link, and for a file system that other machines may share.
print_disk_of() {
    [[ -e $1 && $(realpath "$1") == "$1" ]] || return 1
    local disk
    disk=$(findmnt --noheadings --raw --output FSTYPE,FSROOT,TARGET,UUID --target "$1" | tail -n 1)
    [[ ,$OWN_FILE_SYSTEMS, == *,"${disk%% *}",* ]] && echo "$disk"
}

# print_mount_points [FINDMNT_OPTION...]: each followed by a NUL, as are all the paths below.
print_mount_points() {
    local point
    findmnt --noheadings --raw --output TARGET "$@" | while read -r point; do printf '%b\0' "$point"; done
}

# Adds to `spared` the tests by which find knows these paths without looking at them: a mount may hang.
spare_paths() {
    local path
    while read -rd '' path; do
        [[ $path != / ]] || continue # find warns of it
        path=${path//\\/\\\\} && path=${path//\*/\\*} && path=${path//\?/\\?}
        spared+=(-o -path "${path//\[/\\[}")
    done
}

record_earlier_files() {
    local place record disk spared
    rm -rf "$EARLIER_FILES.new"
    mkdir -m 700 "$EARLIER_FILES.new"
    for place in "${SCRATCH_PLACES[@]}"; do
        record=$EARLIER_FILES.new/${place//\//:}
        disk=$(print_disk_of "$place") || continue
        print_mount_points >"$record.mounts"
        spared=(-false)
        spare_paths <"$record.mounts"
        find "$place" -ignore_readdir_race -xdev -mindepth 1 \( "${spared[@]}" \) -prune -o -print0 >"$record.paths" ||
            continue
        echo "$disk" >"$record.disk"
    done
    mv "$EARLIER_FILES.new" "$EARLIER_FILES"
}

# The folders that volumes name, and those that the machine exports.
print_shared_folders() {
    local folder home
    while read -r folder; do
        [[ $folder != /* ]] || { echo "$folder" && continue; }
        while read -r home; do echo "$home/$folder"; done < <(cut -d : -f 6 /etc/passwd | grep -E '^/(root|home/)')
    done <volume-paths
    cat /etc/exports /etc/exports.d/*.exports /var/lib/nfs/etab 2>/dev/null |
        sed -nE 's|^\s*"(/[^"]*)".*|\1|p; t; s|^\s*(/\S*).*|\1|p' || true
    cat /etc/samba/*.conf /etc/ganesha/*.conf </dev/null 2>/dev/null | sed -nE 's|^\s*path\s*=\s*"?(/[^";]*).*|\1|Ip' || true
}

# Sets `shared` to those that are on this machine's own disks.
find_shared_folders() {
    local folder
    shared=()
    while read -r folder; do
        folder=$(timeout 10 realpath -e -- "$folder" 2>/dev/null) || continue
        ! print_disk_of "$folder" >/dev/null || shared+=("$folder")
    done < <(print_shared_folders | sort -u)
}

is_in_shared_folder() {
    local path=$1 folder
    while [[ $path ]]; do
        for folder in "${shared[@]}"; do
            [[ ! $path -ef $folder && $folder != / ]] || return 0
        done
        path=${path%/*}
    done
    return 1
}

# The cluster's processes have ended, so these are the operator's.
print_open_files() {
    find /proc/[0-9]*/{fd,cwd} -maxdepth 1 -type l -lname '/*' -printf '%l\0' 2>/dev/null || true
    { cat /proc/[0-9]*/maps /proc/net/unix 2>/dev/null || true; } | sed -n 's|^[^/]* /|/|p' | sort -u | tr '\n' '\0'
}

# Everything in the place that a tenant could have made, each folder before its content. Members' accounts are gone by
# now, so their files have no user.
print_candidates() {
    local place=$1 record=$2 folder spared=(-name 'systemd-private-*' -o -name snap-private-tmp -o -path "$ROOT_KEYS")
    spare_paths < <(print_mount_points && { [[ ! -e $record.mounts ]] || cat "$record.mounts"; })
    # By inode, which also knows a folder that is bound to another path.
    for folder in "${shared[@]}"; do spared+=(-o -samefile "$folder"); done
    while read -rd '' folder; do
        [[ ! -d $folder ]] || spared+=(-o -samefile "$folder")
    done < <(print_mount_points --types "$OWN_FILE_SYSTEMS")
    [[ $place == /root ]] || spared+=(-o ! -uid 0 ! -nouser)
    find "$place" -ignore_readdir_race -xdev -mindepth 1 \( "${spared[@]}" \) -prune -o -print0
}

# born_since EPOCH keep|drop: tells a new file from one that was moved. $2 is for a file system that keeps no such time.
born_since() {
    { xargs -0r stat --printf '%W %n\0' 2>/dev/null || true; } |
        awk -v since="$1" -v unknown="$2" 'BEGIN { RS = "\0" }
            $1 >= since || ($1 == 0 && unknown == "keep") { printf "%s%c", substr($0, length($1) + 2), 0 }'
}

# A cluster from before these records were kept has only the times to go by. They cannot tell root's new file from one
# that an editor has saved, so its /root is left alone.
remove_leftovers_in() {
    local place=$1 record=$EARLIER_FILES/${1//\//:} disk known=(open-files) unknown=drop
    disk=$(print_disk_of "$place") || return 0
    if [[ -e $record.disk && $disk == "$(<"$record.disk")" ]]; then
        known+=("$record.paths") unknown=keep
    elif [[ -e $EARLIER_FILES || $place == /root || $place == /var/spool/* || $place == /var/mail || $disk != *' / '* ]]; then
        echo "Left $place alone: what it held before the cluster is not known"
        return
    fi
    if is_in_shared_folder "$place"; then
        echo "Left $place alone: it is part of a volume or an export"
        return
    fi
    print_candidates "$place" "$record" | sort -z >candidates
    sort -z "${known[@]}" | comm -z -23 candidates - | born_since "$(stat -c %Y "$STATE/cluster")" $unknown | sort -rz >doomed
    [[ -s doomed ]] || return 0
    # Not recursive, so a folder stays if anything in it is spared.
    xargs -0 rm -df -- <doomed 2>&1 | { grep -v 'Directory not empty' || true; } | head -n 20 || true
    echo "Removed what the cluster left in $place"
}

# System V memory, semaphores and queues outlive their processes, and their ids pass to no one else.
remove_members_ipc() {
    local kind id owner
    for kind in m s q; do
        while read -r _ id owner _; do
            [[ ! $owner =~ ^[0-9]+$ || ! $id =~ ^[0-9]+$ ]] || ipcrm "-$kind" "$id" || true
        done < <(ipcs "-$kind")
    done
}

# For when the cluster's processes, accounts and mounts are gone.
remove_leftovers() {
    local place shared
    find_shared_folders
    print_open_files >open-files
    for place in "${SCRATCH_PLACES[@]}"; do
        remove_leftovers_in "$place"
    done
    remove_members_ipc
}
