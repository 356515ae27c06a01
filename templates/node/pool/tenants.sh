# shellcheck shell=bash
# Ends what a cluster's people left on a registered machine.

# The ids of the sshd processes that let root in by one of the machine's own keys, as far as the journal remembers.
# For after restore_root_keys, when root has no other keys but the console's.
find_operators_logins() {
    local keys console
    keys=$(ssh-keygen -lf "$ROOT_KEYS" 2>/dev/null | cut -d ' ' -f 2 | xargs) || return 0
    console=$(ssh-keygen -lf console.pub | cut -d ' ' -f 2)
    journalctl --boot --quiet --output short-unix _UID=0 SYSLOG_IDENTIFIER=sshd{,-session} |
        awk -v keys=" ${keys//"$console"/} " '
            $4 == "Accepted" { gsub(/[^0-9]/, "", $3); own[$3] = $7 == "root" && index(keys, " " $NF " ") }
            END { for (pid in own) if (own[pid]) printf "%s ", pid }' || true
}

# Prints the ids of the processes whose cgroup matches $1, or matches $2 if they are younger than $3 seconds and belong
# to none of the logins in $4. Never this script's own, nor the sshd that listens.
find_processes() {
    ps -ww -eo pid=,ppid=,sid=,uid=,etimes=,state=,cgroup= | awk -v self=$$ -v always="$1" -v young="${2:-^$}" \
        -v age="${3:-0}" -v logins=" ${4:-} " -v daemons=" $(pgrep -d ' ' -x 'sshd(-session)?') " \
        -v sshd="$(systemctl show --value --property MainPID ssh.service)" '
        function is_spared(pid) { return pid > 1 && (pid in login || cgroup[pid] in scope || is_spared(parent[pid] + 0)) }
        { parent[$1] = $2; session[$1] = $3; cgroup[$1] = $7 }
        index(logins, " " $1 " ") && index(daemons, " " $1 " ") { login[$1]; if ($7 ~ /session-.*[.]scope/) scope[$7] }
        $6 != "Z" && $7 ~ always { found[$1] }
        $6 != "Z" && $7 ~ young && $7 !~ /init\.scope/ && $5 <= age { recent[$1] }
        END {
            for (pid in recent) if (!is_spared(pid + 0)) found[pid]
            for (pid = self; pid > 1; pid = parent[pid]) { delete found[pid]; if (pid != sshd) own[session[pid]] }
            delete found[sshd]
            for (pid in found) if (!(session[pid] in own)) print pid
        }'
}

signal_processes() {
    mapfile -t pids < <(find_processes "${@:2}")
    ((${#pids[@]})) || return 0
    kill "-$1" "${pids[@]}" 2>/dev/null || true
    return 1
}

# With find_processes' arguments. They get a few seconds to write what they have.
end_processes() {
    local pids
    signal_processes TERM "$@" || signal_processes HUP "$@" || wait_until 5 signal_processes 0 "$@" ||
        wait_until 60 signal_processes KILL "$@" ||
        die "These processes do not end: $(ps -o comm= -p "${pids[*]}" | sort -u | xargs). Reboot the machine"
}

# Jobs and, on a login node, what root has started over SSH since the cluster came, but for an operator who is still
# logged in. Then the members' processes and accounts; their homes are on volumes, and stay.
end_tenants() {
    local sessions=''
    [[ ! -e $STATE/is-login ]] || sessions='/user-0[.]slice/|/ssh[.]service'
    end_processes '/drover@(slurm|munge|mariadb)|slurmstepd[.]scope' "$sessions" \
        $((EPOCHSECONDS - $(stat -c %Y "$STATE/cluster") + 1)) "${sessions:+$(find_operators_logins)}"
    accounts_remove_all
}
