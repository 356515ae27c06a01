#!/bin/bash
# Installs the further packages that the node lacks, perhaps beside running jobs. With the file `pieces`, the console has
# sent their files. Otherwise they come from where the image's do, and are recorded with those as Drover's own.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/follow.sh
. kit/follow.sh
# shellcheck source=../pool/packages.sh
. pool/packages.sh
# shellcheck source=../pool/sources.sh
. pool/sources.sh
# shellcheck source=../pool/driver.sh
. pool/driver.sh
# shellcheck source=lacking.sh
. lacking.sh

subject='the further packages' remedy='Check the spelling'
APT_LOG=$LOGS/further-packages.log
SENT=$STATE/debs/further
# Or apt takes a name that it does not know, such as lib.+, for a regular expression.
# shellcheck disable=SC2031 # the subshell is another function's
apt_options+=(-o APT::Cmd::Pattern-Only=true)

# The files were chosen for the bare image, and the node may have some of them by now.
want_sent_files() {
    local file name version
    mkdir "$SENT"
    (cd "$STATE/debs" && xargs cat) <pieces | tar --extract --no-same-owner --directory "$SENT"
    for file in "$SENT"/*.deb; do
        read -r name version < <(dpkg-deb --show --showformat '${Package} ${Version}\n' "$file")
        [[ ${installed[$name]:-} ]] && dpkg --compare-versions "${installed[$name]}" ge "$version" || missing+=("$file")
    done
    apt_options+=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts=/dev/null)
}

check_harmless() {
    local name
    ((${#leaving[@]} == 0)) || die "The further packages would remove ${leaving[*]}. Nothing was installed"
    for name in "${!coming[@]}"; do
        [[ $name != @($SLURM_PACKAGES|libslurm[0-9]*) ]] ||
            die "The further packages would bring $name, a part of Slurm, which only the image may. Nothing was installed"
        [[ $name != @($MODULE_PACKAGES|$LIBRARY_PACKAGES|$FABRIC_MANAGER_PACKAGES|$PIN_PACKAGES) ]] ||
            die "The further packages would bring $name, a part of the NVIDIA driver, which only the image may. Nothing was installed"
    done
}

rm -rf "$SENT"
trap 'rm -rf "$SENT" "$SENT".[0-9]*' EXIT
finish_earlier_attempt
read_packages
if [[ -e pieces ]]; then
    want_sent_files
else
    read -ra missing < <(print_lacking)
    sources_open
    sources_add_image
fi
if ((${#missing[@]})); then
    simulate install "${missing[@]}"
    check_harmless
    change_packages install "${missing[@]}"
fi
lacking=$(print_lacking)
[[ ! $lacking ]] || die "No package is named ${lacking// /, }"
