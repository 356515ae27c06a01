# shellcheck shell=bash
# Ends what a cluster's people left on a registered machine.

# Prints the ids of the processes whose cgroup matches $1, or matches $2 if they are younger than $3 seconds.
# Never this script's own, nor the sshd that listens.
find_processes() {
    ps -ww -eo pid=,ppid=,sid=,uid=,etimes=,state=,cgroup= | awk -v self=$$ -v always="$1" -v young="${2:-^$}" \
        -v age="${3:-0}" -v sshd="$(systemctl show --value --property MainPID ssh.service)" '
        { parent[$1] = $2; session[$1] = $3 }
        $6 != "Z" && ($7 ~ always || ($7 ~ young && $7 !~ /init\.scope/ && $5 <= age)) { found[$1] }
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

# Jobs and, on a login node, what root has started over SSH since the cluster came. Then the members' processes and
# accounts; their homes are on volumes, and stay.
end_tenants() {
    local sessions=''
    [[ ! -e $STATE/is-login ]] || sessions='/user-0[.]slice/|/ssh[.]service'
    end_processes '/drover@(slurm|munge|mariadb)|slurmstepd[.]scope' "$sessions" \
        $((EPOCHSECONDS - $(stat -c %Y "$STATE/cluster") + 1))
    accounts_remove_all
}
