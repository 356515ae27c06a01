# shellcheck shell=bash
# A file server that squashes root does root's work as another user, usually nobody. That user's folders then stand for
# root's.

STRANGER=65533

# As a user who is nobody's member, and whom no file server takes for root.
as_stranger() {
    setpriv --reuid "$STRANGER" --regid "$STRANGER" --clear-groups "$@"
}

# Prints the owner that root's new files get in the folder, by making one for a moment.
roots_uid_in() {
    local trial owner
    trial=$(mktemp "$1/.drover-XXXXXXXX" 2>/dev/null) || return
    owner=$(stat --format %u -- "$trial")
    rm -f -- "$trial"
    echo "$owner"
}

# Whether the folder belongs to root. A server that takes all users for one has none that does.
is_roots() {
    local owner
    owner=$(stat --format %u -- "$1") || return
    ((owner != 0)) || return 0
    [[ $(roots_uid_in "$1") == "$owner" ]] && ! as_stranger chmod u+ -- "$1" 2>/dev/null
}

is_roots_alone() {
    [[ $(find "$1" -maxdepth 0 ! -perm /022) ]] && is_roots "$1"
}
