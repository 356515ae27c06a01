# shellcheck shell=bash
# The accounts of members and groups. Each that Drover makes is first noted in a file, which holds its id; no other is
# ever changed or removed.
#
# The scripts in ../members get these files:
#   members  LOGIN UID active|faulty|disabled|removing HOME sudo|- cancel|- ACCOUNT,ACCOUNT...
#   groups   NAME GID LOGIN,LOGIN...
#   limits   NAME SHARE GPUS JOBS MINUTES, each as VALUE@TIME: -1 is no limit, and TIME is when an admin set it, or 0
#   earlier  LOGIN DEFAULT_ACCOUNT OPEN_ACCOUNT,OPEN_ACCOUNT...: what Drover set before the controller kept notes of it
#   keys     LOGIN KEY
#   mounts   on the login node
# A member is faulty where an earlier script has reported a fault. What they have is then left as it is.
# shellcheck source=slurm.sh
. "${BASH_SOURCE[0]%/*}/slurm.sh"
# shellcheck source=member-ssh.sh
. "${BASH_SOURCE[0]%/*}/member-ssh.sh"

MADE=$STATE/members
SUDOERS_FILE=/etc/sudoers.d/drover-members
SU_SERVICES=(/etc/pam.d/su /etc/pam.d/su-l)
MEMBERS_SSHD_FILE=/etc/ssh/sshd_config.d/01-drover-members.conf

# fault NAME WHY: for the console to show. It does not fail the script.
fault() {
    echo "fault $1: ${2//$'\n'/ }"
}

# read_ids FILE ARRAY: from names to ids.
read_ids() {
    local -n ids=$2
    local name id
    while IFS=: read -r name _ id _; do
        # shellcheck disable=SC2034 # the caller's
        [[ ! $name ]] || ids["$name"]=$id
    done <"$1"
}

# is_made users|groups NAME ID
is_made() {
    local noted
    [[ -s $MADE/$1/$2 ]] && read -r noted <"$MADE/$1/$2" && [[ $noted == "$3" ]]
}

# read_named_in_slurm ARRAY: the users, groups and accounts that a partition or reservation names. Slurm drops a
# reservation that names an unknown one. False where the controller does not answer.
read_named_in_slurm() {
    local -n holders=$1
    local records line word name
    records=$(records_of partitions && records_of reservations) || return 1
    while read -ra line; do
        for word in "${line[@]}"; do
            [[ $word =~ ^((Allow|Deny)?(Accounts|Groups)|Users)=([^*?[]+)$ ]] || continue
            for name in ${BASH_REMATCH[4]//,/ }; do
                # shellcheck disable=SC2034 # the caller's
                holders["${name#-}"]=${line[0]}
            done
        done
    done <<<"$records"
}

# print_limits: "limits NAME: SHARE|TRES|JOBS|TIME" for each of Drover's accounts, as Slurm has them.
print_limits() {
    local listed account user rest
    listed=$(rows_of sacctmgr -P show associations format=account,user,share,grptres,grpjobs,maxwall) || return 1
    while IFS='|' read -r account user rest; do
        [[ $user || ! -f $MADE/accounts/$account ]] || echo "limits $account: $rest"
    done <<<"$listed"
}

sudo_rule() {
    echo "$1 ALL=(ALL:ALL) NOPASSWD: ALL"
}

# shut_login LOGIN UID cancel|-: for an account on the login node that has expired.
shut_login() {
    local spare=spare
    [[ $3 != cancel ]] || spare=''
    rm -f "$MEMBER_KEYS/$1"
    end_sessions "$2" "$spare"
}

# shut_worker LOGIN: their jobs go on, and with those what they have detached inside them.
shut_worker() {
    [[ ! -e $MEMBER_KEYS/$1 ]] || rm "$MEMBER_KEYS/$1"
    end_logins "$1"
}

# For a step that has the members' files. On a worker, a member who may log in has a file of keys, even an empty one.
member_ssh_set_up() {
    local login uid access logins=()
    local -A keys=()
    [[ -e node-keys ]] || return 0
    if [[ -e workers-key ]]; then
        read_member_keys
        while read -r login uid access _; do
            is_made users "$login" "$uid" || continue
            logins+=("$login")
            if [[ $access == active || $access == faulty ]]; then put_member_keys "$login"; else shut_worker "$login"; fi
        done <members
        open_worker "${logins[@]}"
    fi
    link_host_key
    trust_nodes
    [[ ! -e prefix ]] || { put prefix "$STATE/ssh/prefix" && put_hosts; }
}

# A scrontab entry is one job that is requeued for ever, which no limit on submitting stops. Its lines are commented out
# as Slurm does it after scancel, so nothing is lost, and a run that is under way goes on.
stop_scrontab() {
    local entry='^\s*[0-9*@]'
    scrontab -u "$1" -l >table 2>/dev/null && grep -qE "$entry" table || return 0
    sed -Ei "s/$entry/#DISABLED: &/" table
    scrontab -u "$1" table
}

# Slurm gets a job's login environment from `su`, which would refuse the accounts that are expired on workers.
let_root_enter_accounts() {
    local service
    echo 'account sufficient pam_rootok.so' >su-rule
    for service in "${SU_SERVICES[@]}"; do
        [[ ! -e $service ]] || put_block su-rule "$service"
    done
}

# Removes those that Drover made and that are no keys of the array named in $1. Homes stay.
accounts_remove_others() {
    local -n kept=$1
    local -A uids=() gids=()
    local note name
    read_ids /etc/passwd uids
    for note in "$MADE"/users/*; do
        name=${note##*/}
        [[ ${kept[$name]:-} != "$(<"$note")" ]] || continue
        if is_made users "$name" "${uids[$name]:-}"; then
            rm -f "$MEMBER_KEYS/$name" "/var/spool/cron/crontabs/$name"
            end_sessions "${uids[$name]}" || true
            userdel --force "$name"
            echo "Removed the account $name"
        fi
        rm "$note"
    done
    read_ids /etc/group gids
    for note in "$MADE"/groups/*; do
        name=${note##*/}
        [[ ${kept[$name]:-} != "$(<"$note")" ]] || continue
        ! is_made groups "$name" "${gids[$name]:-}" || groupdel --force "$name"
        rm "$note"
    done
}

accounts_remove_all() {
    # shellcheck disable=SC2034 # read by name
    local -A nobody=()
    local service
    for service in "${SU_SERVICES[@]}"; do
        remove_block "$service"
    done
    rm -f "$SUDOERS_FILE" "$MEMBERS_SSHD_FILE"
    member_ssh_remove
    accounts_remove_others nobody
}
