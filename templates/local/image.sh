#!/bin/sh
# Writes a node image to standard output as a tar archive: image.sh RELEASE PACKAGE,PACKAGE...
# This file is part of every image's name in the cache, so any change to it makes each user build again.
set -eu
export PATH="$PATH:/usr/sbin:/sbin" TMPDIR=/var/tmp LC_ALL=C.UTF-8
umask 022
cd /

# The hook takes out what must differ between nodes, and what mmdebstrap copies from the host.
# shellcheck disable=SC2016 # mmdebstrap expands $1, to the image's root
exec mmdebstrap --mode=unshare --variant=apt --format=tar \
  --include="s6,openssh-server,mount,netbase${2:+,$2}" \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-include=/usr/share/doc/*/copyright' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='cd "$1/etc" && rm -f munge/munge.key ssh/ssh_host_* update-motd.d/* hostname resolv.conf' \
  "$1" - </dev/null
