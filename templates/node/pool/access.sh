# shellcheck shell=bash
# Who can log in to a registered machine: the console by a file of its own, and on a login node the cluster's root.

SSHD_FILE=/etc/ssh/sshd_config.d/00-drover.conf
HOST_KEYS_FILE=/etc/ssh/sshd_config.d/00-drover-host-keys.conf
CONSOLE_KEYS=/etc/ssh/drover_keys
ROOT_KEYS=/root/.ssh/authorized_keys

sshd_setting() {
    mkdir -p /run/sshd
    sshd -T | sed -n "s/^$1 //p"
}

reload_sshd() {
    systemctl try-reload-or-restart ssh.service
}

root_may_use_keys() {
    [[ ! $(sshd_setting permitrootlogin) =~ ^(no|forced-commands-only)$ ]]
}

# sshd takes the first value that it reads, so the machine's own list of key files is repeated.
print_sshd_settings() {
    echo '# Drover writes this file; changes to it are lost.'
    echo "AuthorizedKeysFile $(sshd_setting authorizedkeysfile) $CONSOLE_KEYS/%u"
    [[ -e is-login ]] || return 0
    root_may_use_keys || echo 'PermitRootLogin prohibit-password'
    [[ ! $(sshd_setting allowusers) ]] || echo 'AllowUsers root'
    [[ ! $(sshd_setting allowgroups) ]] || echo 'AllowGroups root'
}

# For the firewall. Port forwarding or a socket unit may make them differ from the port that the console uses.
record_ssh_ports() {
    local ports
    ports=$(sshd_setting listenaddress)
    ! systemctl is-active --quiet ssh.socket || ports+=$'\n'$(systemctl show --value --property Listen ssh.socket)
    ports=$(grep -oP ':\K[0-9]+(?=$| )' <<<"$ports" | sort -u | paste -sd ,)
    echo "define ssh_ports = { $ports }" >ssh-ports.nft
    put ssh-ports.nft "$STATE/ssh-ports.nft"
}

# For the firewall too. The servers of these file systems call their clients, and a client that is closed is expelled.
record_storage_ports() {
    {
        [[ ! -e /usr/lpp/mmfs/bin/mmfsd ]] || echo 'tcp dport 1191 accept'
        [[ ! -e /sbin/mount.lustre && ! -d /sys/module/lnet ]] || echo 'tcp dport 988 accept'
        [[ ! -e /etc/beegfs/beegfs-client.conf ]] || echo 'udp dport 8004 accept'
    } >storage-ports.nft
    put storage-ports.nft "$STATE/storage-ports.nft"
}

access_open() {
    if [[ ! -e $STATE/earlier-root-keys ]]; then
        [[ ! -e $ROOT_KEYS ]] || cat "$ROOT_KEYS"
    fi >earlier-root-keys
    [[ -e $STATE/earlier-root-keys ]] || put earlier-root-keys "$STATE/earlier-root-keys" 600
    put console.pub "$CONSOLE_KEYS/$(<console-user)"
    if [[ ! -e $SSHD_FILE ]]; then
        print_sshd_settings >sshd.conf
        put sshd.conf "$SSHD_FILE"
        sshd -t || { rm "$SSHD_FILE" && die "sshd refuses the settings that Drover adds"; }
    fi
    [[ $(sshd_setting authorizedkeysfile) == *"$CONSOLE_KEYS"* ]] ||
        die "sshd ignores $SSHD_FILE. Put \"Include /etc/ssh/sshd_config.d/*.conf\" at the top of /etc/ssh/sshd_config"
    reload_sshd
    record_ssh_ports
    record_storage_ports
}

# Root keeps the keys that it had before the cluster and still has. So a key that a tenant added goes, one that the
# operator took away stays away, and the console's own comes back if it was lost.
restore_root_keys() {
    local earlier=$STATE/earlier-root-keys console
    remove_block "$ROOT_KEYS"
    [[ -e $earlier ]] || return 0
    console=$(cut -d ' ' -f 2 console.pub)
    [[ -d ${ROOT_KEYS%/*} ]] || install -d -m 700 "${ROOT_KEYS%/*}"
    [[ -e $ROOT_KEYS ]] || install -m 600 /dev/null "$ROOT_KEYS"
    grep -vxFf "$earlier" "$ROOT_KEYS" | ssh-keygen -lf - 2>/dev/null | sed 's/^/Removed from root: /' || true
    grep -xFf "$earlier" "$ROOT_KEYS" >kept-keys || true
    grep -qF "$console" kept-keys || grep -F "$console" "$earlier" >>kept-keys || true
    put kept-keys "$(realpath "$ROOT_KEYS")" 600
}

# From a machine that has taken another's place as the login node.
take_back_host_keys() {
    [[ -e $HOST_KEYS_FILE ]] || return 0
    rm "$HOST_KEYS_FILE"
    reload_sshd
}

access_close() {
    restore_root_keys
    take_back_host_keys
    [[ -e $SSHD_FILE || -e $CONSOLE_KEYS ]] || return 0
    rm -f "$SSHD_FILE" "$CONSOLE_KEYS"/*
    [[ ! -d $CONSOLE_KEYS ]] || rmdir "$CONSOLE_KEYS"
    reload_sshd
}
