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

# enter_roots_folder VOLUME NAME: makes the folder if need be, and changes into it. Root writes there, so it must be
# nobody else's.
enter_roots_folder() {
    local folder=$1/$2
    mountpoint -q "$1" || { echo "No volume is mounted at $1" && return 1; }
    [[ -e $folder ]] || mkdir -m 755 "$folder" || [[ -d $folder ]] ||
        { echo "Root cannot write to $1. If the volume squashes root, give its top folder to nobody on the file server" && return 1; }
    cd -P "$folder" && [[ $PWD == "$(realpath "$1")/$2" ]] && is_roots_alone . && return
    echo "$folder must be a folder that root owns and nobody else can write to"
    return 1
}
