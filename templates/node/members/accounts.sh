#!/bin/bash
# Gives the node the members' accounts, groups and sudo rights, their keys, and their way to workers.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

# shellcheck disable=SC2034 # `keys` is for member-ssh.sh
declare -A wanted=() uids=() gids=() homes=() expiries=() in_group=() keys=() present=()
sudoers=() allowed=()

read_wanted() {
    local name id
    while read -r name id _; do
        wanted[$name]=$id
    done < <(cat members groups)
    read_member_keys
}

read_node() {
    local name value
    read_ids /etc/passwd uids
    read_ids /etc/group gids
    while IFS=: read -r name _ _ _ _ value _; do
        [[ ! $name ]] || homes[$name]=$value
    done </etc/passwd
    while IFS=: read -r name _ _ _ _ _ _ value _; do
        [[ ! $name ]] || expiries[$name]=$value
    done </etc/shadow
    while IFS=: read -r name _ _ value; do
        [[ ! $name ]] || in_group[$name]=$value
    done </etc/group
}

# On the controller, an account or group stays for as long as a partition or reservation may name it. A note in `left`
# tells it from those of members.
spare_what_slurm_names() {
    local note name unwanted=()
    local -A named=()
    for note in "$MADE"/groups/*; do
        [[ ${wanted[${note##*/}]:-} ]] || unwanted+=("${note##*/}")
    done
    for note in "$MADE"/left/*; do
        [[ ! ${wanted[${note##*/}]:-} && -e $MADE/groups/${note##*/} ]] || rm "$note"
    done
    [[ -e $STATE/enabled/slurmctld && ${unwanted[*]} ]] || return 0
    read_named_in_slurm named || for name in "${unwanted[@]}"; do
        named[$name]='whatever the controller has, which does not answer'
    done
    for name in "${unwanted[@]}"; do
        [[ ${named[$name]:-} ]] || continue
        : >"$MADE/left/$name"
        wanted[$name]=$(<"$MADE/groups/$name")
        [[ ! -e $MADE/users/$name ]] || close_account "$name" "${wanted[$name]}"
        [[ -e $MADE/users/$name ]] || empty_group "$name"
        echo "$name stays on the controller, for ${named[$name]}"
    done
}

# Slurm drops a reservation whose groups have nobody in them, so such a group keeps its members.
empty_group() {
    local reservations
    reservations=$(records_of reservations) || return 0
    [[ $reservations =~ \ Groups=([^ ]*,)?"$1"[,\ ] ]] || attempt "$1" gpasswd --members '' "$1" || true
}

# is_free passwd|group NAME ID: getent also knows the names of a directory service.
is_free() {
    local found id what=account
    [[ $1 == passwd ]] || what=group
    found=$(getent "$1" "$2" "$3") || true
    [[ $found ]] || return 0
    IFS=: read -r found _ id _ <<<"$found"
    fault "$2" "The $what $found with the id $id exists there, and is not Drover's"
    return 1
}

# attempt NAME COMMAND...
attempt() {
    local complaint
    complaint=$("${@:2}" 2>&1) || { fault "$1" "$complaint" && return 1; }
}

# note_made users|groups NAME ID
note_made() {
    echo "$3" >"$MADE/$1/$2"
}

add_group() {
    ! is_made groups "$1" "${gids[$1]:-}" || return 0
    is_free group "$1" "$2" && attempt "$1" note_made groups "$1" "$2" && attempt "$1" groupadd --gid "$2" "$1"
}

# It starts out expired. No password is ever valid, yet sshd does not take "*" for a lock.
add_user() {
    if is_made users "$1" "${uids[$1]:-}"; then
        add_group "$1" "$2" || return
        [[ ${homes[$1]} == "$3" ]] || attempt "$1" usermod --home "$3" "$1"
        return
    fi
    is_free passwd "$1" "$2" && add_group "$1" "$2" && attempt "$1" note_made users "$1" "$2" || return
    expiries[$1]=1
    attempt "$1" useradd --uid "$2" --gid "$2" --home-dir "$3" --no-create-home --no-log-init --shell /bin/bash \
        --password '*' --expiredate 1970-01-02 --key SUB_UID_COUNT=0 --key SUB_GID_COUNT=0 "$1"
}

