# shellcheck disable=SC2154 # `checkout` is from common.sh; LAB and DEBIAN are from `isolate`
# The lab's machines under qemu, each with a kernel of its own. This replaces power_on, on_machine and machine_is_up of
# lab.bash. What is written below machine_root before a machine's first boot goes onto its disk.

# Each of these costs an emulated processor seconds, at every boot or login.
NEEDLESS_UNITS=(getty.target user@.service user-runtime-dir@.service sshd-keygen.service ldconfig.service e2scrub_reap.service
    systemd-{hwdb-update,journal-catalog-update,sysusers,firstboot,udev-trigger,binfmt,pstore}.service modprobe@.service
    {dev-hugepages,sys-kernel-debug,sys-kernel-tracing,sys-kernel-config,sys-fs-fuse-connections}.mount
    {mariadb,munge,slurmctld,slurmd,slurmdbd}.service nfs-{blkmap,server}.service rpcbind.{service,socket} rpc-statd{,-notify}.service)
NEEDLESS_GENERATORS=(systemd-{ssh,getty,sysv,gpt-auto,hibernate-resume,tpm2,debug,run,rc-local,system-update}-generator)
# Without norandmaps, qemu translates every program and library anew at each exec.
KERNEL_OPTIONS='console=ttyS0 quiet norandmaps mitigations=off cryptomgr.notests nowatchdog init_on_alloc=0 no_timer_check
    transparent_hugepage=never apparmor=0 audit=0 psi=0 hardened_usercopy=off tsc=reliable net.ifnames=0 systemd.service_watchdogs=0'

