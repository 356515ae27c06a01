#!/bin/bash
# The first thing that a node reads on standard input. A tar archive follows it, with the script to run, its files and
# the kit. bash reads a pipe one line at a time, so the archive is still unread when the last line here runs.

# The exit codes are known to webapp/remote/script.c.
refuse() {
    echo "$2" >&2
    exit "$1"
}

# Lets one changing script run at a time, and none of a runner that has since been replaced.
pass_fence() {
    local fence highest=0 record=/var/lib/drover/fence
    fence=$(<fence)
    exec 9>/run/drover.lock
    flock --nonblock 9 || bash kit/await-lock.sh </dev/null || refuse 121 "An earlier step still runs on this node"
    [[ ! -s $record ]] || highest=$(<"$record")
    [[ $highest =~ ^[0-9]{1,18}$ ]] || highest=0
    ((fence >= 10#$highest)) || refuse 120 "This node has seen claim $highest, and refuses the older claim $fence"
    [[ -d ${record%/*} ]] || install -d -m 755 "${record%/*}"
    ((fence == 10#$highest)) || echo "$fence" >"$record" || exit
}

# A restored database may take a registered machine for one cluster's when it has since passed to another.
check_cluster() {
    local record=/var/lib/drover/cluster
    [[ ! -s $record || $(<"$record") == "$(<for-cluster)" ]] ||
        refuse 1 "It is still set up for another cluster. An operator has to clean it"
}

enter() {
    local seconds status=0 began=$EPOCHSECONDS
    export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C
    umask 022
    work=$(mktemp -d /run/drover-step.XXXXXX) && cd "$work" || exit
    export DROVER_STEP=$work
    trap 'rm -rf --one-file-system "$work"' EXIT
    trap 'exit 129' HUP PIPE TERM
    tar -xm --no-same-owner || exit
    seconds=$(<seconds)
    [[ ! -e for-cluster ]] || check_cluster
    [[ ! -e fence ]] || pass_fence
    timeout --kill-after=5 "$seconds" bash script.sh </dev/null 9>&- || status=$?
    [[ -e fence ]] || exit "$status"
    # A full disk breaks a script in ways that do not name it.
    bash -c '. kit/common.sh && sync_changes "$0" && { (($1 == 0)) || require_room; }' "$began" "$status" </dev/null
    exit "$status"
}

enter
