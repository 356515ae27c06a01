# shellcheck shell=bash
# The folder that holds a volume's container images.

# cache_enter VOLUME: makes the folder if need be, and changes into it. Root writes there, so it must be nobody else's.
cache_enter() {
    local folder=$1/containers
    mountpoint -q "$1" || { echo "No volume is mounted at $1" && return 1; }
    [[ -e $folder ]] || mkdir -m 755 "$folder" || [[ -d $folder ]] || { echo "Root cannot write to $1" && return 1; }
    cd -P "$folder" && [[ $PWD == "$(realpath "$1")/containers" && $(find . -maxdepth 0 -user root ! -perm /022) ]] && return
    echo "$folder must be a folder that root owns and nobody else can write to"
    return 1
}
