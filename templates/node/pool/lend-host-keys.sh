#!/bin/bash
# Has sshd show the host keys of the login node whose place this machine takes. `keys` has a line of base64 for each.
# The machine's own stay where they are, and are back once it is cleaned.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=access.sh
. pool/access.sh

echo '# Drover writes this file; changes to it are lost.' >host-keys.conf
count=0
while read -r key; do
    count=$((count + 1))
    base64 --decode <<<"$key" >decoded
    put decoded "$STATE/host-keys/$count" 600
    echo "HostKey $STATE/host-keys/$count" >>host-keys.conf
done < <(grep . keys)
read -r _ shown _ <<<"$(<shown-key)"
[[ "$(ssh-keygen -y -P '' -f "$STATE/host-keys/1") " == *" $shown "* ]] || die "The copy of the host key is not sound"
put host-keys.conf "$HOST_KEYS_FILE"
sshd -t || { rm "$HOST_KEYS_FILE" && die "sshd refuses the login node's host keys"; }
reload_sshd
