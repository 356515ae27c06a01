#!/bin/bash
# unpack.sh SOURCE DRAFT shared|own: makes an image's folder, DRAFT/bundle, from a registry's reference, an archive or a
# squashfs file. DRAFT is a folder that nobody else can enter.
set -euo pipefail
source=$1
umask 022
cd "$2"

die() {
    echo "$*" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null || die "This cluster's image version lacks $1"
}

# `origin` is the registry's own digest, by which a job knows an image that is cached already. The copy goes by it too,
# since the tag may move meanwhile.
fetch() {
    local copy=(skopeo --tmpdir "$PWD" copy --remove-signatures) target=oci:layout:image format origin name
    if [[ $source != /* ]]; then
        origin=${source#*@} name=${source%@*}
        if [[ $source != *@* ]]; then
            skopeo inspect --raw --retry-times 2 "docker://$source" >manifest
            origin=$(skopeo manifest-digest manifest)
        fi
        [[ ${name##*/} != *:* ]] || name=${name%:*}
        "${copy[@]}" --retry-times 2 "docker://$name@$origin" "$target"
        echo "$origin" >bundle/origin
        return
    fi
    tar --list --occurrence --file "$source" manifest.json &>/dev/null && format=docker || format=oci
    # skopeo would cut the path at a colon.
    ln -s "$source" archive
    "${copy[@]}" "$format-archive:archive" "$target" ||
        die "$source could not be read as an archive of one image, in Docker's format or OCI's, nor as a squashfs file"
}

unpack_layers() {
    local user group as_owner=()
    # umoci gives each file to whoever runs it, and a file server that squashes root refuses to give one to root.
    read -r user group < <(stat --format '%u %g' .)
    ((EUID != 0 || user == 0)) || as_owner=(setpriv --reuid "$user" --regid "$group" --clear-groups)
    "${as_owner[@]}" umoci raw unpack --rootless --image layout:image bundle/rootfs
    # With --rootless it would need this node's /etc/resolv.conf, which may be missing.
    umoci raw runtime-config --image layout:image --rootfs bundle/rootfs bundle/config.json
    skopeo inspect --format '{{.Digest}}' oci:layout:image >bundle/digest
    skopeo inspect --config oci:layout:image >bundle/image.json
}

# Every member reads the files, on every node. So none may carry a privilege: chown takes capabilities away.
open_to_all() {
    find bundle/rootfs -mindepth 1 -type d -printf '%P\0' >bundle/folders
    du --summarize --bytes bundle | cut -f 1 >bytes
    mv bytes bundle/
    chown -hR --reference=. bundle
    chmod -R a+rX,go-w,ug-s bundle
}

mkdir bundle
[[ $source != /* || -f $source ]] || die "There is no file $source, or root may not see it"
if [[ $3 == own && $source == /* ]] && cmp -s --bytes=4 "$source" <(printf hsqs); then
    need unsquashfs
    # A member cannot make device files. Small queues keep it within a job's memory.
    unsquashfs -quiet -no-progress -no-xattrs -no-exit-code -data-queue 32 -frag-queue 32 -dest bundle/rootfs "$source" ||
        die "$source could not be unpacked. It may be cut short, or the worker's disk is full"
else
    need skopeo
    need umoci
    fetch
    unpack_layers
fi
echo "$source" >bundle/source
if [[ $3 == shared ]]; then open_to_all; else chmod -R u+rwX bundle; fi
sync --file-system bundle
