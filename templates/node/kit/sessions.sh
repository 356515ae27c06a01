# shellcheck shell=bash
# Ending what people have open over SSH.
# shellcheck source=common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

# Where sshd looks beside the home: on a registered machine, or else on a local node.
MEMBER_KEYS=/etc/ssh/drover_keys
[[ -d $MEMBER_KEYS ]] || MEMBER_KEYS=/etc/ssh/drover/console_keys
JOB_SSH=/run/drover/ssh
# A session on a worker, and all that it starts, carries a mark in a limit that Linux ignores and Slurm does not pass on
# to new jobs. Its first digit says who opened it, and the rest is the process that waits for it in the job.
# shellcheck disable=SC2034 # for job-ssh.sh
BY_PERSON=1 BY_JOB=2

mark_of() {
    printf %09d "$1"
}

# marked_processes PATTERN /proc/PID/limits...
marked_processes() {
    { grep -lsE "^Max file locks +$1 " "${@:2}" /dev/null || true; } | cut -d / -f 3
}

# families_of PID...: those processes and their descendants, a root shell under sudo included.
families_of() {
    ps -eo pid=,ppid=,state= | awk -v heads="$*" '
        BEGIN { for (n = split(heads, list); n; n--) is_head[list[n]] }
        $3 != "Z" { parent[$1] = $2 }
        END { for (pid in parent) for (up = pid; up in parent; up = parent[up]) if (up in is_head) { print pid; break } }'
}

# detached_jobs_of UID: each srun or salloc that no SSH connection holds, as under tmux or nohup, with all that it needs
# to go on: its ancestors, its descendants and the rest of its session.
detached_jobs_of() {
    local pid launchers=''
    for pid in $(pgrep --uid "$1" --exact 'srun|salloc'); do
        [[ ! $(readlink "/proc/$pid/exe") =~ ^/usr/(local/)?bin/(srun|salloc) ]] || launchers+=" $pid"
    done
    [[ $launchers ]] || return 0
    ps -eo pid=,ppid=,sid=,comm= | awk -v launchers="$launchers" '
        { parent[$1] = $2; session[$1] = $3; name[$1] = $4 }
        END {
            for (n = split(launchers, list); n; n--) {
                up = list[n]
                while (up > 1 && name[up] !~ /^sshd/) up = parent[up]
                if (up > 1) continue
                needed[session[list[n]]]
                for (up = list[n]; up > 1; up = parent[up]) print up
            }
            for (pid in session) for (up = pid; up > 1; up = parent[up]) if (session[up] in needed) { print pid; break }
        }'
}

are_gone() {
    local states
    states=$(ps -o state= -p "$*") || true
    [[ ! ${states//[Z$'\n']/} ]]
}

# hang_up PID...: they get a moment to save what they have.
hang_up() {
    (($#)) || return 0
    kill -HUP "$@" 2>/dev/null || true
    kill -TERM "$@" 2>/dev/null || true
    wait_until 3 are_gone "$@" || kill -KILL "$@" 2>/dev/null || true
}

# processes_of UID spare|''
processes_of() {
    local own
    own=$(pgrep --uid "$1" --runstates D,R,S,T,t,I) || return 0
    # shellcheck disable=SC2086 # numbers
    families_of $own | grep -vxFf <([[ ! $2 ]] || detached_jobs_of "$1") || true
}

killed_processes() {
    local pids
    mapfile -t pids < <(processes_of "$@")
    ((${#pids[@]})) || return 0
    kill -KILL "${pids[@]}" 2>/dev/null || true
    return 1
}

# end_sessions UID [spare]: with `spare`, detached jobs go on. False if some process does not end.
end_sessions() {
    local pids
    mapfile -t pids < <(processes_of "$1" "${2:-}")
    ((${#pids[@]})) || return 0
    hang_up "${pids[@]}"
    wait_until 10 killed_processes "$1" "${2:-}"
}

# end_logins LOGIN: on a worker. A connection from another worker may carry a rank of a job, and stays.
end_logins() {
    local pids
    [[ -d $JOB_SSH ]] || return 0
    # shellcheck disable=SC2046 # numbers
    mapfile -t pids < <(families_of $(marked_processes "${BY_PERSON}[0-9]{9}" $(pgrep --uid "$1" ^sshd | sed 's|.*|/proc/&/limits|')))
    hang_up "${pids[@]}"
}

print_accepted_logins() {
    local log
    if [[ -d /run/systemd/system ]]; then
        journalctl --quiet --boot --output cat _UID=0 _COMM=sshd _COMM=sshd-session
    else
        for log in "$LOGS"/sshd.log.{3,2,1}.gz "$LOGS/sshd.log"; do
            [[ ! -e $log ]] || zcat --force "$log"
        done
    fi | grep -a '^Accepted ' || true
}

# Prints "LOGIN FINGERPRINT PID..." for each open SSH connection. Only sshd's log says which key opened one, so they are
# matched by the peer's address and port. Both words are "-" where the log has no such line. A port that a
# connection forwards is no connection of its own.
list_connections() {
    ss --no-header --tcp --numeric --processes state established | awk '
        BEGIN { while ((getline < "/dev/fd/3") > 0) { sub(/\r$/, ""); known[$6 ":" $8] = $4 " " ($11 ? $11 : "none") } }
        /users:\(\("sshd/ {
            peer = $4; gsub(/\[(::ffff:)?|\]/, "", peer)
            pids = $5; gsub(/fd=[0-9]+/, "", pids); gsub(/[^0-9]+/, " ", pids)
            if (peer in known) print known[peer], pids
            for (n = split(pids, list); n; n--) if (peer in known) is_told[list[n]]; else untold[pids] = list[n]
        }
        END { for (pids in untold) if (!(untold[pids] in is_told)) print "- -", pids }' 3< <(print_accepted_logins)
}
