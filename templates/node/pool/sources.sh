# shellcheck shell=bash
# Where apt looks during Drover's own runs. It works on copies, with lists of its own, so the machine's sources and keys
# stay as they are. A line of the file `sources` is NAME URL SUITE [COMPONENT...], and keys/NAME.asc is its key.

# Under this name sync_changes passes it over.
APT_HOME=$STATE/mirror
apt_options=(-o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-confold -o Acquire::Retries=2)

apt_get() {
    apt-get --quiet --yes --no-install-recommends "${apt_options[@]}" "$@"
}

# versions_on_offer PACKAGE: the newest first.
versions_on_offer() {
    apt-cache "${apt_options[@]}" madison "$1" 2>/dev/null | awk -v name="$1" '$1 == name && $NF == "Packages" { print $3 }'
}

other_components() {
    [[ $(<os) == ubuntu ]] && echo restricted universe multiverse || echo contrib non-free non-free-firmware
}

list_mirror() {
    local suite
    for suite in "$(<release)" "$(<release)-updates"; do
        echo "deb $(<mirror) $suite main $(other_components)"
    done >"$APT_HOME/sources/mirror.list"
}

# A fresh server has only `main`, and NVIDIA's software is in the other components. They are added to the entries that
# are there, since apt refuses two entries for one archive that name different keys.
copy_machine_sources() {
    local file others=''
    [[ ! -e is-gpu-image ]] || others=$(other_components)
    for file in /etc/apt/sources[.]list /etc/apt/sources.list.d/*.{list,sources}; do
        awk -v others="$others" -v release="$(<release)" '
            function widened(line,    count, names, i) {
                sub(/[ \t\r]*(#.*)?$/, "", line)
                count = line ~ /[ \t]main([ \t]|$)/ ? split(others, names) : 0
                for (i = 1; i <= count; i++)
                    if (line !~ "[ \t]" names[i] "([ \t]|$)") line = line " " names[i]
                return line
            }
            { print /^Components:/ || $1 == "deb" && $0 ~ "[ \t]" release "[ \t-]" ? widened($0) : $0 }
        ' "$file" >"$APT_HOME/sources/machine${file//\//_}"
    done
}

# The machine's own entry for the same archive comes with its own key, and so is used instead.
is_listed() {
    # shellcheck disable=SC2016 # apt's own variables
    apt_get indextargets --no-release-info --format '$(SITE) $(RELEASE)' |
        awk -v wanted="${1%/} $2" '
            function flat_as_slash(entry) { sub(/ [.]?\/?$/, " /", entry); return entry }
            flat_as_slash($0) == flat_as_slash(wanted) { found = 1 }
            END { exit !found }'
}

# add_source NAME URL SUITE [COMPONENT...]: it is read by itself, so that a failure is known to be this source's.
add_source() {
    local list=$APT_HOME/sources/image-$1.list key=$APT_HOME/keys/$1.asc cause
    if is_listed "$2" "$3"; then
        echo "The machine has the source $1 already"
        return
    fi
    install -D -m 644 "keys/$1.asc" "$key"
    echo "deb [signed-by=$key allow-insecure=no] ${*:2}" >"$list"
    follow apt.log apt_get -o "Dir::Etc::SourceList=$list" -o Dir::Etc::SourceParts=/dev/null -o APT::Get::List-Cleanup=0 \
        -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o APT::Update::Error-Mode=any update && return
    cause=$(awk '/^Err:/ { getline; sub(/^ +/, ""); print; exit }' apt.log)
    cause=${cause:-$(grep -m 1 '^[EW]: ' apt.log)} || true
    ! grep -qE 'NO_PUBKEY|Missing key|EXPKEYSIG|BADSIG|signature verification failed|GPG error' apt.log ||
        die "The package source $1 ($2) is not signed by the key that the image gives for it. Correct the key in the catalog. apt: $cause"
    die "The package source $1 ($2) cannot be read: $cause"
}

# SchedMD's packages are kept to the cluster's release, where a source holds a newer one beside it.
prefer_image_slurm() {
    {
        [[ ! -e /etc/apt/preferences ]] || cat /etc/apt/preferences
        printf '%s\n' '' 'Package: slurm-smd*' "Pin: version $(<slurm-version).*" 'Pin-Priority: 990'
    } >preferences
    apt_options+=(-o "Dir::Etc::Preferences=$PWD/preferences")
}

# The site's mirror, or else the machine's sources.
sources_open() {
    prefer_image_slurm
    if [[ -e mirror || -s sources || -e is-gpu-image ]]; then
        rm -rf "$APT_HOME"/{sources,keys}
        mkdir -p "$APT_HOME"/{lists/partial,sources}
        if [[ -e mirror ]]; then list_mirror; else copy_machine_sources; fi
        apt_options+=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$APT_HOME/sources" -o "Dir::State::Lists=$APT_HOME/lists"
            -o "Dir::Cache::pkgcache=$APT_HOME/pkgcache.bin" -o "Dir::Cache::srcpkgcache=$APT_HOME/srcpkgcache.bin")
    fi
    apt_get update 2>&1 | tee update.log || echo "Going on with the package lists that could be read"
}

sources_need_certificates() {
    grep -q ' https:' sources && [[ ! -s /etc/ssl/certs/ca-certificates.crt ]]
}

sources_add_image() {
    local lines line words
    mapfile -t lines <sources
    for line in "${lines[@]}"; do
        read -ra words <<<"$line"
        add_source "${words[@]}"
    done
}
