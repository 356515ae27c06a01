# shellcheck shell=bash
# Installs what the machine lacks of its image. It removes nothing, and upgrades only what a new package needs, or
# with the file `upgrade` the image's packages too.

export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 APT_LISTCHANGES_FRONTEND=none
apt=(apt-get --quiet --yes --no-install-recommends --no-remove -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0
    -o Dpkg::Options::=--force-confold -o Acquire::Retries=2)

# Each argument is a package's name, in which * stands for anything, or a file's path.
any_is_installed() {
    local wanted name
    for wanted; do
        [[ $wanted != /* || ! -e $wanted ]] || return 0
        if [[ $wanted != *'*'* ]]; then
            [[ ! ${installed[$wanted]:-} ]] || return 0
            continue
        fi
        for name in "${!installed[@]}"; do
            # shellcheck disable=SC2053 # a pattern
            [[ $name != $wanted ]] || return 0
        done
    done
    return 1
}

# Fills `missing`. A line of the file `packages` is a package, followed by what will do in its place.
find_missing() {
    local -A installed=() supplied=()
    local status name version file words
    while read -r status name version; do
        [[ $status != installed ]] || installed[$name]=$version
    done < <(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Version}\n')
    while read -r file; do
        file=$STATE/debs/$file
        read -r name version < <(dpkg-deb --show --showformat '${Package} ${Version}\n' "$file") ||
            die "${file##*/} is not a Debian package"
        supplied[$name]=yes
        [[ ${installed[$name]:-} == "$version" ]] || missing+=("$file")
    done <debs
    while read -ra words; do
        [[ ${supplied[${words[0]}]:-} ]] || any_is_installed "${words[@]}" || missing+=("${words[0]}")
        [[ ! -e upgrade || ${supplied[${words[0]}]:-} || ! ${installed[${words[0]}]:-} ]] || missing+=("${words[0]}")
    done <packages
}

# For this run alone, with lists of its own: the machine's sources stay as they are.
use_mirror() {
    local components='main contrib non-free non-free-firmware' release
    release=$(<release)
    [[ $(<os) != ubuntu ]] || components='main restricted universe multiverse'
    mkdir -p "$STATE"/mirror/{lists/partial,none}
    printf 'deb %s %s %s\n' "$(<mirror)" "$release" "$components" "$(<mirror)" "$release-updates" "$components" \
        >"$STATE/mirror/sources.list"
    apt+=(-o "Dir::Etc::SourceList=$STATE/mirror/sources.list" -o "Dir::Etc::SourceParts=$STATE/mirror/none"
        -o "Dir::State::Lists=$STATE/mirror/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
}

die_of_apt() {
    die "apt could not install the image: $(grep -m 1 '^E: ' apt.log || tail -n 1 apt.log)"
}

# Preflight tells Drover's Slurm from somebody else's by this list, so it is written first and outlives the cluster.
record_packages() {
    "${apt[@]}" --simulate install "$@" >apt.log 2>&1 || { cat apt.log && die_of_apt; }
    awk '$1 == "Inst" && $3 !~ /^\[/ { sub(":.*", "", $2); print $2 }' apt.log >new-packages
    [[ ! -e $STATE/installed-packages ]] || cat "$STATE/installed-packages" >>new-packages
    sort -u -o new-packages new-packages
    put new-packages "$STATE/installed-packages"
}

packages_install() {
    local missing=()
    # An earlier attempt may have been cut short.
    [[ ! $(dpkg --audit) ]] || dpkg --force-confold --configure --pending || true
    find_missing
    if ((${#missing[@]} == 0)); then
        echo "All of the image's packages are installed"
        return
    fi
    [[ ! -e mirror ]] || use_mirror
    "${apt[@]}" update 2>&1 || echo "Going on with the package lists that could be read"
    record_packages "${missing[@]}"
    follow apt.log "${apt[@]}" install "${missing[@]}" || die_of_apt
}
