# shellcheck shell=bash
# Sets up members' SSH to workers, which job-ssh.sh then decides on. Nothing here applies to any other account.
#
# Between nodes a member needs no key, since workers trust the nodes' host keys. Accounts stay expired on workers, so a
# machine that loses these settings refuses members. A step brings these files:
#   node-keys    ADDRESS TYPE KEY, for each node
#   workers-key  on workers: a host key that all of them have, so that a laptop knows new workers too
#   prefix       on the login node: what Connect's ssh_config puts before a worker's name
# shellcheck source=sessions.sh
. "${BASH_SOURCE[0]%/*}/sessions.sh"

BANNER_FILE=/etc/motd.d/drover
SSH_CLIENT_FILE=/etc/ssh/ssh_config.d/drover.conf
WORKERS_KEY_FILE=/etc/ssh/sshd_config.d/00-drover-workers-key.conf
JOB_SSHD_FILE=/etc/ssh/sshd_config.d/01-drover-jobs.conf
PENALTIES_FILE=/etc/ssh/sshd_config.d/00-drover-penalties.conf
SSHD_PAM_FILE=/etc/pam.d/sshd
KNOWN_HOSTS=/etc/ssh/ssh_known_hosts
TRUSTED_HOSTS=/etc/ssh/shosts.equiv
WORKERS_KEY_TYPE=ecdsa-sha2-nistp384
OWN_FILE='# Drover writes this file; changes to it are lost.'

# change_whole FILE put_block SOURCE, or FILE remove_block: on a copy, since half of PAM's file would lock everybody out.
change_whole() {
    if [[ -e $1 ]]; then cp "$1" whole; else : >whole; fi
    "${@:2}" whole
    if [[ -s whole ]]; then put whole "$(realpath "$1")"; else rm -f "$1"; fi
}

reload_own_sshd() {
    if [[ -d /run/systemd/system ]]; then
        systemctl try-reload-or-restart ssh.service
    else
        s6-svc -h /run/service/sshd
    fi
}

# sshd_with FILE OPTION: sshd's word on its settings with that file before them.
sshd_with() {
    printf 'Include %s\n' "$PWD/$1" /etc/ssh/sshd_config >sshd-trial.conf
    /usr/sbin/sshd -f sshd-trial.conf "$2"
}

# put_sshd_file SOURCE TARGET
put_sshd_file() {
    differs "$1" "$2" || return 0
    sshd_with "$1" -t || die "sshd refuses the settings for members' SSH, so they were not installed"
    : >"$STATE/outdated/sshd"
    put "$1" "$2"
}

# Fills `keys`, by login.
read_member_keys() {
    local login key
    while read -r login key; do
        keys["$login"]+=$key$'\n'
    done <keys
}

put_member_keys() {
    [[ ! -e $MEMBER_KEYS/$1 || $(<"$MEMBER_KEYS/$1")$'\n' != "${keys[$1]:-}" ]] || return 0
    printf '%s' "${keys[$1]:-}" >key-file
    put key-file "$MEMBER_KEYS/$1"
}

# From OpenSSH 9.8 on, sshd shuts out an address after a few refusals, and every member comes from the login node's. It
# takes the first list that it reads, so the machine's own is repeated. Local nodes have no penalties.
exempt_login_node() {
    local own=$STATE/ssh/own-exemptions list
    [[ -d /run/systemd/system ]] || return 0
    if [[ ! -e $PENALTIES_FILE ]]; then
        /usr/sbin/sshd -T | sed -n 's/^persourcepenaltyexemptlist //Ip' >exemptions
        [[ -s exemptions ]] || return 0
        put exemptions "$own"
    fi
    list=$({ sed /^none$/d "$own" && awk 'NF && !seen[$1]++ && $2 !~ /^worker-/ { print $1 }' "$STATE/hosts"; } | paste -sd ,)
    printf '%s\n' "$OWN_FILE" "PerSourcePenaltyExemptList $list" >penalties.conf
    put_sshd_file penalties.conf "$PENALTIES_FILE"
}

# Each node under its address and all its names. Also for whenever the cluster's nodes have changed.
trust_nodes() {
    awk 'NR == FNR { names[$1] = names[$1] "," $2; next } { print $1 names[$1], $2, $3 }' "$STATE/hosts" node-keys >known-hosts
    change_whole "$KNOWN_HOSTS" put_block known-hosts
    {
        printf '%s\n' "$OWN_FILE" 'EnableSSHKeysign yes'
        awk -F '[ ]' '/^[^,]*,worker-/ { gsub(",", " ", $1); names = names " " $1 } END { print "Host worker-*" names }' known-hosts
        echo '    HostbasedAuthentication yes'
    } >client.conf
    put client.conf "$SSH_CLIENT_FILE"
    [[ -e $STATE/ssh/members ]] || return 0
    awk 'NF { print $1; print $2 }' "$STATE/hosts" | sort -u >trusted-hosts
    change_whole "$TRUSTED_HOSTS" put_block trusted-hosts
    exempt_login_node
    [[ -e $STATE/outdated/sshd ]] || return 0
    reload_own_sshd
    rm "$STATE/outdated/sshd"
}

