# shellcheck shell=bash
# Ends what a cluster's people left on a registered machine.

# Preflight has seen to it that the machine had no account of its own in the members' range.
FIRST_MEMBER=20000
LAST_MEMBER=59999

# Prints the ids of the processes whose cgroup matches $1, or matches $2 if they are younger than $3 seconds, or whose
# user is a member where $4 is set. Never this script's own, nor the sshd that listens.
find_processes() {
    ps -ww -eo pid=,ppid=,sid=,uid=,etimes=,state=,cgroup= | awk -v self=$$ -v always="$1" -v young="${2:-^$}" \
        -v age="${3:-0}" -v members="${4:-}" -v first=$FIRST_MEMBER -v last=$LAST_MEMBER \
        -v sshd="$(systemctl show --value --property MainPID ssh.service)" '
        { parent[$1] = $2; session[$1] = $3 }
        $6 != "Z" && ($7 ~ always || ($7 ~ young && $7 !~ /init\.scope/ && $5 <= age) ||
            (members && $4 >= first && $4 <= last)) { found[$1] }
        END {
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

list_members() {
    awk -F : -v first=$FIRST_MEMBER -v last=$LAST_MEMBER '$3 >= first && $3 <= last { print $1 }' "$1"
}

# Jobs, the members' processes and, on a login node, what root has started over SSH since the cluster came. Then the
# members' accounts; their homes are on volumes, and stay.
end_tenants() {
    local sessions='' name
    [[ ! -e $STATE/is-login ]] || sessions='/user-0[.]slice/|/ssh[.]service'
    end_processes '/drover@(slurm|munge|mariadb)|slurmstepd[.]scope' "$sessions" \
        $((EPOCHSECONDS - $(stat -c %Y "$STATE/cluster") + 1)) yes
    for name in $(list_members /etc/passwd); do
        userdel "$name"
    done
    for name in $(list_members /etc/group); do
        groupdel "$name"
    done
}
