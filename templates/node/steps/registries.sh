#!/bin/bash
# Makes the node's registry files those of its project. Each is replaced whole, so a pull under way is not disturbed.
#   auth.json     the credentials, if there are any
#   transport     tables for registries.conf
#   certificates  HOST PEM_IN_BASE64
#   mark          stands for all of this, unless the project has no registry
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/registries.sh
. kit/registries.sh

# put_or_remove SOURCE TARGET MODE
put_or_remove() {
    if [[ -s $1 ]]; then put "$@"; else rm -f "$2"; fi
}

mkdir authorities
while read -r host certificate; do
    base64 --decode <<<"$certificate" >>"authorities/$host"
done <certificates
for file in authorities/*; do
    put "$file" "$REGISTRY_CERTIFICATES/${file##*/}/drover.crt"
done
remove_registry_certificates authorities
[[ ! -s transport ]] || sed -i '1i # Drover writes this file; changes to it are lost.' transport
put_or_remove transport "$REGISTRIES_CONF" 644

install -d -m 700 "$REGISTRIES"
put_or_remove auth.json "$REGISTRIES/containers/auth.json" 600
put_or_remove mark "$REGISTRIES/mark" 600
