#!/bin/bash
# Reports facts as lines of "name: value", for webapp/providers/pool/preflight_facts.c. It changes nothing and judges nothing,
# and a fact that cannot be had is left out.
shopt -s nullglob
STATE=/var/lib/drover
NETWORK_FILE_SYSTEMS='nfs|nfs4|lustre|cifs|smb3|ceph|beegfs|gpfs|wekafs|panfs|fuse.sshfs|fuse.glusterfs|fuse.ceph-fuse'
FILE_SERVERS='ganesha.nfsd|smbd|glusterfsd|ceph-osd|beegfs-(storage|meta).*'
HOLDINGS_LIMIT=100

say() {
    [[ -z $2 ]] || printf '%s: %s\n' "$1" "${2//$'\n'/ }"
}

# bounded SECONDS COMMAND...: exits with 124 at the limit, even where the command is stuck in a driver and cannot be killed.
bounded() {
    local result
    result=$(mktemp -d result.XXXXXX) && mkfifo "$result/status" || return
    local status=124 pipe
    exec {pipe}<>"$result/status"
    {
        timeout -s KILL "$(($1 + 1))" "${@:2}" >"$result/output"
        echo $? >&"$pipe"
    } >/dev/null 2>&1 &
    read -rt "$1" -u "$pipe" status || status=124
    exec {pipe}>&-
    head -c 8192 "$result/output"
    return "$status"
}

# sudo drops SSH_CONNECTION, but its own environment still has it.
report_connection() {
    local pid=$$ entry
    while ((pid > 1)); do
        entry=$(grep -zm1 '^SSH_CONNECTION=' "/proc/$pid/environ" | tr -d '\0')
        [[ -z $entry ]] || break
        pid=$(awk '$1 == "PPid:" { print $2 }' "/proc/$pid/status")
    done
    say connection "${entry#*=}"
}

report_system() {
    # shellcheck disable=SC1091 # the machine's own file
    (. /etc/os-release && say os_id "$ID" && say os_name "$PRETTY_NAME" && say os_release "$VERSION_CODENAME")
    [[ ! -d /run/systemd/system ]] || say systemd yes
    say system_id "$(cat /etc/machine-id)"
    say boot_id "$(</proc/sys/kernel/random/boot_id)"
    say hostname "$HOSTNAME"
    say own_name "$(bounded 10 getent hosts "$HOSTNAME" | awk 'NR == 1 { print $1 }')"
    say cpus "$(nproc)"
    say memory_kib "$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)"
    say memlock_kib "$(ulimit -l unlimited || ulimit -Hl)"
    local device folder
    for device in /sys/class/infiniband/*; do say rdma "${device##*/}"; done
    for folder in / /var/lib /var/log /tmp; do
        say disk "$folder $(bounded 5 df -m --output=avail,itotal,iavail,target "$folder" | tail -n +2)"
    done
}

report_cgroups() {
    [[ -f /sys/fs/cgroup/cgroup.controllers && -w /sys/fs/cgroup/cgroup.subtree_control ]] || return 0
    say cgroup2 "$(</sys/fs/cgroup/cgroup.controllers)"
}

report_accounts() {
    local name
    for name in slurm munge; do
        say "${name}_uid" "$(bounded 10 getent passwd "$name" | cut -d: -f3)"
    done
    say slurm_uid_owner "$(bounded 10 getent passwd 64030 | cut -d: -f1)"
    awk -F: '$1 == "munge" { uid = $3 } { name[NR] = $1; id[NR] = $3 }
        END { for (i in id) if (uid != "" && id[i] == uid && name[i] != "munge") print "munge_uid_owner: " name[i] }' /etc/passwd
    awk -F: -v first="$(<first-member-id)" -v last="$(<last-member-id)" \
        '$3 >= first && $3 <= last { print "id_in_range: " $1 " (" $3 ")" }' /etc/passwd /etc/group | uniq | head -n 20
}

