#!/bin/bash
# packages.sh fetch|check FOLDER IMAGE RELEASE: writes FOLDER/packages.tar, with the .deb files that the image in the
# folder IMAGE needs for the packages named on standard input. `check` leaves it empty. Nothing is installed here, and
# none of the host's apt hooks run. The last line of a failure is its cause.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C
# shellcheck source=host-apt/host.sh
. "$(dirname "$0")/host-apt/host.sh"
mode=$1 folder=$2 image=$3 release=$4
LIMIT_MIB=1024

die() {
    echo "$*"
    exit 1
}

# A mirror's password is not for tenants to read.
apt_get() {
    apt-get --quiet --yes "$@" 2>&1 | sed 's|//[^/ ]*@|//|' >"$work/apt.log"
}

die_of_apt() {
    local unknown
    cat "$work/apt.log"
    unknown=$(sed -nE "s/^E: (Unable to locate package (.*)|Package '(.*)' has no installation candidate)$/\2\3/p" "$work/apt.log" | xargs)
    [[ ! $unknown ]] || die "Debian $release has no package named ${unknown// /, }"
    die "$1: $(grep -m 1 -E '^E: |^ [^ ]+ : (Pre)?(Depends|Conflicts|Breaks): ' "$work/apt.log" | sed -E 's/^(E:)? //')"
}

configure_apt() {
    local keys key
    eval "$(apt-config shell keys Dir::Etc::TrustedParts/d)"
    for key in "$keys"*.{asc,gpg}; do [[ ! -r $key ]] || cp "$key" "keys/host-${key##*/}"; done
    cp "$image"/etc/apt/trusted.gpg.d/*.{asc,gpg} keys/
    host_sources "$release" >sources.list
    [[ -s sources.list ]] || cp "$image/etc/apt/sources.list" .
    cp "$image/var/lib/dpkg/status" .
    host_settings >apt.conf
    cat >>apt.conf <<END
Dir::Etc { Main "/dev/null"; Parts "$work/none"; SourceList "$work/sources.list"; SourceParts "$work/none";
    Preferences "/dev/null"; PreferencesParts "$work/none"; TrustedParts "$work/keys"; };
Dir::State "$work";
Dir::State::status "$work/status";
Dir::Cache "$work";
Dir::Log "$work";
Acquire::Languages "none";
APT { Install-Recommends "false"; Cmd::Pattern-Only "true"; Update::Error-Mode "any"; };
END
    export APT_CONFIG=$work/apt.conf
}

mapfile -t names
work=$folder/work
rm -rf "$folder"
mkdir -p "$work"/{keys,none,debs,lists/partial,archives/partial}
trap 'rm -rf "$work"' EXIT
cd "$work"
configure_apt

apt_get update || die_of_apt "The console's host cannot read Debian's packages"
apt_get --simulate install "${names[@]}" || die_of_apt 'apt cannot install these packages'
leaving=$(awk '$1 == "Remv" { print $2 }' apt.log | xargs)
[[ ! $leaving ]] || die "These packages would remove ${leaving// /, }, which the image has"
mapfile -t coming < <(sed -nE 's/^Inst ([^ ]+) (\[[^]]*\] )?\(([^ ]+) .*/\1=\3/p' apt.log)
cd debs
if ((${#coming[@]})); then
    apt_get --print-uris download "${coming[@]}" || die_of_apt 'apt cannot find the files'
    mib=$(awk '/^\047/ { sum += $3 } END { printf "%d", sum / 2^20 }' "$work/apt.log")
    ((mib < LIMIT_MIB)) || die "These packages come to $mib MiB, and local nodes take less than $LIMIT_MIB"
    [[ $mode == check ]] || apt_get download "${coming[@]}" || die_of_apt "The console's host could not download the packages"
    echo "Needed, $mib MiB in all: ${coming[*]}"
fi
tar --create --file "$folder/packages.tar" .
