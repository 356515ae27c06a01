#!/bin/bash
# On the login node and on workers: shuts ways in, and ends the sessions that they opened. It runs beside any other script.
#   lockouts  ID account|sudo|key LOGIN UID first|again cancel|- KEY|-
# shellcheck source=../kit/accounts.sh
. kit/accounts.sh

ROOT_KEYS=/root/.ssh/authorized_keys
EARLIER_KEYS=$STATE/earlier-root-keys
[[ -e $EARLIER_KEYS ]] || EARLIER_KEYS=/dev/null
timed=()

# disconnect LOGIN [FINGERPRINT]: sets `outcome`.
disconnect() {
    local login fingerprint pids heads='' count=0 unknown=0 victims
    while read -r login fingerprint pids; do
        [[ $login != - ]] || unknown=$((unknown + 1))
        [[ $login == "$1" && $fingerprint == "${2:-$fingerprint}" ]] || continue
        heads+=" $pids" count=$((count + 1))
    done < <(list_connections)
    mapfile -t victims < <(families_of "$heads")
    hang_up "${victims[@]}"
    outcome="SSH connections ended: $count"
    ((unknown == 0)) || outcome+=". Left open, since sshd's log does not say whose they are: $unknown"
}

# drop_key FILE BLOB: also a copy that somebody put outside Drover's block, unless the machine's operator had it there.
drop_key() {
    [[ -e $1 ]] || return 0
    awk -v blob="$2" -v begin="$BLOCK_BEGIN" -v end="$BLOCK_END" -v earlier="$EARLIER_KEYS" '
        BEGIN { while ((getline line < earlier) > 0) operators[line] }
        $0 == begin { inside = 1 }
        $0 == end { inside = 0 }
        !index($0, blob) || (!inside && FILENAME ~ /^\/root\// && $0 in operators)' "$1" >remaining
    put remaining "$(realpath "$1")" "$(stat --dereference --format %a "$1")"
}

# shut_key LOGIN KEY
shut_key() {
    local file=$MEMBER_KEYS/$1 blob fingerprint
    [[ $1 != root ]] || file=$ROOT_KEYS
    read -r _ blob _ <<<"$2"
    if [[ $1 == root ]] && grep -qsF "$blob" "$MEMBER_KEYS/root"; then
        outcome="It still logs in, since it is the console's own key"
        return
    fi
    drop_key "$file" "$blob"
    if grep -qsF "$blob" "$file"; then
        outcome="It still logs in, since the machine's operator had it there before the cluster"
        return
    fi
    read -r _ fingerprint _ < <(ssh-keygen -lf - <<<"$2")
    disconnect "$1" "$fingerprint"
}

# shut_sudo LOGIN first|again: a root shell may be open in any of their sessions.
shut_sudo() {
    if grep -qsxF "$(sudo_rule "$1")" "$SUDOERS_FILE"; then
        grep -vxF "$(sudo_rule "$1")" "$SUDOERS_FILE" >remaining || true
        put remaining "$SUDOERS_FILE" 440
    elif [[ $2 == again ]]; then
        return
    fi
    if [[ -e is-worker ]]; then end_logins "$1"; else disconnect "$1"; fi
}

# shut_account LOGIN UID cancel|-
shut_account() {
    is_made users "$1" "$2" && [[ $(id -u "$1" 2>/dev/null) == "$2" ]] || return 0
    [[ ! -e is-worker ]] || { shut_worker "$1" && return; }
    [[ $(getent shadow "$1" | cut -d : -f 8) ]] || usermod --expiredate 1970-01-02 "$1"
    shut_login "$@" || die "Some processes of $1 do not end"
    timed+=("$1")
    outcome='Its sessions have ended'
}

while read -r id kind login uid attempt jobs key; do
    outcome='Nothing was open'
    case $kind in
    account) shut_account "$login" "$uid" "$jobs" ;;
    sudo) shut_sudo "$login" "$attempt" ;;
    key) shut_key "$login" "$key" ;;
    esac
    echo "done $id: $outcome"
done < <(sort --key 2,2r lockouts)

# Last, since the controller may not answer. The members' operation then does it.
for login in "${timed[@]}"; do
    timeout 5 scontrol ping &>/dev/null || break
    stop_scrontab "$login" || true
done
