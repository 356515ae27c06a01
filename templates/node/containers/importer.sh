#!/bin/bash
# Imports one image, apart from any connection. It starts in its job's folder, which has its inputs and takes its
# `phase`. It works in a draft that only root can enter, which becomes the image by one rename or else is removed.
# It stops when the file `wanted` goes: at Cancel, and when the machine is released.
set -euo pipefail
job=$PWD
# shellcheck source=../kit/containers/cache.sh
. kit/containers/cache.sh
name=$(<name) source=$(<source) draft=$(<draft)
export HOME=/root XDG_RUNTIME_DIR=/var/lib/drover/registries

die() {
    echo "$*"
    exit 1
}

enter_phase() {
    echo "$1" >"$job/phase.new"
    mv "$job/phase.new" "$job/phase"
}

require_wanted() {
    [[ -e $job/wanted ]] || die 'The import was stopped'
}

unpack_while_wanted() {
    setsid nice bash "$job/kit/containers/unpack.sh" "$source" "$draft" shared &
    while kill -0 $! 2>/dev/null; do
        [[ -e $job/wanted ]] || kill -KILL -- -$! || true
        [[ ! -d $draft/bundle/rootfs ]] || enter_phase unpacking
        sleep 0.2
    done
    wait $! || { require_wanted && return 1; }
}

is_cached() {
    [[ -e $name || -L $name ]] || return 1
    [[ ! -L $name && -f $name/source ]] || die "$PWD/$name exists, and is no cached image. Choose another name"
    [[ $(<"$name/source") == "$source" ]] || die "$PWD/$name already holds another image. Choose another name"
}

trap 'enter_phase failed' EXIT
cache_enter "$(<volume)"
trap 'cache_remove "$draft"; enter_phase failed' EXIT
cache_remove "$draft"
if is_cached; then
    echo 'The volume has this image already'
else
    mkdir -m 700 "$draft"
    unpack_while_wanted
    require_wanted
    mv -T "$draft/bundle" "$name" 2>/dev/null || is_cached
    cache_remove "$draft"
fi
printf 'digest: %s\nbytes: %s\n' "$(<"$name/digest")" "$(<"$name/bytes")" >"$job/result"
trap - EXIT
enter_phase cached
