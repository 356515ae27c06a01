#!/bin/bash
# harmless.sh COMMAND...: runs one of NVIDIA's programs so that the machine stays as it is. As root they load kernel modules
# and make device files. Here they may load none, and their /dev is a copy that ends with them.
export HOME=$PWD CUDA_CACHE_DISABLE=1

# The working folder stays the old /dev once the new one covers it.
COPY_DEVICES='cd /dev && mount --no-mtab -t tmpfs -o mode=755 copy /dev && cp -ax --attributes-only . /dev && cd "$HOME"'
in_private_mounts=(unshare --mount --propagation slave sh -c "$COPY_DEVICES"' && exec "$@"' -)

# A container may be allowed neither. It cannot load modules then, and gets by with the device files that it has.
if "${in_private_mounts[@]}" setpriv --bounding-set -sys_module true; then
    exec "${in_private_mounts[@]}" setpriv --bounding-set -sys_module "$@"
elif setpriv --bounding-set -sys_module,-mknod true; then
    exec setpriv --bounding-set -sys_module,-mknod "$@"
fi
exec "$@"
