# shellcheck shell=bash
# The folder that holds a volume's container images.
# shellcheck source=../squash.sh
. kit/squash.sh

# cache_enter VOLUME: makes the folder if need be, and changes into it. Root writes there, so it must be nobody else's.
cache_enter() {
    local folder=$1/containers
    mountpoint -q "$1" || { echo "No volume is mounted at $1" && return 1; }
    [[ -e $folder ]] || mkdir -m 755 "$folder" || [[ -d $folder ]] ||
        { echo "Root cannot write to $1. If the volume squashes root, give its top folder to nobody on the file server" && return 1; }
    cd -P "$folder" && [[ $PWD == "$(realpath "$1")/containers" ]] && is_roots_alone . && return
    echo "$folder must be a folder that root owns and nobody else can write to"
    return 1
}

# A squashed root cannot empty an image's read-only folders as they are.
cache_remove() {
    [[ -e $1 ]] || return 0
    rm -rf --one-file-system "$1" 2>/dev/null || { chmod -R u+rwX "$1" && rm -rf --one-file-system "$1"; }
}