# For setup_file, after start_lab. Exports ACCELERATOR.
start_qemu_lab() {
    local module number=10 version
    version=$(ls "$DEBIAN/tree/usr/lib/modules")
    ln -s "$DEBIAN/tree/boot/vmlinuz-$version" "$LAB/kernel"
    mkdir -p "$LAB"/initrd/{bin,dev,disk,modules}
    cp "$DEBIAN/tree/usr/bin/busybox" "$LAB/initrd/bin"
    cp "$checkout/tests/vms/support/init" "$LAB/initrd"
    for module in $(chroot "$DEBIAN/tree" modprobe --set-version "$version" --show-depends --all virtio_pci virtio_blk ext4 |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
        xzcat --force "$DEBIAN/tree$module" >"$LAB/initrd/modules/$number.ko"
        number=$((number + 1))
    done
    ssh-keygen -q -t ed25519 -N '' -f "$LAB/operator.key"
    export ACCELERATOR=tcg
    ! kvm_boots_linux || ACCELERATOR=kvm
}

pack_initrd() {
    (cd "$LAB/initrd" && find . | cpio --quiet --create --format=newc) >"$1"
}

# Inside another virtual machine, KVM may open and run the firmware, and still fail on a kernel.
kvm_boots_linux() {
    [[ -w /dev/kvm ]] && pack_initrd "$LAB/probe.initrd" || return
    timeout --kill-after=2 10 qemu-system-x86_64 -accel kvm -cpu host -smp 2 -m 512 -nodefaults -display none -no-reboot \
        -serial "file:$LAB/probe.log" -kernel "$LAB/kernel" -initrd "$LAB/probe.initrd" \
        -append 'console=ttyS0 quiet panic=-1 rdinit=/bin/busybox -- seq -s + 3' </dev/null &>/dev/null || true
    grep -qs '1+2+3' "$LAB/probe.log"
}

# enable_unit NAME UNIT
enable_unit() {
    ln -s "../$2" "$(machine_root "$1")/etc/systemd/system/multi-user.target.wants/"
}

# make_vm NAME CPUS MEMORY_MIB: not yet booted.
make_vm() {
    local folder=$LAB/machines/$1 root=$LAB/machines/$1/root name
    make_machine "$1"
    echo "-smp $2 -m $3" >"$folder/size"
    cp -r "$checkout/tests/vms/support/machine/." "$root"
    install -D -m 600 "$LAB/operator.key.pub" "$root/root/.ssh/authorized_keys"
    printf '%s\n' "address add $(machine_address "$1")/24 dev eth0" 'link set eth0 up' >"$root/etc/lab-network"
    enable_unit "$1" lab-network.service
    # Slurm is there already, as on a machine that has served a cluster before.
    printf '%s\n' munge slurm{ctld,d,dbd,-client} | install -D -m 644 /dev/stdin "$root/var/lib/drover/installed-packages"
    # The tree's dpkg does not sync what it writes, which no real server would risk.
    : >"$root/etc/dpkg/dpkg.cfg.d/99mmdebstrap"
    mkdir -p "$root/etc/systemd/system-generators"
    for name in "${NEEDLESS_UNITS[@]/#/system/}" "${NEEDLESS_GENERATORS[@]/#/system-generators/}"; do
        ln -sfn /dev/null "$root/etc/systemd/$name"
    done
}

# power_on NAME: once. It does not wait for the boot.
power_on() {
    local folder=$LAB/machines/$1 number size processor=(-accel kvm -cpu host)
    # With a thread for each processor, qemu's emulation makes the kernel panic in some boots.
    [[ $ACCELERATOR == kvm ]] || processor=(-accel 'tcg,thread=single' -cpu Nehalem)
    number=$(machine_address "$1" | cut -d . -f 4)
    read -ra size <"$folder/size"
    tar --create --numeric-owner --file "$LAB/initrd/changes.tar" --directory "$folder/changes" .
    pack_initrd "$folder/initrd"
    qemu-img create -q -f qcow2 -F raw -b "$DEBIAN/disk" "$folder/disk"
    truncate --size 1G "$folder/swap"
    ip tuntap add "port$number" mode tap
    ip link set "port$number" master lan up
    # The host's cache outlives a machine's power cut, so it need not reach the host's disk.
    qemu-system-x86_64 "${processor[@]}" "${size[@]}" -nodefaults -display none -daemonize \
        -kernel "$LAB/kernel" -initrd "$folder/initrd" -append "${KERNEL_OPTIONS//$'\n'/}" \
        -drive "file=$folder/disk,if=virtio,cache=unsafe" -drive "file=$folder/swap,format=raw,if=virtio,cache=unsafe" \
        -netdev "tap,id=lan,ifname=port$number,script=no,downscript=no" \
        -device "virtio-net-pci,netdev=lan,mac=02:00:00:00:00:$number,romfile=" \
        -serial "file:$folder/console.log" -monitor "unix:/run/$1.monitor,server,nowait" </dev/null 3>&- 4>&-
}

# ssh_as USER KEY NAME COMMAND: over a shared connection, since a login takes an emulated processor seconds.
ssh_as() {
    ssh_options
    timeout 300 ssh -i "$2" -o ControlMaster=auto -o ControlPersist=yes -o "ControlPath=/run/$1@$3.ssh" \
        -o ServerAliveInterval=5 -o ServerAliveCountMax=24 "${ssh_options[@]:0:2}" "${ssh_options[@]:4}" \
        "$1@$(machine_address "$3")" "$4" 3>&- 4>&-
}

# on_machine NAME COMMAND...: as root.
on_machine() {
    local command=("${@:2}")
    ssh_as root "$LAB/operator.key" "$1" "${command[*]@Q}"
}

machine_is_up() {
    on_machine "$1" test ! -e /run/nologin 2>/dev/null
}

# tell_qemu NAME COMMAND: to its monitor, which has carried the command out when it prompts again.
tell_qemu() {
    socat -t 30 - "UNIX-CONNECT:/run/$1.monitor" <<<"$2" >/dev/null
}

# cut_power NAME: it loses what it has not written to disk, and boots. This does not wait for it.
cut_power() {
    local socket
    tell_qemu "$1" system_reset
    for socket in /run/*"@$1.ssh"; do
        ssh -F /dev/null -S "$socket" -O exit "$1" 2>/dev/null || true
    done
}