report_slurm() {
    local package program
    [[ ! -d $STATE/kit ]] || say set_up yes
    say last_cluster "$(cat "$STATE/cluster" || cat "$STATE/last-cluster")"
    while read -r package; do
        say package "$package"
        ! grep -qxF "$package" "$STATE/installed-packages" || say own_package "$package"
    done < <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' munge slurmd slurmctld slurmdbd slurm-client 'slurm-smd*' |
        awk '$1 != "not-installed" && $1 != "config-files" { print $2 }')
    for program in {/usr,/usr/local,/opt/slurm*,/opt/munge*}/sbin/{slurmd,slurmctld,slurmdbd,munged}; do
        [[ ! -e $program ]] || dpkg-query -S "$(realpath "$program")" >/dev/null || say unpackaged "$program"
    done
}

# /proc, because a bare machine may lack ss.
report_ports() {
    local port
    for port in 6817 6818 6819; do
        grep -qE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$port") [0-9A-F:]+ 0A " /proc/net/tcp{,6} || continue
        say port "$port $(ss -Hltnp "sport = $port" | sed -n 's/.*users:(("\([^"]*\)".*/\1/p' | head -n 1)"
    done
}

report_gpus() {
    local vendor cards=0 answer line
    for vendor in /sys/bus/pci/devices/*/vendor; do
        [[ $(<"$vendor") != 0x10de || $(<"${vendor%/*}/class") != 0x03* ]] || cards=$((cards + 1))
    done
    say pci_gpus "$cards"
    command -v nvidia-smi >/dev/null || return 0
    answer=$(bounded 20 nvidia-smi --query-gpu=name,memory.total,driver_version --format=csv,noheader,nounits)
    say smi_status $?
    while read -r line; do say smi "$line"; done <<<"$answer"
}

report_own_name() {
    local address
    for address in $(bounded 10 getent ahosts "$1" | awk '{ print $1 }'); do
        [[ $address == 127.* || " ::1 $2 " == *" $address "* ]] || continue
        say known_as "$1"
        return
    done
}

# Only an answer counts: a folder whose file system hangs, or is of an unknown type, may be the machine's own.
report_foreign_folder() {
    local answer
    # shellcheck disable=SC2016 # for the inner shell, which sets off an automounter before it looks
    answer=$(LC_ALL=C bounded 10 sh -c 'stat -L --printf= "$1/" 2>&1; findmnt -no FSTYPE --target "$1"' - "$1")
    [[ $answer != *'No such file or directory'* && ${answer##*$'\n'} != @($NETWORK_FILE_SYSTEMS) ]] ||
        say foreign_folder "$1"
}

# What reimaging would erase. All at once, since each name and each folder may take until its time limit.
report_holdings() {
    local addresses item askers=()
    addresses=$(hostname -I)
    while read -r item; do
        report_own_name "$item" "$addresses" &
        askers+=($!)
    done < <(head -n "$HOLDINGS_LIMIT" volume-servers)
    while read -r item; do
        report_foreign_folder "$item" &
        askers+=($!)
    done < <(head -n "$HOLDINGS_LIMIT" volume-folders)
    ((${#askers[@]} == 0)) || wait "${askers[@]}"
    xargs -rn 1 echo known_as: <<<"$addresses" | head -n 64
    {
        cat /etc/exports /etc/exports.d/*.exports /var/lib/nfs/etab | awk '$1 ~ /^"?\// { gsub(/"/, "", $1); print $1 }'
        cat /proc/[0-9]*/comm | grep -xE "$FILE_SERVERS"
        for item in /sys/fs/lustre/osd-*/*/; do basename "$item"; done
    } | sort -u | head -n 20 | sed 's/^/export: /'
}

exec 2>/dev/null
report_connection
report_system
report_cgroups
report_accounts
report_slurm
report_ports
report_gpus
report_holdings
# Last, so that it is close to the moment at which the console reads its own clock.
say clock "$(date +%s)"