# close_account LOGIN UID [cancel]
# Expiry shuts out the keys in a member's own home too, and does not concern Slurm. So it also keeps members from
# reaching workers behind Slurm's back.
close_account() {
    [[ ${expiries[$1]:-} ]] || attempt "$1" usermod --expiredate 1970-01-02 "$1" || true
    [[ -e is-login ]] || return 0
    shut_login "$1" "$2" "${3:--}" || fault "$1" "Some of their processes do not end"
}

open_account() {
    put_member_keys "$1"
    [[ ! ${expiries[$1]:-} ]] || attempt "$1" usermod --expiredate '' "$1" || true
    allowed+=("$1")
}

set_up_members() {
    local login uid access home sudo jobs
    while read -r login uid access home sudo jobs _; do
        add_user "$login" "$uid" "$home" || continue
        present[$login]=yes
        [[ $access != disabled && $access != removing ]] || sudo=-
        [[ $sudo == - ]] || sudoers+=("$login")
        if [[ -e is-login && ($access == active || $access == faulty) ]]; then
            open_account "$login"
        else
            close_account "$login" "$uid" "$jobs"
        fi
    done <members
}

set_up_groups() {
    local name gid logins login list
    while read -r name gid logins; do
        add_group "$name" "$gid" || continue
        list=''
        for login in ${logins//,/ }; do
            [[ ! ${present[$login]:-} ]] || list+=${list:+,}$login
        done
        [[ ${in_group[$name]:-} == "$list" ]] || attempt "$name" gpasswd --members "$list" "$name" || true
    done <groups
}

# PAM's account check is off because accounts are expired on workers, where jobs may use sudo too.
set_up_sudo() {
    local login
    ((${#sudoers[@]})) || { rm -f "$SUDOERS_FILE" && return 0; }
    for login in "${sudoers[@]}"; do
        printf '%s\n' "Defaults:$login !pam_acct_mgmt" "$(sudo_rule "$login")"
    done >sudoers
    put sudoers "$SUDOERS_FILE" 440
}

# A registered machine's sshd may admit only those that it lists.
admit_members() {
    local settings
    [[ -e is-login && -d /run/systemd/system ]] || return 0
    mkdir -p /run/sshd
    settings=$(sshd -T)
    {
        [[ $settings != *$'\nallowusers '* ]] || echo "AllowUsers root ${allowed[*]}"
        [[ $settings != *$'\nallowgroups '* ]] || echo "AllowGroups root ${allowed[*]}"
    } >sshd.conf
    [[ -s sshd.conf ]] && differs sshd.conf "$MEMBERS_SSHD_FILE" || return 0
    put sshd.conf "$MEMBERS_SSHD_FILE"
    systemctl try-reload-or-restart ssh.service
}

stop_scrontabs() {
    local login uid access
    while read -r login uid access _; do
        [[ ($access == disabled || $access == removing) && ${present[$login]:-} ]] || continue
        [[ -e $STATE/slurmctld/crontab/crontab.$uid ]] || continue
        ! controller_answers || attempt "$login" stop_scrontab "$login" || true
    done <members
}

# Prints LOGIN:GID for each group that one of the logins in the file `earlier-logins` is in.
print_memberships() {
    awk -F : 'NR == FNR { known[$1]; next } { for (n = split($4, logins, ","); n; n--) if (logins[n] in known) print logins[n] ":" $3 }' \
        earlier-logins /etc/group | sort
}

# slurmctld hands each job its owner's groups, from a cache that only time or a restart empties. The note outlasts a
# crash of this script.
await_new_groups() {
    local seconds
    [[ $(print_memberships) != "$(<"$MADE/memberships")" ]] && controller_answers || return 0
    seconds=$(sed -nE 's/^GroupUpdateTime=([0-9]+).*/\1/Ip' /etc/slurm/slurm.conf | tail -n 1)
    sleep "$((${seconds:-5} < 60 ? ${seconds:-5} : 60))"
}

note_memberships() {
    cut -d : -f 1 /etc/passwd >earlier-logins
    [[ -e $MADE/memberships ]] || print_memberships >"$MADE/memberships"
}

mkdir -p "$MADE"/{users,groups,left}
[[ ! -e $STATE/enabled/slurmctld ]] || note_memberships
let_root_enter_accounts
read_wanted
spare_what_slurm_names
accounts_remove_others wanted
read_node
set_up_members
set_up_groups
set_up_sudo
admit_members
member_ssh_set_up
if [[ -e earlier-logins ]]; then
    stop_scrontabs
    await_new_groups
    rm "$MADE/memberships"
fi
echo "Members here: ${#present[@]}"
