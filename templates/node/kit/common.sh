# shellcheck shell=bash
# What every step and service starts with. It prefers bash's builtins, since a fork on each of many nodes adds up.
set -euo pipefail
shopt -s nullglob
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

STATE=/var/lib/drover
LOGS=/var/log/drover
SET_ASIDE='# Drover sets this line aside: '
KEPT='# Drover keeps these names from the line above.'
BLOCK_BEGIN='# Drover writes these lines; changes to them are lost.'
BLOCK_END='# End of the lines that Drover writes.'

# The last line of a failed script is what the console shows as the cause.
die() {
    echo "$*" >&2
    exit 1
}

# A sleep without a process: it reads a pipe that nothing is ever written to.
nap() {
    [[ -v silence ]] || exec {silence}<> <(:)
    read -rt "$1" -u "$silence" _ || true
}

# wait_until SECONDS COMMAND...: false if the command never succeeded. It looks often at first, then less so.
wait_until() {
    local deadline=$((SECONDS + $1)) eager_until=$((SECONDS + 5)) pause
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        ((SECONDS < eager_until)) && pause=0.02 || pause=0.25
        nap "$pause"
    done
}

# On a full disk Slurm runs on, but cannot save its queue and does not come back from a restart or a reconfigure.
require_room() {
    local least_bytes=$((8 * 1024 * 1024))
    [[ ! -d $STATE ]] || (($(stat --file-system --format '%a * %S' "$STATE") >= least_bytes)) ||
        die "Its disk is full. Make room on the file system that holds $STATE"
}

# In seconds since the epoch, rounded up. It goes by process 1, since a local node has the uptime of its host.
boot_time() {
    awk -v now="$EPOCHREALTIME" -v ticks="$(getconf CLK_TCK)" \
        'NR == 1 { uptime = $1 } NR == 2 { printf "%d\n", now - uptime + $22 / ticks + 1 }' /proc/uptime /proc/1/stat
}

is_listening() {
    [[ -n $(ss -Hltn "sport = $1") ]]
}

# On the controller itself.
controller_answers() {
    is_listening 6817 && [[ $(scontrol ping 2>&1) == *' is UP'* ]]
}

# differs SOURCE TARGET
differs() {
    [[ ! -e $2 ]] || ! cmp -s "$1" "$2"
}

# put SOURCE TARGET [MODE [OWNER]]: readers see the old content or the new, also after a power cut, and an equal file
# is left alone.
put() {
    differs "$1" "$2" || return 0
    install -D -m "${3:-644}" -o "${4:-root}" "$1" "$2.drover-new"
    sync "$2.drover-new"
    mv -f "$2.drover-new" "$2"
}

# put_plugin_script NAME [PUT]: one of the kit's Lua scripts, beside slurm.conf. A script of root's own stays.
put_plugin_script() {
    [[ -e /etc/slurm/$1 && $(head -n 1 "/etc/slurm/$1") != "$(head -n 1 "kit/$1")" ]] || "${2:-put}" "kit/$1" "/etc/slurm/$1"
}

# sync_changes EPOCH: writes to disk what steps have changed since then, so that a power cut undoes none that has
# succeeded. Syncing whole file systems would also wait for all that jobs have written. Slurm and MariaDB see to their own.
sync_changes() {
    find /etc /root/.ssh "$STATE" -xdev -type d -regex "$STATE/\(mariadb.*\|slurmctld\|slurmd/spool\|layers\|mirror\|scratch\)" -prune -o \
        -type f,d -newerct "@$(($1 - 1))" -exec sync {} + 2>/dev/null || true
}

# Sets `old` to the file's content, and `rest` to that without Drover's block.
read_around_block() {
    old=''
    [[ ! -e $1 ]] || old=$(<"$1")
    rest=$old
    [[ $old != *"$BLOCK_BEGIN"*"$BLOCK_END"* ]] || rest=${old%%"$BLOCK_BEGIN"*}${old##*"$BLOCK_END"}
    rest=${rest#$'\n'}
}

# put_block SOURCE TARGET: keeps SOURCE at the top of a file whose other lines belong to somebody else. It writes in
# place, because /etc/hosts may be a mount.
put_block() {
    local old rest new
    read_around_block "$2"
    new=$BLOCK_BEGIN$'\n'$(<"$1")$'\n'$BLOCK_END${rest:+$'\n'}$rest
    [[ $new == "$old" ]] || printf '%s\n' "$new" >"$2"
}

# For a step that has the files `hosts` and `firewall.nft`.
secure_network() {
    put hosts "$STATE/hosts"
    put_hosts
    nft -f firewall.nft || die "The firewall could not be set up"
    put firewall.nft "$STATE/firewall.nft"
}

remove_block() {
    local old rest
    read_around_block "$1"
    [[ $rest == "$old" ]] || printf '%s' "$rest${rest:+$'\n'}" >"$1"
}

# edit_in_place FILE SED_SCRIPT
edit_in_place() {
    local new
    new=$(sed -E "$2" "$1")
    [[ $new == "$(<"$1")" ]] || printf '%s\n' "$new" >"$1"
}

# The login node also knows each worker by the name that Connect's ssh_config asks it for, unless a machine has that name.
print_hosts() {
    local prefix=''
    [[ ! -e $STATE/ssh/prefix ]] || prefix=$(<"$STATE/ssh/prefix")
    awk -v prefix="$prefix" 'NR == FNR { taken[$2]; next }
        { print $0 ($2 ~ /^worker-/ && !((prefix $2) in taken) ? " " prefix $2 : "") }' "$STATE/hosts" "$STATE/hosts"
}

# Debian puts a machine's own name on 127.0.1.1, where a job would listen out of the other nodes' reach. So a line that
# gives one of the block's names a loopback address is set aside, and its other names stay on a line of their own.
put_hosts() {
    local new
    put_block <(print_hosts) /etc/hosts
    new=$(awk -v set_aside="$SET_ASIDE" -v kept="$KEPT" -f "${BASH_SOURCE[0]%/*}/set-aside-hosts.awk" "$STATE/hosts" /etc/hosts)
    [[ $new == "$(</etc/hosts)" ]] || printf '%s\n' "$new" >/etc/hosts
}

restore_hosts() {
    remove_block /etc/hosts
    edit_in_place /etc/hosts "/$KEPT\$/d; s/^$SET_ASIDE//"
}

# Without persistence mode every call starts the GPUs anew, which takes about 30 s for 8.
nvidia_smi() {
    timeout --signal=KILL 120 nvidia-smi "$@"
}

# The driver makes its device files only when they are first used, and a confined job could not have them made. This
# first use turns persistence mode on, through nvidia-persistenced where that runs: Ubuntu starts it with the mode off.
make_gpu_devices() {
    command -v nvidia-smi >/dev/null || return 0
    nvidia_smi -pm 1 >/dev/null || nvidia_smi -L >/dev/null || true
    ! command -v nvidia-modprobe >/dev/null || timeout 60 nvidia-modprobe --unified-memory --create-nvidia-device-file=0 || true
}

# For a service's own script: sends all further output to its log.
log_as() {
    exec >>"$LOGS/$1.log" 2>&1 </dev/null
    cd "$STATE"
}

# For a service's background helper: `wait_until`, but the helper ends if the service does, or time runs out.
wait_while_serving() {
    wait_until "$1" serving_and "${@:2}" || exit 0
}

serving_and() {
    [[ -d /proc/$$ ]] || exit 0
    "$@"
}

# exec_as USER COMMAND...
exec_as() {
    exec setpriv --reuid "$1" --regid "$1" --init-groups "${@:2}"
}
