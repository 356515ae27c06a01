#!/bin/bash
# Says what a node is now, for a console that was restored from a backup. It changes nothing, and needs nothing that
# an earlier release did not leave. webapp/remote/survey.h describes the lines.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh
# shellcheck source=../kit/mpi.sh
. kit/mpi.sh
# shellcheck source=../kit/reservation.sh
. kit/reservation.sh

# tell NAME FILE
tell() {
    [[ ! -s $2 ]] || echo "$1: $(<"$2")"
}

tell_encoded() {
    [[ ! -e $2 ]] || echo "$1: $(base64 --wrap 0 "$2")"
}

installed_debs() {
    local file name version
    for file in "$STATE"/debs/*.deb; do
        read -r name version < <(dpkg-deb --show --showformat '${Package} ${Version}\n' "$file") || continue
        [[ $(dpkg-query --show --showformat '${Version}' "$name" 2>&1) != "$version" ]] || sha256sum <"$file" | cut -c -64
    done
}

tell_image() {
    local daemon
    echo "release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)"
    for daemon in slurmctld slurmd; do
        [[ ! -e $STATE/enabled/$daemon ]] || echo "slurm: $("$daemon" -V | cut -d ' ' -f 2)"
    done
    [[ ! -e $STATE/setup ]] || echo "setup: $(sha256sum <"$STATE/setup" | cut -c -64)"
    echo "debs: $(installed_debs | xargs)"
}

tell_scripts() {
    local script
    for script in "$STATE"/job-scripts/live/*; do
        tell_encoded "script ${script##*/}" "$script"
    done
}

tell_worker() {
    tell name "$STATE/slurmd/name"
    tell hardware "$STATE/slurmd/definition"
    tell lifecycle "$STATE/lifecycle/succeeded"
    [[ -e expected-cluster ]] || return 0
    echo "addresses: $(ip -oneline address show scope global | awk '{ sub("/.*", "", $4); printf "%s ", $4 }')"
    echo "gpu_numbers: $(find /dev -maxdepth 1 -type c -regex '/dev/nvidia[0-9]+' | tr -dc '0-9\n' | sort -n | head -n "$(<gpus)" | xargs)"
}

describe_member() {
    local uid home expiry access=open sudo=-
    uid=$(<"$MADE/users/$1")
    home=$(awk -F : -v name="$1" -v uid="$uid" '$1 == name && $3 == uid { print $6 }' /etc/passwd)
    expiry=$(awk -F : -v name="$1" '$1 == name { print $8 }' /etc/shadow)
    [[ ! $expiry ]] || access=closed
    [[ $home ]] || access=missing
    ! grep -qsxF "$1 ALL=(ALL:ALL) NOPASSWD: ALL" "$SUDOERS_FILE" || sudo=sudo
    echo "$1:$uid:$access:$sudo:$home"
}

# A member's own group has their name, and is left out.
tell_members() {
    local note name members='' groups=''
    for note in "$MADE"/groups/*; do
        name=${note##*/}
        if [[ -e $MADE/left/$name ]]; then
            continue
        elif [[ -e $MADE/users/$name ]]; then
            members+=" $(describe_member "$name")"
            tell_encoded "keys $name" "$MEMBER_KEYS/$name"
        else
            groups+=" $name:$(<"$note"):$(awk -F : -v name="$name" '$1 == name { print $4 }' /etc/group)"
        fi
    done
    echo "members: $members"
    echo "groups: $groups"
}

tell_login() {
    tell_members
    tell_encoded volumes "$STATE/wanted-volumes"
    tell_encoded firewall "$STATE/firewall.nft"
    sed -n "/^$BLOCK_BEGIN\$/,/^$BLOCK_END\$/ { /^#/! p }" /root/.ssh/authorized_keys >root-keys 2>/dev/null || true
    tell_encoded root_keys root-keys
}

tell_accounting() {
    local note
    print_limits && rows_of sacctmgr -P show users format=user,defaultaccount >listed || return 1
    sed -E 's/^([^|]*)\|/default \1: /' listed
    for note in "$MADE"/defaults/*; do
        tell "default ${note##*/}" "$note"
    done
    for note in "$MADE"/accounts/*; do
        tell "written ${note##*/}" "$note"
    done
}

ask_slurm() {
    records_of reservations >reserved && tell_accounting >accounting
}

tell_controller() {
    local untested
    [[ -e $STATE/enabled/slurmctld ]] || return 0
    # The node may still be booting.
    wait_until 60 ask_slurm 2>complaint || die "Slurm does not answer. $(tail -n 1 complaint)"
    cat accounting
    untested=$(sed -nE "s/^ReservationName=$RESERVATION .* Nodes=(\S+).*/\1/p" reserved)
    [[ ! $untested || -e $STATE/admitted ]] || echo "untested: $(scontrol show hostnames "$untested" | xargs)"
    [[ ! -e $STATE/admitted ]] || echo "admitted: yes"
    echo "peers: $(awk '!seen[$1]++ { printf "%s=%s ", $2, $1 }' "$STATE/hosts")"
    tell_encoded slurm.conf /etc/slurm/slurm.conf
}

tell_all() {
    tell fence "$STATE/fence"
    tell registries "$STATE/registries/mark"
    echo "hostname: ${HOSTNAME%%.*}"
    tell_image
    report_mpi
    tell_scripts
    [[ ! -e is-worker ]] || tell_worker
    [[ ! -e is-login ]] || tell_login
    [[ ! -e is-controller ]] || tell_controller
}

# The report holds secrets and a failure is shown to people, so it is printed only when it is whole.
if [[ -e expected-cluster && $(cat "$STATE/cluster" 2>/dev/null) != "$(<expected-cluster)" ]]; then
    echo "elsewhere: yes" >report
else
    tell_all >report
fi
echo "lines: $(wc -l <report)"
cat report