# ssh signs only with a key in the usual place, and a local node keeps its own where it outlives the image.
link_host_key() {
    local own=$STATE/ssh_host_ed25519_key usual=/etc/ssh/ssh_host_ed25519_key
    [[ -e $own && ! -e $usual ]] || return 0
    ssh-keygen -y -f "$own" >own-key.pub
    put own-key.pub "$usual.pub"
    ln -sf "$own" "$usual"
}

# The key is of a kind that the machine has none of, so whoever knows the machine by its own key still meets that. One
# HostKey line ends sshd's default list, which is then repeated.
add_workers_key() {
    local file algorithms own=()
    ! differs workers-key "$STATE/ssh/workers-key" || : >"$STATE/outdated/sshd"
    put workers-key "$STATE/ssh/workers-key" 600
    [[ ! -e $WORKERS_KEY_FILE ]] || return 0
    printf '%s\n' "$OWN_FILE" "HostKey $STATE/ssh/workers-key" >workers-key.conf
    sshd_with workers-key.conf -T >with-key
    while read -r file; do
        [[ -e $file ]] || continue
        if [[ $(ssh-keygen -lf "$file") == '384 '* ]]; then
            echo "Its sshd has a key of the type $WORKERS_KEY_TYPE, which members meet in place of the one that Connect shows"
            return
        fi
        grep -qixF "hostkey $file" with-key || own+=("HostKey $file")
    done < <(sed -n 's/^hostkey //Ip' <<<"$1")
    algorithms=$(sed -n 's/^hostkeyalgorithms //Ip' <<<"$1")
    [[ ,$algorithms, == *,"$WORKERS_KEY_TYPE",* ]] || own+=("HostKeyAlgorithms $algorithms,$WORKERS_KEY_TYPE")
    ((${#own[@]} == 0)) || printf '%s\n' "${own[@]}" >>workers-key.conf
    put_sshd_file workers-key.conf "$WORKERS_KEY_FILE"
}

# Everybody else jumps over these lines to the machine's own. Members never reach those: their accounts are expired, and
# pam_systemd would give them a service manager outside the job.
print_pam_rules() {
    local others="pam_listfile.so quiet item=user sense=deny onerr=succeed file=$STATE/ssh/members"
    local ask="pam_exec.so quiet stdout"
    cat <<RULES
account [success=2 default=ignore] $others
account requisite pam_nologin.so
account [success=done default=die] $ask $STATE/kit/job-ssh.sh admit
session [success=9 default=ignore] $others
session optional pam_loginuid.so
session optional pam_keyinit.so force revoke
session requisite pam_limits.so
session optional pam_env.so
session optional pam_env.so envfile=/etc/default/locale
session requisite $ask type=open_session $STATE/kit/job-ssh.sh adopt
session optional pam_env.so conffile=/dev/null envfile=$JOB_SSH/variables
session optional pam_exec.so quiet type=open_session /bin/rm -f $JOB_SSH/variables
session sufficient pam_permit.so
RULES
}

# open_worker LOGIN...: sshd takes it up at the end of trust_nodes.
open_worker() {
    local settings logins="$*"
    mkdir -p /run/sshd
    settings=$(/usr/sbin/sshd -T)
    if [[ ${settings,,} != *$'\nusepam yes'* ]]; then
        echo "Members cannot log in to this worker, since its sshd has UsePAM off"
        return
    fi
    printf '%s\n' "$@" >logins
    put logins "$STATE/ssh/members"
    print_pam_rules >pam-rules
    change_whole "$SSHD_PAM_FILE" put_block pam-rules
    add_workers_key "$settings"
    {
        echo "$OWN_FILE"
        [[ ! $logins ]] || printf '%s\n' "Match User ${logins// /,}" '    HostbasedAuthentication yes' '    AllowUsers *' '    AllowGroups *'
    } >jobs.conf
    put_sshd_file jobs.conf "$JOB_SSHD_FILE"
}

member_ssh_remove() {
    local file
    if [[ -e $WORKERS_KEY_FILE || -e $JOB_SSHD_FILE ]]; then
        rm -f "$WORKERS_KEY_FILE" "$JOB_SSHD_FILE" "$PENALTIES_FILE"
        reload_own_sshd
    fi
    for file in "$SSHD_PAM_FILE" "$KNOWN_HOSTS" "$TRUSTED_HOSTS"; do
        ! grep -qsxF "$BLOCK_BEGIN" "$file" || change_whole "$file" remove_block
    done
    rm -f "$SSH_CLIENT_FILE" "$BANNER_FILE"
    rmdir "${BANNER_FILE%/*}" 2>/dev/null || true
}
