# shellcheck shell=bash
# Installs what the machine lacks of its image. It upgrades only what a new package needs, or with the file `upgrade`
# the image's packages too, and removes only packages of Drover's own that are in the way. Needs sources.sh and driver.sh.

export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 APT_LISTCHANGES_FRONTEND=none
OWN_PACKAGES=$STATE/installed-packages
APT_LOG=$LOGS/packages.log
SLURM_PACKAGES='slurm-wlm-basic-plugins|slurm-client|slurmd|slurmctld|slurmdbd|slurm-smd*'

# By name: the version of each package that is installed, of each that is there at least in part, and of each that comes
# as a .deb file. `ours` has those that Drover installed, for this cluster or an earlier one.
declare -A installed=() present=() supplied=() ours=()
missing=()
# For messages.
subject='the image' remedy='Give the image a source or .deb files for that'

read_packages() {
    local status name version
    installed=() present=() ours=()
    while read -r status name version; do
        [[ $status == @(not-installed|config-files) ]] || present[$name]=$version
        [[ $status != installed ]] || installed[$name]=$version
    done < <(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Version}\n')
    [[ -e $OWN_PACKAGES ]] || return 0
    while read -r name; do
        ours[$name]=yes
    done <"$OWN_PACKAGES"
}

# The CUDA toolkit of an earlier image is of another release, and does not do in place of this image's. Beside jobs it
# stays the only one.
can_stand_in() {
    [[ $1 != @(cuda-*|nvidia-cuda-toolkit) || ! ${ours[$1]:-} ]] || may_have_jobs
}

package_of_file() {
    dpkg-query --search "$(realpath "$1")" 2>/dev/null | cut -d : -f 1
}

