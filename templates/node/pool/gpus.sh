# shellcheck shell=bash
# Brings a worker's GPUs up once their software is installed, or says why they do not come. Needs driver.sh.

# After a boot the GPUs may appear well after sshd.
GPU_SECONDS=120

smi_works() {
    smi_answer=$(nvidia_smi -L 2>&1)
}

# The console reboots the machine, and runs the installation again with the file `rebooted`.
ask_for_reboot() {
    [[ ! -e rebooted ]] || die "$1. Retry, which reboots the machine again"
    [[ -e may-reboot ]] || die "$1. Drover does not reboot a machine that has other duties: reboot it, and retry"
    echo "reboot: $1"
    exit 0
}

load_driver() {
    local refusal='' complaint
    [[ ! -e $OLD_MODULE_MARK ]] || ask_for_reboot "The NVIDIA driver of an earlier image is still loaded"
    smi_works && return
    refusal=$(modprobe nvidia 2>&1) && refusal=''
    [[ $refusal != *@(Key was rejected|Required key not available)* ]] ||
        die "Secure Boot refuses the NVIDIA module that was built on it. Enrol DKMS's key with \`mokutil --import\`" \
            "(/var/lib/dkms/mok.pub; on Ubuntu /var/lib/shim-signed/mok/MOK.der) and confirm that at its console" \
            "during a reboot, or turn Secure Boot off"
    [[ -e rebooted ]] || ask_for_reboot "The installed NVIDIA driver is not the one that is loaded"
    [[ ! -e /sys/module/nouveau ]] || die "nouveau still holds its GPUs after a reboot. Blacklist it, and run update-initramfs -u"
    [[ $refusal != *'not found'* ]] ||
        die "The NVIDIA driver has no module for its kernel, $(uname -r). Install that kernel's headers, and see \`dkms status\`"
    [[ $refusal ]] || ! wait_until "$GPU_SECONDS" smi_works || return 0
    complaint=$(dmesg 2>/dev/null | grep -o 'NVRM: .*' | tail -n 4 | cut -c 7- | tr '\n' ' ') || true
    complaint=${complaint:-${refusal:-${smi_answer:-nvidia-smi did not answer}}}
    die "The NVIDIA driver does not work after a reboot: ${complaint//$'\n'/ }"
}

# A daemon that was started before its driver was loaded has failed, and one from before an upgrade is of the old version.
start_own_service() {
    systemctl enable --quiet "$1" && systemctl restart "$1"
}

start_fabric_manager() {
    local unit=nvidia-fabricmanager.service
    has_fabric_manager || die_of_no_fabric_manager
    if ! has_package ours "$FABRIC_MANAGER_PACKAGES"; then
        pgrep -x nv-fabricmanage >/dev/null && return
        systemctl is-enabled --quiet "$unit" ||
            die "It has an NVSwitch, and its own Fabric Manager is turned off. Run \`systemctl enable --now $unit\` there"
        systemctl start "$unit" && return
    else
        if has_package ours nvlsm; then
            # The subnet manager reaches the switches through this module. The file stays, as the package does.
            echo ib_umad >/etc/modules-load.d/nvlsm.conf
            modprobe ib_umad
        fi
        start_own_service "$unit" && return
    fi
    journalctl --unit "$unit" --lines 20 --output cat --no-pager || true
    die "Fabric Manager does not start, and CUDA cannot work without it. See \`journalctl -u $unit\` there"
}

list_gpu_devices() {
    make_gpu_devices
    mapfile -t numbers < <(find /dev -maxdepth 1 -type c -regex '/dev/nvidia[0-9]+' | tr -dc '0-9\n' | sort -n)
    ((${#numbers[@]} >= wanted))
}

report_gpu_devices() {
    local wanted numbers=() patience=0
    wanted=$(<gpus)
    [[ ! -e rebooted ]] || patience=$GPU_SECONDS
    if ! wait_until "$patience" list_gpu_devices; then
        command -v nvidia-smi >/dev/null || die "It has no nvidia-smi, and the image brings none. Use a GPU image, or complete the machine's driver"
        die "It has ${#numbers[@]} of $wanted GPU devices in /dev. Look for the cause with \`dmesg | grep NVRM\`"
    fi
    echo "gpu_numbers: ${numbers[*]:0:wanted}"
}

# Beside running jobs it only looks.
gpus_start() {
    is_gpu_worker || return 0
    if may_have_jobs || ! command -v nvidia-smi >/dev/null; then
        report_gpu_devices
        return
    fi
    read_packages
    load_driver
    report_gpu_devices
    ! has_package ours nvidia-persistenced || start_own_service nvidia-persistenced.service || echo "Going on without the persistence daemon"
    ! has_nvswitch || start_fabric_manager
    ! has_package ours 'datacenter-gpu-manager*' || start_own_service nvidia-dcgm.service || echo "Going on without DCGM's service"
}
