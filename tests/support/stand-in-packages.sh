# shellcheck shell=bash disable=SC2154 # `pool` is the caller's
# For a script that makes stand-in package sources in the folder that is its first argument.
umask 022
mkdir -p "$1"
cd "$1" || exit
export GNUPGHOME=$PWD/gnupg

# package NAME VERSION [FIELD...] [PATH=CONTENT...]: into the folder `pool`. A file with content is a program.
package() {
    local item root=build/$pool/$1_$2 file=$pool/$1_$2.deb
    mkdir -p "$root/DEBIAN" "$pool"
    printf '%s\n' "Package: $1" "Version: $2" 'Architecture: all' 'Maintainer: none' 'Description: a stand-in' >"$root/DEBIAN/control"
    for item in "${@:3}"; do
        if [[ $item == /* ]]; then
            printf '#!/bin/sh\n%s\n' "${item#*=}" | install -D /dev/stdin "$root${item%%=*}"
        else
            echo "$item" >>"$root/DEBIAN/control"
        fi
    done
    dpkg-deb -Znone --root-owner-group --build "$root" "$file" >/dev/null
}

# release INDEX...
release() {
    local index
    printf '%s\n' "Date: $(date -Ru -d yesterday)" SHA256:
    for index; do
        echo " $(sha256sum <"$index" | cut -c 1-64) $(stat -c %s "$index") $index"
    done
}

# make_keys NAME...: each one's public half is in NAME.asc.
make_keys() {
    local name
    mkdir -m 700 "$GNUPGHOME"
    trap 'gpgconf --kill gpg-agent' EXIT
    for name; do
        gpg --batch --quiet --passphrase '' --quick-generate-key "$name" ed25519 sign never 2>/dev/null
        gpg --armor --export "=$name" >"$name.asc"
    done
}

sign() {
    gpg --batch --quiet --local-user =key --clearsign
}