# Each argument is a package's name, in which * stands for anything, or a file's path.
any_is_installed() {
    local wanted name
    for wanted; do
        [[ $wanted != /* || ! -e $wanted ]] || ! can_stand_in "$(package_of_file "$wanted")" || return 0
        if [[ $wanted != *'*'* ]]; then
            [[ ! ${installed[$wanted]:-} ]] || ! can_stand_in "$wanted" || return 0
            continue
        fi
        for name in "${!installed[@]}"; do
            # shellcheck disable=SC2053 # a pattern
            [[ $name != $wanted ]] || ! can_stand_in "$name" || return 0
        done
    done
    return 1
}

is_for_this_node() {
    case $1 in
    slurmctld | slurmdbd | slurm-wlm-mysql-plugin | slurm-smd-slurmctld | slurm-smd-slurmdbd | mariadb-server) [[ -e is-controller ]] ;;
    slurmd | slurm-smd-slurmd | nvidia-container-toolkit*) [[ -e is-worker ]] ;;
    *) driver_admits "$1" ;;
    esac
}

# want PACKAGE [ALTERNATIVE...]: a package with alternatives is one that an operator may have chosen, and so it is
# upgraded only if Drover installed it.
want() {
    [[ ! ${supplied[$1]:-} ]] || return 0
    if [[ ${installed[$1]:-} ]]; then
        [[ -e upgrade && ($# == 1 || ${ours[$1]:-}) ]] || return 0
    elif any_is_installed "${@:2}"; then
        return 0
    fi
    missing+=("$1")
}

# Fills `missing`. A line of the file `packages` is a package, followed by what will do in its place.
find_missing() {
    local name version file words
    missing=()
    read_packages
    driver_find_owner
    while read -r file; do
        file=$STATE/debs/$file
        read -r name version < <(dpkg-deb --show --showformat '${Package} ${Version}\n' "$file") ||
            die "${file##*/} is not a Debian package"
        supplied[$name]=$version
        [[ ${installed[$name]:-} == "$version" ]] || missing+=("$file")
    done <debs
    while read -ra words; do
        is_for_this_node "${words[0]}" || continue
        if [[ ${words[0]} == mariadb-server ]]; then
            # Drover runs a server of its own. The whole package would add a second, with a database and a port.
            want mariadb-server-core "${words[@]:1}"
            want mariadb-client "${words[@]:1}"
        else
            want "${words[@]}"
        fi
    done <packages
    # slurmd asks systemd for its jobs' cgroups over D-Bus.
    [[ ! -e is-worker ]] || want dbus dbus-broker
}

die_of_unknown() {
    local unread
    unread=$(grep -m 1 -E '^(E:|W: Failed to fetch) ' update.log) ||
        die "No package source has $1. $remedy"
    die "No package source has $1, and one could not be read: ${unread:3}"
}

# die_of_apt LOG
die_of_apt() {
    local unknown
    unknown=$(sed -nE "s/^E: (Unable to locate package (.*)|Package '(.*)' has no installation candidate)$/\2\3/p" "$1" | xargs)
    [[ ! $unknown ]] || die_of_unknown "${unknown// /, }"
    die "apt could not install $subject: $(grep -m 1 -E '^E: |^dpkg: error processing|^Error! |^ [^ ]+ : (Pre)?(Depends|Conflicts|Breaks): ' "$1" || tail -n 1 "$1")"
}

# simulate APT_ARGUMENT...: sets `coming` to the version of each package that would be installed, and `leaving`.
simulate() {
    local verb name rest
    declare -gA coming=()
    leaving=()
    apt_get --simulate "$@" >apt.log 2>&1 || { cat apt.log && die_of_apt apt.log; }
    while read -r verb name rest; do
        rest=${rest#*\(}
        [[ $verb != Inst ]] || coming[${name%:*}]=${rest%% *}
        [[ $verb != @(Remv|Purg) ]] || leaving+=("${name%:*}")
    done <apt.log
}

# dpkg cannot go back, and a source may since have moved on to a release that the rest of the cluster does not speak.
check_slurm_release() {
    local name release
    [[ -e slurm-releases ]] || return 0
    for name in "${!coming[@]}"; do
        [[ $name == @($SLURM_PACKAGES) && ${coming[$name]#*:} =~ ^[0-9]+[.][0-9]+ ]] || continue
        release=${BASH_REMATCH[0]}
        grep -qxF "$release" slurm-releases || die "Its package sources hold Slurm ${coming[$name]}, and this cluster can" \
            "take only $(paste -sd , slurm-releases | sed 's/,/, /g'). Nothing was installed"
    done
}

# Preflight tells Drover's Slurm from somebody else's by this list, so it is written first and outlives the cluster.
record_packages() {
    local name
    for name in "${!coming[@]}"; do
        [[ ${present[$name]:-} ]] || ours[$name]=yes
    done
    # What has gone is forgotten, since an operator may install it next.
    for name in "${!ours[@]}"; do
        [[ ${present[$name]:-}${coming[$name]:-} ]] || unset "ours[$name]"
    done
    ((${#ours[@]})) || return 0
    printf '%s\n' "${!ours[@]}" | sort >own-packages
    put own-packages "$OWN_PACKAGES"
}

# Debian's Slurm and SchedMD's conflict, so one has to go for the other to come.
check_leaving() {
    local name
    for name in "${leaving[@]}"; do
        [[ ${ours[$name]:-} ]] || die "The image conflicts with $name, which Drover did not install and so does not remove"
        ! may_have_jobs || die "The image conflicts with $name, which jobs may be using. Use Update Image"
    done
}

# change_packages APT_ARGUMENT...: tries it first, and refuses what would harm the machine or its cluster.
change_packages() {
    local removal=(--no-remove)
    simulate "$@"
    check_leaving
    ((${#leaving[@]} == 0)) || removal=()
    check_slurm_release
    driver_check_change
    record_packages
    follow "$APT_LOG" apt_get "${removal[@]}" "$@" || die_of_apt "$APT_LOG"
    read_packages
    record_packages
}

finish_earlier_attempt() {
    [[ ! $(dpkg --audit) ]] || dpkg --force-confold --configure --pending || true
}

packages_install() {
    finish_earlier_attempt
    find_missing
    driver_check_image
    if ((${#missing[@]} == 0)); then
        echo "All of the image's packages are installed"
        return
    fi
    sources_open
    ! sources_need_certificates || change_packages install ca-certificates
    sources_add_image
    driver_prepare
    ((${#missing[@]} == 0)) || change_packages install "${missing[@]}"
}
