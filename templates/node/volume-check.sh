#!/bin/bash
# Tries a volume's source on a machine, and leaves nothing on it. The trial mount lives in a mount namespace of its
# own, so nobody else on the machine sees it. Files: source, mount_type, options, read_only.
# shellcheck source=templates/node/kit/common.sh
. kit/common.sh
# shellcheck source=templates/node/kit/squash.sh
. kit/squash.sh

source=$(<source)

# A file server that hangs must not hang the check.
briefly() {
    timeout --kill-after=2 "$@"
}

# The server says whether root may write. Only where others may too does it take a file to see who root is there. If
# that cannot be made, as over a quota, this says nothing.
root_rights() {
    local owner
    if [[ ! -w $1 ]]; then
        [[ -w $1/home ]] && echo squashed || echo shut-out
    elif [[ $(find -H "$1" -maxdepth 0 -user root ! -perm /022) ]]; then
        echo root
    elif owner=$(roots_uid_in "$1"); then
        ((owner == 0)) && echo root || echo squashed
    fi
}

inspect() {
    local space flags
    space=$(briefly 8 stat -f -c '%S %b %a' -- "$1") || die "It is not there, or does not answer"
    [[ -d $1 ]] || die "It is not a folder"
    local block total available
    read -r block total available <<<"$space"
    echo "size: $((block * total))"
    echo "used: $((block * (total - available)))"
    [[ ! -e read_only ]] || return 0
    flags=$(findmnt -no OPTIONS -T "$1" | tail -n 1)
    [[ ,$flags, != *,ro,* ]] || die "It is read-only on the machine. Only a dataset may be."
    ((total == 0 || available > 0)) || die "It is full"
    echo "root: $(root_rights "$1")"
}

try_mount() {
    local type options=() status=0
    type=$(<mount_type)
    [[ ! -e options ]] || options+=(-o "$(<options)")
    [[ ! -e read_only ]] || options+=(-o ro)
    point=$(mktemp -d /run/drover-volume.XXXXXX)
    trap 'umount --lazy "$point" 2>/dev/null || true; rmdir "$point"' EXIT
    # Into a file, since the daemon of a FUSE mount would hold a pipe open.
    briefly 15 mount -t "$type" "${options[@]}" --source "$source" --target "$point" >complaint 2>&1 || status=$?
    ((status != 124 && status != 137)) || die "The mount did not finish in 15 seconds. Is the file server reachable?"
    ((status == 0)) || die "$(grep -v -m 1 'dmesg(1)' complaint | sed "s|$point: ||")" \
        "(Check the export, and that the machine has the client for $type.)"
    inspect "$point"
}

if [[ ! -e mount_type ]]; then
    inspect "$source"
elif [[ ${1-} == alone ]]; then
    try_mount
else
    exec unshare --mount --propagation private bash "$0" alone
fi
