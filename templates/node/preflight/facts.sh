#!/bin/bash
# Reports facts for webapp/providers/pool/preflight_facts.c. It changes nothing and judges nothing, and a fact that cannot be
# had is left out. All subjects are read at once, so that a driver or a mount that hangs hides only its own.
shopt -s nullglob
# shellcheck source=say.sh
. preflight/say.sh
# shellcheck source=gpus.sh
. preflight/gpus.sh
STATE=/var/lib/drover
NETWORK_FILE_SYSTEMS='nfs|nfs4|lustre|cifs|smb3|ceph|beegfs|gpfs|wekafs|panfs|fuse.sshfs|fuse.glusterfs|fuse.ceph-fuse'
FILE_SERVERS='ganesha.nfsd|smbd|glusterfsd|ceph-osd|beegfs-(storage|meta).*'
HOLDINGS_LIMIT=100
MOUNT_LIMIT=50
SUBJECTS=(system names disks mounts accounts slurm ports holdings cards driver gpus)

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
    report_connection
    # shellcheck disable=SC1091 # the machine's own file
    (. /etc/os-release && say os_id "$ID" && say os_name "$PRETTY_NAME" && say os_release "$VERSION_CODENAME")
    say kernel "$(uname -r)"
    [[ ! -d /run/systemd/system ]] || say systemd yes
    say system_id "$(cat /etc/machine-id)"
    say boot_id "$(</proc/sys/kernel/random/boot_id)"
    say hostname "$HOSTNAME"
    say cpus "$(nproc)"
    say memory_kib "$(awk '$1 == "MemTotal:" { print $2 }' /proc/meminfo)"
    say swap_kib "$(awk '$1 == "SwapTotal:" { print $2 }' /proc/meminfo)"
    say memlock_kib "$(ulimit -l unlimited || ulimit -Hl)"
    say tmp_type "$(awk '$2 == "/tmp" { type = $3 } END { print type }' /proc/mounts)"
    [[ -f /sys/fs/cgroup/cgroup.controllers && -w /sys/fs/cgroup/cgroup.subtree_control ]] || return 0
    say cgroup2 "$(</sys/fs/cgroup/cgroup.controllers)"
    # The top cgroup has no limits, so one below it shows whether the kernel counts swap.
    local limit
    for limit in /sys/fs/cgroup/*/memory.max; do
        [[ -e ${limit%max}swap.max ]] || say swap_uncounted yes
        break
    done
}

report_names() {
    say own_name "$(bounded 10 getent hosts "$HOSTNAME" | awk 'NR == 1 { print $1 }')"
}

report_disks() {
    local folder answer
    for folder in / /var/lib /var/log /tmp; do
        answer=$(bounded 10 df -m --output=avail,itotal,iavail,target "$folder")
        [[ $? != "$TIMED_OUT" ]] || say hung_disk "$folder"
        say disk "$folder $(tail -n +2 <<<"$answer")"
    done
}

# Only what is mounted already, which sets off no automounter.
report_mounts() {
    local type path
    while read -r type path; do
        {
            bounded 10 stat --file-system -- "$(printf %b "${path//\\/\\0}")" >/dev/null
            [[ $? != "$TIMED_OUT" ]] || say hung_mount "$type $path"
        } &
    done < <(awk -v types="^($NETWORK_FILE_SYSTEMS)\$" '$3 ~ types { print $3, $2 }' /proc/mounts | head -n "$MOUNT_LIMIT")
    wait
}

report_accounts() {
    local name
    for name in slurm munge; do
        say "${name}_uid" "$(bounded 10 getent passwd "$name" | cut -d: -f3)"
    done
    { bounded 10 getent passwd {64030..64039}; head -n 1000 /etc/passwd; } |
        awk -F: '$1 != "slurm" && !seen[$3]++ { print $3 }' | xargs -rn 16 echo taken_uids:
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

# /proc, because a bare machine may lack ss, and ss would otherwise load the kernel's tcp_diag.
report_ports() {
    local port
    for port in 6817 6818 6819; do
        grep -qE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$port") [0-9A-F:]+ 0A " /proc/net/tcp{,6} || continue
        say port "$port $(PROC_ROOT=/proc ss -Hltnp "sport = $port" | sed -n 's/.*users:(("\([^"]*\)".*/\1/p' | head -n 1)"
    done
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
    [[ -e volume-servers ]] || return 0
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

# Each subject has a process group of its own, so that all that it started can be ended.
report_all() {
    local subject pipe left
    local -A readers=()
    local deadline=$((SECONDS + $(<patience) + 4))
    mkfifo finished && exec {pipe}<>finished || exit
    set -m
    for subject in "${SUBJECTS[@]}"; do
        {
            set +m
            "report_$subject" >"$subject.facts"
            echo "$subject" >&"$pipe"
        } >/dev/null &
        readers[$subject]=$!
    done
    set +m
    while left=$((deadline - SECONDS)) && ((${#readers[@]} && left > 0)) && read -rt "$left" -u "$pipe" subject; do
        unset 'readers[$subject]'
    done
    for subject in "${SUBJECTS[@]}"; do
        [[ ${readers[$subject]:-} ]] || continue
        kill -KILL -- "-${readers[$subject]}"
        say unfinished "$subject"
    done
    cat "${SUBJECTS[@]/%/.facts}"
}

exec 2>/dev/null
# bash keeps long here-strings in files, and /tmp may be full or hang.
export TMPDIR=$PWD
report_all
# Last, so that it is close to the moment at which the console reads its own clock.
say clock "$(date +%s)"
