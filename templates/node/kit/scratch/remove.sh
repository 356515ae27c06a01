#!/bin/bash
# remove.sh FOLDER...: deletes folders that a job has filled. rm follows no link, but it would enter a bind mount from the
# same file system. So it runs in a mount namespace of its own, in which nothing is or can become mounted in them.
# shellcheck source=../common.sh
. "${BASH_SOURCE[0]%/*}/../common.sh"

(($#)) || exit 0
[[ $1 == --unshared ]] || exec unshare --mount --propagation=private "$0" --unshared "$@"

# Sets `points`.
find_mounts_in() {
    local all point
    points=()
    all=$(findmnt --noheadings --raw --output TARGET) || return
    while read -r point; do
        printf -v point %b "$point"
        [[ $point/ != "$1"/* ]] || points+=("$point")
    done <<<"$all"
}

# One may hide another.
unmount_all_in() {
    local points point
    for _ in {1..10}; do
        find_mounts_in "$1" || return
        ((${#points[@]})) || return 0
        for point in "${points[@]}"; do
            umount --lazy --no-canonicalize --internal-only -- "$point" 2>/dev/null || true
        done
    done
    echo "${points[0]} is a mount, and Drover deletes nothing under one. Unmount it" >&2
    return 1
}

status=0
for folder in "${@:2}"; do
    folder=$(realpath -- "${folder%/*}/")/${folder##*/}
    # One that is locked is being removed already.
    # shellcheck disable=SC2094 # the folder is opened only for its lock
    unmount_all_in "$folder" && { ! flock --nonblock 6 || rm -rf --one-file-system -- "$folder"; } 6<"$folder" || status=1
done
exit "$status"
