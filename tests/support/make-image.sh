#!/bin/bash
# On a node: make-image.sh ARCHIVE writes a small OCI image, made of the node's own programs, and leaves its layout in
# /tmp/layout. Its program `marked` is setuid, and only its owner may read /etc/release.
set -euo pipefail
cd /tmp
mkdir -p tree/{usr/bin,opt/tools,etc,mnt/kept,run,var}
for name in bin lib lib64; do
    mkdir -p "tree/usr/$name"
    ln -s "usr/$name" "tree/$name"
done
ln -s /run tree/var/run
programs=(/usr/bin/{sh,cat,id,ls,sleep})
{ printf '%s\n' "${programs[@]}" && ldd "${programs[@]}" | grep -o '/[^ ]* (' | sed 's|^|/usr|; s|^/usr/usr|/usr|; s| ($||'; } |
    sort -u | xargs cp --parents --dereference --target-directory tree
install -m 4755 /usr/bin/id tree/opt/tools/marked
install -m 600 <(echo tiny) tree/etc/release
umoci init --layout layout
umoci new --image layout:tiny
umoci insert --image layout:tiny tree /
umoci config --image layout:tiny --config.env PATH=/opt/tools:/usr/bin --config.env FROM_IMAGE=yes
skopeo copy --quiet oci:layout:tiny "oci-archive:$1"
