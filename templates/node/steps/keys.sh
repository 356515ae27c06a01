#!/bin/bash
# Makes the cluster's keys root's only ones. On a registered machine the operator's, which were there first, stay.
# shellcheck source=../kit/common.sh
. kit/common.sh

keys=/root/.ssh/authorized_keys
earlier=$STATE/earlier-root-keys
[[ -e $earlier ]] || earlier=/dev/null
umask 077
[[ -d /root/.ssh ]] || mkdir /root/.ssh
read_around_block "$keys"
grep -vxFf "$earlier" <<<"$rest" | ssh-keygen -lf - 2>/dev/null | sed 's/^/Removed, though not added by Drover: /' || true
grep -xFf "$earlier" <<<"$rest" >wanted || true
put_block authorized_keys wanted
put wanted "$(realpath "$keys")" 600
ssh-keygen -lf "$keys"
