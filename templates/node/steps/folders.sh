#!/bin/bash
# On the login node: makes the folders that members write in, and reports who can write in each. Only what Drover made
# is ever changed, and then only the folder itself.
#
#   volumes  ID PATH local|pool|dataset members|group|root GID settled|default|chosen groups|-
#   groups   NAME GID
#
# It prints "folder ID GID: NAME WRITERS WRITERS_GID" and "fault ID GID: WHY", where the GID 0 is the common folder.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/squash.sh
. kit/squash.sh

MARK=.made-by-drover
VOLUME_SECONDS=40
work=$PWD

# attempt GID COMMAND...: a folder's fault stops no other.
attempt() {
    local said
    said=$("${@:2}" 2>&1) && return
    echo "fault $id $1: ${said##*$'\n'}"
    return 1
}

# report GID NAME UID FOUND_GID MODE
report() {
    local found=owner
    if (((8#$5 & 8#003) == 8#003)); then
        found=members
    elif (($4 != 0 && (8#$5 & 8#030) == 8#030)); then
        found=group
    elif (((8#$5 & 8#022) == 0)) && is_roots "./${2##*/}"; then
        found=root
    fi
    echo "folder $id $1: $2 $found $4"
}

# inspect GID NAME: in the working folder. It follows no link.
inspect() {
    # shellcheck disable=SC2046 # three words
    report "$1" "$2" $(stat --format '%u %g %a' -- "./${2##*/}")
}

# A member may put a link in a folder's place at any moment. So all work is done on ".", after this.
enter() {
    local here=$PWD/$1
    if ! cd -P "./$1" 2>/dev/null || [[ $PWD != "$here" ]]; then
        die "$here is a link, a file or closed to root, and was left alone"
    fi
}

# A default ACL lets the group change each other's files, whatever their umask. Not every file system has ACLs.
share_new_files() {
    python3 -I -c 'import os, struct
entries = b"".join(struct.pack("<HHi", tag, rights, -1) for tag, rights in ((1, 7), (4, 7), (32, 5)))
os.setxattr(".", "system.posix_acl_default", struct.pack("<I", 2) + entries)' 2>/dev/null || true
}

# A squashed root may give a folder only to its own group, and never to root's, which no mode here needs.
set_mode() {
    local in_group=(setpriv --regid "$2" --clear-groups)
    { "${in_group[@]}" chgrp "$2" . || (($2 == 0)); } 2>/dev/null && "${in_group[@]}" chmod "0$1" .
}

# furnish MODE GID [COMMAND]: for a new folder, which must belong to root.
furnish() {
    is_roots . && set_mode "$1" "$2" && "${3:-true}"
}

leave_mark() {
    : >"$MARK"
}

# cannot_make NAME MODE GID
cannot_make() {
    local relative=${PWD#"$path"}/$1
    echo "Root cannot make $PWD/$1. If the volume squashes root, run this in its folder on the file server:" \
        "install -d -m $2 -g $3 ${relative#/}"
}

# make_folder NAME MODE GID [COMMAND]: it gets its name only when it is whole.
make_folder() {
    local draft=.$1.drover-$SRANDOM
    if mkdir -m 700 "./$draft" 2>/dev/null; then
        if as_stranger ls "./$draft" &>/dev/null; then
            rmdir "./$draft"
            die "The volume does not enforce file permissions, so $PWD/$1 was not made"
        fi
        (enter "$draft" && furnish "${@:2}") 2>/dev/null && mv --no-clobber --no-target-directory "./$draft" "./$1" 2>/dev/null
        [[ -e ./$draft ]] || return 0
        rm -f "./$draft/$MARK"
        rmdir "./$draft"
    fi
    # Another cluster may have been first.
    [[ -e ./$1 ]] && return
    die "$(cannot_make "$@")"
}

ensure_folder() {
    [[ -e ./$1 || -L ./$1 ]] || make_folder "$@"
}

# A local volume's own folder is Drover's. The default does not undo what root has set there by hand.
set_up_top() {
    local name
    [[ $choice != settled ]] || return 0
    [[ $choice == chosen || $(stat --format '%u %g %a' .) == '0 0 755' ]] || return 0
    [[ -O . ]] || die "$path does not belong to the nodes' root, and was left alone. Its owner can add files, or open it"
    # Whoever made one of these names first would control the homes, group folders or images in it.
    if [[ $writers != root && $place == local ]]; then
        for name in home groups containers; do
            ensure_folder "$name" 0755 0
        done
    fi
    set_mode "$mode" "$gid"
}

set_up_common() {
    if [[ ! -e common && ! -L common ]]; then
        [[ $writers == root ]] || make_folder common "$mode" "$gid" leave_mark
        return
    fi
    [[ $choice == chosen ]] || return 0
    enter common
    if [[ $(stat --format %u "$MARK" 2>/dev/null) == "$(stat --format %u .)" && ! -L $MARK ]] && is_roots .; then
        set_mode "$mode" "$gid"
    elif [[ $(stat --format '%04a %g' .) != "$mode $gid" ]]; then
        die "Drover did not make $PWD, and left it alone. To have it as chosen, give it the mode $mode and the group $gid"
    fi
}

common_folder() {
    local name=.
    if [[ $place == pool ]]; then
        attempt 0 set_up_common || true
        [[ ! -d common || -L common ]] || name=common
        as_stranger test -x "$path" || echo "fault $id 0: Members cannot enter $path. Let everybody do so on the file server"
    else
        attempt 0 set_up_top || true
    fi
    inspect 0 "$name"
}

enter_groups() {
    ensure_folder groups 0755 0
    enter groups
    is_roots_alone . || die "$PWD must be a folder that only root can write to"
}

# Another project's group, or an earlier one, may have the name. Then the folder has the gid in its name too.
group_folders() {
    local name number owner rights folder said
    local -A found=()
    if ! said=$(enter_groups 2>&1); then
        while read -r name number; do
            [[ $said != 'Root cannot make'* ]] || said=$(cannot_make "groups/$name" 2770 "$number")
            echo "fault $id $number: ${said##*$'\n'}"
        done <"$work/groups"
        return
    fi
    enter groups
    while read -r -d '' owner number rights name; do
        found[$name]="$owner $number $rights"
    done < <(find . -mindepth 1 -maxdepth 1 -type d -printf '%U %G %m %f\0')
    while read -r name number; do
        folder=$name@$number
        if [[ ! -e $folder && (${found[$name]:-} == *" $number "* || (! -e $name && ! -L $name)) ]]; then
            folder=$name
        fi
        if [[ ${found[$folder]:-} ]]; then
            # shellcheck disable=SC2086 # three words
            report "$number" "groups/$folder" ${found[$folder]}
        elif attempt "$number" make_folder "$folder" 2770 "$number" share_new_files; then
            inspect "$number" "groups/$folder"
        fi
    done <"$work/groups"
}

one_volume() {
    local -A modes=([members]=1777 [group]=3775 [root]=0755)
    id=$1 path=$2 place=$3 writers=$4 gid=$5 choice=$6 mode=${modes[$4]}
    mountpoint -q "$path" || { echo "fault $id 0: $path is not mounted on the login node" && return; }
    cd -P "$path"
    path=$PWD
    common_folder
    [[ $7 == - || ! -s $work/groups ]] || group_folders
}

if (($#)); then
    one_volume "$@"
    exit
fi
# Each in a process of its own, so that a file server that hangs holds up no other volume.
while read -ra volume; do
    timeout --kill-after=2 $((VOLUME_SECONDS + $(wc -l <groups))) bash "$0" "${volume[@]}" </dev/null ||
        echo "fault ${volume[0]} 0: ${volume[1]} did not answer in time, or could not be read"
done <volumes
