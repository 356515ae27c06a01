#!/bin/bash
# Prints sshd's private host keys in base64, first the one whose public half is in `shown-key`.
# shellcheck source=../kit/common.sh
. kit/common.sh

read -r _ shown _ <<<"$(<shown-key)"
first='' rest=''
while read -r file; do
    public=$(ssh-keygen -y -P '' -f "$file" 2>/dev/null) || continue
    if [[ "$public " == *" $shown "* ]]; then
        first=$(base64 --wrap 0 "$file")
    else
        rest+=" $(base64 --wrap 0 "$file")"
    fi
done < <(sshd -T | sed -n 's/^hostkey //p')
[[ $first ]] || die "sshd has no file with the key that it shows"
echo "keys: $first$rest"
