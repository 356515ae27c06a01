# shellcheck disable=SC2154 # `checkout` is from common.sh; LAB, DEBIAN and MACHINE_RELEASE are from `isolate`
# A lab of plain Debian machines under systemd-nspawn, on one network with the test, its console and a package mirror.

LAB_ADDRESS=10.77.0.1

# For setup_file, before start_console. Exports MIRROR.
start_lab() {
    [[ ${LAB:-} ]] || fail 'run this file with "make test", which gives it a network of its own'
    ip link add lan address 02:00:00:00:00:01 up type bridge
    ip address add "$LAB_ADDRESS/24" dev lan
    mknod --mode 666 /run/lab-fuse c 10 229
    mkdir "$LAB/machines"
    ln -s "$DEBIAN/mirror" /run/lab-mirror
    nginx -e "$LAB/mirror.log" -p "$LAB" -c "$checkout/tests/machines/support/mirror.conf" 3>&- 4>&-
    export MIRROR=http://$LAB_ADDRESS/debian
}

# The machine's files. Change those of a running machine through on_machine.
machine_root() {
    echo "$LAB/machines/$1/root"
}

machine_address() {
    cat "$LAB/machines/$1/address"
}

machine_fingerprint() {
    ssh-keygen -l -f "$(machine_root "$1")/etc/ssh/ssh_host_ed25519_key.pub" | cut -d ' ' -f 2
}

# make_machine NAME: a disk, not yet booted. Like Debian's installer, it puts the machine's own name on 127.0.1.1.
# The user `ops` has sudo.
make_machine() {
    local folder=$LAB/machines/$1 root=$LAB/machines/$1/root others
    mkdir -p "$folder"/{root,changes,work}
    others=("$LAB"/machines/*)
    echo "${LAB_ADDRESS%.*}.$((10 + ${#others[@]}))" >"$folder/address"
    mount -t overlay -o "lowerdir=$DEBIAN/tree,upperdir=$folder/changes,workdir=$folder/work,volatile" overlay "$root"
    echo "$1" >"$root/etc/hostname"
    printf '%s\n' '127.0.0.1 localhost' "127.0.1.1 $1" >"$root/etc/hosts"
    tr -d - </proc/sys/kernel/random/uuid >"$root/etc/machine-id"
    ssh-keygen -q -t ed25519 -N '' -f "$root/etc/ssh/ssh_host_ed25519_key"
    echo "deb $MIRROR $MACHINE_RELEASE main" >"$root/etc/apt/sources.list"
    # The lab's mirror is not signed.
    printf '%s "true";\n' Acquire::AllowInsecureRepositories APT::Get::AllowUnauthenticated >"$root/etc/apt/apt.conf.d/lab"
    useradd --prefix "$root" --create-home --shell /bin/bash --password '*' ops
    echo 'ops ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/ops"
    # Nobody sits at these machines, and they should not start on their daily chores in the middle of a test.
    ln -s /dev/null "$root/etc/systemd/system/console-getty.service"
    ln -s /dev/null "$root/etc/systemd/system/timers.target"
}

# power_on NAME [NSPAWN_OPTION...]: does not wait for it.
power_on() {
    [[ ${LAB_IS_ONLINE:-} ]] || ip route flush exact "$(machine_address "$1")/32"
    setsid env --default-signal "$checkout/tests/machines/support/power" "$LAB/machines/$1" "${@:2}" \
        </dev/null >>"$LAB/machines/$1/console.log" 2>&1 3>&- 4>&- &
    echo $! >"$LAB/machines/$1/power.pid"
    disown $!
}

# The id of its systemd, which differs with each boot.
machine_pid() {
    cat "/sys/fs/cgroup/$1"/boot.*/payload/init.scope/cgroup.procs 2>/dev/null | sort -n | head -n 1 | grep .
}

# on_machine NAME COMMAND...: as root, without SSH.
on_machine() {
    local pid
    pid=$(machine_pid "$1") || return
    nsenter --target "$pid" --all --root --wd env -i HOME=/root PATH=/usr/sbin:/usr/bin "${@:2}"
}

machine_is_up() {
    on_machine "$1" systemctl is-active --quiet ssh.service systemd-user-sessions.service 2>/dev/null &&
        on_machine "$1" test ! -e /run/nologin && [[ $(on_machine "$1" ss -Hltn) ]]
}

await_machines() {
    local name
    for name; do
        wait_until 180 machine_is_up "$name" || fail "$(tail -n 30 "$LAB/machines/$name/console.log")"
    done
}

# boot_machines NAME...: makes those that are new, and returns when all answer.
boot_machines() {
    local name
    for name; do
        [[ -d $LAB/machines/$name ]] || make_machine "$name"
        power_on "$name"
    done
    await_machines "$@"
}

# All at once, each in an orderly way.
reboot_machines() {
    local name pid pids=()
    for name; do
        pids+=("$(machine_pid "$name")")
        kill -INT "${pids[-1]}" # Ctrl-Alt-Del
    done
    for pid in "${pids[@]}"; do
        wait_until 180 process_gone "$pid"
    done
    await_machines "$@"
}

# As if its power had failed. boot_machines starts it again.
kill_machine() {
    kill -KILL "$(machine_pid "$1")"
    wait_until 60 process_gone "$(<"$LAB/machines/$1/power.pid")"
    # Or each attempt to reach it would wait for its time limit.
    ip route add unreachable "$(machine_address "$1")"
}

# authorize NAME USER PUBLIC_KEY
authorize() {
    on_machine "$1" runuser -u "$2" -- sh -c 'cd && umask 077 && mkdir -p .ssh && cat >>.ssh/authorized_keys' <<<"$3"
}

# From now on the test and its console can reach the machine only through another one.
hide_behind_jump_host() {
    nft "add table ip lab; add chain ip lab out { type filter hook output priority 0; };
         add rule ip lab out ip daddr $(machine_address "$1") tcp dport 22 reject with tcp reset"
}

# share_files SERVER CLIENT...: the clients' root may mount SERVER's /srv with sshfs.
share_files() {
    local name key=$LAB/files.key
    [[ -e $key ]] || ssh-keygen -q -t ed25519 -N '' -f "$key"
    authorize "$1" root "$(<"$key.pub")"
    for name in "${@:2}"; do
        on_machine "$name" sh -c 'umask 077 && cat >/etc/ssh/files.key' <"$key"
        on_machine "$name" sh -c 'cat >/etc/ssh/ssh_config.d/files.conf' <<EOT
Host $(machine_address "$1")
    IdentityFile /etc/ssh/files.key
    StrictHostKeyChecking accept-new
EOT
    done
}
