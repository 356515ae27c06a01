#!/bin/bash
# On the login node: makes the homes that are missing, and checks the others. One that exists is never changed.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

mapfile -t mounts <mounts

# as UID COMMAND...
as() {
    setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"
}

refused() {
    die "Root may not $1 (${2##*: }). If the volume squashes root, make $home on the file server with the owner $uid and mode 700, then retry"
}

# Notes the working folder in `foreign` if its owner could replace the home: another member, or anybody else who has
# made it in a folder that is open to many, as another cluster's member can.
note_owner() {
    local owner
    owner=$(stat --format %u .) || exit
    ((owner != 0 && owner != uid)) || return 0
    if cut -d ' ' -f 2 "$DROVER_STEP/members" | grep -x "$owner" >/dev/null; then
        foreign=${foreign:-"$PWD belongs to another member"}
    elif [[ $PWD != "$top" && -k .. && $(stat --format %u ..) != "$owner" ]]; then
        foreign=${foreign:-"$PWD belongs to the uid $owner"}
    fi
}

require_own_way() {
    [[ ! $foreign ]] || die "$foreign, who could replace $home. Choose another home"
}

# Goes down one folder at a time, so that no link can be slipped in behind it.
enter_parent() {
    local mount here='' top part parts complaint
    for mount in "${mounts[@]}"; do
        [[ $home != "$mount"/* ]] || here=$mount
    done
    if [[ ! $here ]] || ! mountpoint -q "$here"; then
        die "The volume for $home is not mounted"
    fi
    cd -P "$here" || exit
    top=$PWD
    note_owner
    IFS=/ read -ra parts <<<"${home#"$here"/}"
    for part in "${parts[@]::${#parts[@]}-1}"; do
        here=$PWD/$part
        if [[ ! -e $part && ! -L $part ]]; then
            require_own_way
            complaint=$(mkdir -m 755 "./$part" 2>&1) || refused "make $here" "$complaint"
        fi
        if ! cd -P "./$part" 2>/dev/null || [[ $PWD != "$here" ]]; then
            die "$here is a symbolic link or no folder that root can enter"
        fi
        note_owner
    done
}

# It gets its name only when it is whole, so a crash leaves no home that belongs to root.
make_home() {
    local complaint draft=./.$login.drover-$SRANDOM
    require_own_way
    complaint=$(mkdir -m 700 "$draft" 2>&1) || refused "make $home" "$complaint"
    if ! complaint=$(chown --no-dereference "$uid:$uid" "$draft" 2>&1); then
        rmdir "$draft"
        refused "give $home to $login" "$complaint"
    fi
    if as 65534 ls "$draft" &>/dev/null; then
        rmdir "$draft"
        die "The volume does not enforce file permissions, so $home would not be private"
    fi
    mv --no-clobber --no-target-directory "$draft" "$1" || exit
    as "$uid" cp --recursive --no-clobber /etc/skel/. "$1" || true
}

set_up_home() {
    local owner foreign='' name=./${home##*/}
    enter_parent
    [[ -e $name || -L $name ]] || make_home "$name"
    [[ -d $name && ! -L $name ]] || die "$home is a symbolic link or a file, and was left alone"
    owner=$(stat --format %u "$name") || exit
    ((owner == uid)) ||
        die "$home belongs to the uid $owner, not $uid, and was left alone. Remove the member, and create them with that uid or another home"
    as "$uid" test -w "$home" -a -x "$home" || die "$login cannot write to $home"
    [[ $sudo == - ]] || command -v sudo >/dev/null || die "This cluster's image has no sudo. Take the right away, or update the image"
}

while read -r login uid access home sudo _; do
    [[ $access != active ]] || complaint=$(set_up_home 2>&1) || fault "$login" "${complaint##*$'\n'}"
done <members
echo "Checked the homes"
