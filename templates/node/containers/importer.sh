#!/bin/bash
# Imports one image, apart from any connection. It starts in its job's folder, which has its inputs and takes its
# `phase`. It works in a draft that only root can enter, which becomes the image by one rename or else is removed.
# It stops when the file `wanted` goes: at Cancel, and when the machine is released.
set -euo pipefail
job=$PWD
# shellcheck source=cache.sh
. cache.sh
name=$(<name) source=$(<source) draft=$(<draft)
export HOME=/root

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

while_wanted() {
    nice "$@" &
    while kill -0 $! 2>/dev/null; do
        [[ -e $job/wanted ]] || kill -KILL $! || true
        sleep 0.2
    done
    wait $! || { require_wanted && return 1; }
}

is_cached() {
    [[ -e $name || -L $name ]] || return 1
    [[ ! -L $name && -f $name/source ]] || die "$PWD/$name exists, and is no cached image. Choose another name"
    [[ $(<"$name/source") == "$source" ]] || die "$PWD/$name already holds another image. Choose another name"
}

fetch() {
    local copy=(skopeo --tmpdir "$PWD/$draft" copy --remove-signatures) target=oci:$draft/layout:image format
    if [[ $source != /* ]]; then
        while_wanted "${copy[@]}" --retry-times 2 "docker://$source" "$target"
        return
    fi
    [[ -f $source ]] || die "There is no file $source, or root may not see it"
    while_wanted tar --list --occurrence --file "$source" manifest.json &>/dev/null && format=docker || format=oci
    while_wanted "${copy[@]}" "$format-archive:$source" "$target" ||
        die "$source could not be read as an archive of one image, in Docker's format or OCI's"
}

# Every member reads the files, on every node. So none may carry a privilege: chown takes capabilities away.
unpack() {
    local bundle=$draft/bundle user group as_owner=()
    mkdir "$bundle"
    # umoci gives each file to whoever runs it, and a file server that squashes root refuses to give one to root.
    read -r user group < <(stat --format '%u %g' "$draft")
    ((user == 0)) || as_owner=(setpriv --reuid "$user" --regid "$group" --clear-groups)
    while_wanted "${as_owner[@]}" umoci raw unpack --rootless --image "$draft/layout:image" "$bundle/rootfs"
    # With --rootless it would need this node's /etc/resolv.conf, which may be missing.
    umoci raw runtime-config --image "$draft/layout:image" --rootfs "$bundle/rootfs" "$bundle/config.json"
    skopeo inspect --format '{{.Digest}}' "oci:$draft/layout:image" >"$bundle/digest"
    du --summarize --bytes "$bundle" | cut -f 1 >"$draft/bytes"
    mv "$draft/bytes" "$bundle/"
    echo "$source" >"$bundle/source"
    while_wanted chown -hR --reference="$draft" "$bundle"
    while_wanted chmod -R a+rX,go-w,ug-s "$bundle"
    sync --file-system "$bundle"
    require_wanted
    mv -T "$bundle" "$name" 2>/dev/null || is_cached
}

trap 'enter_phase failed' EXIT
cache_enter "$(<volume)"
trap 'cache_remove "$draft"; enter_phase failed' EXIT
cache_remove "$draft"
if is_cached; then
    echo 'The volume has this image already'
else
    mkdir -m 700 "$draft"
    fetch
    enter_phase unpacking
    unpack
    cache_remove "$draft"
fi
printf 'digest: %s\nbytes: %s\n' "$(<"$name/digest")" "$(<"$name/bytes")" >"$job/result"
trap - EXIT
enter_phase cached
