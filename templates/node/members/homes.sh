#!/bin/bash
# On the login node: makes the homes that are missing, and checks the others. One that exists is never changed.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh
# shellcheck source=../kit/squash.sh
. kit/squash.sh

mapfile -t mounts <mounts

# as UID COMMAND...
as() {
    setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"
}

refused() {
    die "Root may not $1 (${2##*: }). If the volume squashes root, give its top folder to nobody on the file server, or make $home there with the owner $uid and mode 700. Then retry"
}

# Notes the working folder in `foreign` if its owner could replace the home: another member, or anybody else who has
# made it in a folder that is open to many, as another cluster's member can.
note_owner() {
    local owner
    owner=$(stat --format %u .) || exit
    ((owner != 0 && owner != uid)) || return 0
    if cut -d ' ' -f 2 "$DROVER_STEP/members" | grep -x "$owner" >/dev/null; then
        foreign=${foreign:-"$PWD belongs to another member"}
    elif [[ $PWD != "$top" && -k .. && $(stat --format %u ..) != "$owner" ]] && ! is_roots .; then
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

# A squashed root cannot give a folder away, so the member makes it inside root's draft, and it takes the draft's place.
# To move a folder out of another, root must be able to write to it; the check at the end finds whoever else did.
remake_as_member() {
    local own=$draft/$SRANDOM$SRANDOM passage=$draft
    chmod 733 "$passage" && as "$uid" mkdir -m 777 "$own" && chmod 700 "$passage" &&
        [[ ! -L $own && $(stat --format %u "$own") == "$uid" ]] && mv --no-target-directory "$own" "$passage.own" &&
        draft=$passage.own && rmdir "$passage" && as "$uid" chmod 00700 "$draft" && [[ ! $(as "$uid" ls -A "$draft") ]] && return
    rmdir "$own" "$passage" "$draft"
    return 1
}

# It gets its name only when it is whole, so a crash leaves no home that belongs to root.
make_home() {
    local complaint draft=./.$login.drover-$SRANDOM maker=0
    require_own_way
    # In a folder that is open to all, like /tmp, only the member can rename what is theirs.
    if [[ -k . && $(roots_uid_in .) != 0 ]] && as "$uid" mkdir -m 700 "$draft" 2>/dev/null; then
        maker=$uid
        if [[ $(stat --format %u "$draft") != "$uid" ]]; then
            rmdir "$draft"
            die "The volume takes all users for one, so $home would not belong to $login"
        fi
    else
        complaint=$(mkdir -m 700 "$draft" 2>&1) || refused "make $home" "$complaint"
        complaint=$(chown --no-dereference "$uid:$uid" "$draft" 2>&1) || remake_as_member 2>/dev/null ||
            refused "give $home to $login" "$complaint"
    fi
    if as_stranger ls "$draft" &>/dev/null; then
        as "$maker" rmdir "$draft"
        die "The volume does not enforce file permissions, so $home would not be private"
    fi
    as "$maker" mv --no-clobber --no-target-directory "$draft" "$1" || exit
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
