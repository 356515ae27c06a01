# shellcheck shell=bash
# The subjects of facts.sh that are about GPUs: the cards, their driver, and what NVIDIA's programs say of them.
# Debian gives the module a name for each series, and renames it as it is loaded.
DRIVER_MODULES=(nvidia nvidia-current{,-open} nvidia-tesla{,-470,-535})
DRIVER_PACKAGES=(libcuda1 libnvidia-ml1 'libnvidia-tesla*-ml1' 'libnvidia-compute*' 'nvidia-fabricmanager*')

report_cards() {
    local device gpus=0 switches=0 port
    for device in /sys/bus/pci/devices/*; do
        case $(<"$device/vendor"):$(<"$device/class") in
        0x10de:0x03*) gpus=$((gpus + 1)) ;;
        0x10de:0x0680*) switches=$((switches + 1)) ;;
        # From Blackwell on, the switches are not on the PCI bus. A ConnectX that is marked as their manager stands for them.
        0x15b3:*) ! bounded 5 grep -qa SMDL=SW_MNG "$device/vpd" || switches=$((switches + 1)) ;;
        esac
    done
    say pci_gpus "$gpus"
    say pci_switches "$switches"
    for device in /sys/class/infiniband/*; do
        say rdma "${device##*/}"
        for port in "$device"/ports/*; do say rdma_port "$(cut -d ' ' -f 2 "$port/state")"; done
    done
}

# Of the running kernel.
driver_file() {
    modinfo --filename "${DRIVER_MODULES[@]}" | grep -m 1 '^/'
}

# One that Drover installed is started by the next cluster. The kernel keeps 15 characters of a program's name.
report_fabric_manager() {
    if cat /proc/[0-9]*/comm | grep -qx nv-fabricmanage; then
        say fabric_manager running
    elif ! command -v nv-fabricmanager >/dev/null; then
        return
    elif grep -q '^nvidia-fabricmanager' "$STATE/installed-packages" || bounded 5 systemctl is-enabled --quiet nvidia-fabricmanager; then
        say fabric_manager stopped
    else
        say fabric_manager disabled
    fi
}

hex_of() {
    od -An -v -tx1 "$@" | tr -d '\n'
}

# DKMS signs what it builds with a key of the machine's own, which the kernel trusts only once a person has enrolled it.
report_signatures() {
    local file key enrolled
    grep -qE '\[(integrity|confidentiality)\]' /sys/kernel/security/lockdown ||
        grep -qx Y /sys/module/module/parameters/sig_enforce || return 0
    say signed_modules_only yes
    enrolled=$(hex_of /sys/firmware/efi/mok-variables/MokListRT /sys/firmware/efi/efivars/{MokListRT,db}-*)
    for file in /var/lib/dkms/mok.pub /var/lib/shim-signed/mok/MOK.der \
        $(sed -n 's/^mok_certificate=//p' /etc/dkms/framework.conf{,.d/*.conf} | tr -d \"\'); do
        key=$(hex_of "$file")
        [[ -z $key || $enrolled != *"$key"* ]] || say dkms_key enrolled
    done
}

# Only the answer leaves the machine: apt's settings may hold a proxy's password.
report_upgrades() {
    local period='' spared wish status package
    [[ -x /usr/bin/unattended-upgrade ]] && bounded 5 systemctl is-enabled --quiet apt-daily-upgrade.timer || return 0
    eval "$(apt-config shell period APT::Periodic::Unattended-Upgrade)"
    [[ ${period:-0} != 0 ]] || return 0
    spared=$(apt-config dump --no-empty --format '%v%n' Unattended-Upgrade::Package-Blacklist | paste -sd '|')
    while read -r wish status package; do
        [[ $wish != hold && $status == installed ]] || continue
        grep -qP "^(?:${spared:-$})" <<<"$package" || say upgraded_unattended "$package"
    done < <(dpkg-query -W -f '${db:Status-Want} ${db:Status-Status} ${Package}\n' "${DRIVER_PACKAGES[@]}")
}

report_driver() {
    local module built=(/var/lib/dkms/nvidia*/)
    for module in nvidia nvidia_uvm nvidia_peermem nv_peer_mem nouveau; do
        [[ ! -d /sys/module/$module ]] || say module "$module"
    done
    ! grep -q 'Open Kernel Module' /proc/driver/nvidia/version || say driver_is_open yes
    [[ -z $(driver_file) ]] || say driver_on_disk yes
    ((${#built[@]} == 0)) || say driver_by_dkms yes
    [[ ! -e /usr/bin/nvidia-installer ]] || dpkg-query -S /usr/bin/nvidia-installer >/dev/null || say driver_by_installer yes
    ! bounded 5 systemctl is-enabled --quiet nvidia-mig-manager || say mig_manager yes
    report_fabric_manager
    report_signatures
    report_upgrades
}

# ask NAME COMMAND...
ask() {
    OUTPUT_LIMIT=400000 bounded "$(<patience)" bash preflight/harmless.sh "${@:2}" >"$1.answer"
    say "$1_status" $? >"$1.status"
}

# The processes are users' jobs. Without the file `whole`, only the few parts that are judged travel.
trim_details() {
    awk -v whole="$([[ ! -e whole ]] || echo 1)" '
        /^    [^ ]/ { wanted = whole ? $1 != "Processes" && $1 != "Accounted" : /^ *(Persistence|MIG) Mode|^ *Fabric/ }
        /^[^ ]/ || wanted'
}

# The newest lines, but no kind may crowd out another.
report_xids() {
    dmesg | grep -aE 'NVRM: Xid|SXid' | tac |
        awk 'match($0, /Xid [(][^)]*[)]: [0-9]+/) && ++seen[substr($0, RSTART, RLENGTH)] <= 2' | head -n 100 | tac | quote xid
}

# What kit/slices.awk reads beside the list, for a saved report.
report_slice_inputs() {
    quote smi_modes <smi_modes.answer
    sed '/Processes:/,$d' smi_table.answer | quote smi_table
    bounded 1 grep -H '^Device Minor' /proc/driver/nvidia/gpus/*/information /dev/null | quote minors
    ! grep -q 'MIG ' smi_list.answer || grep -E '^gpu([0-9]|1[0-5])/' /proc/driver/nvidia-caps/mig-minors | quote mig_caps
}

# All questions are asked at once: without persistence mode each takes half a minute on eight GPUs.
report_gpus() {
    local line name
    report_xids
    command -v nvidia-smi >/dev/null || return 0
    # Opening a device file would have the kernel load the driver.
    [[ -d /sys/module/nvidia || -z $(driver_file) ]] || return 0
    say patience "$(<patience)"
    ask smi nvidia-smi --query-gpu=name,memory.total,driver_version --format=csv,noheader,nounits &
    ask smi_query nvidia-smi "--query-gpu=$(<smi-fields)" --format=csv,noheader,nounits &
    ask smi_list nvidia-smi -L &
    ask smi_details nvidia-smi -q &
    ask smi_remap nvidia-smi --query-remapped-rows=gpu_bus_id,remapped_rows.pending,remapped_rows.failure --format=csv,noheader &
    ask smi_fabric nvidia-smi --query-gpu=pci.bus_id,persistence_mode,fabric.state,fabric.status --format=csv,noheader &
    [[ ! -e whole ]] || ask smi_modes nvidia-smi --query-gpu=index,pci.bus_id,mig.mode.current,uuid --format=csv,noheader &
    [[ ! -e whole ]] || ask smi_table nvidia-smi &
    if ! command -v python3 >/dev/null; then
        say cuda_untried python3
    elif [[ -d /sys/module/nvidia && ! -d /sys/module/nvidia_uvm ]]; then
        say cuda_untried nvidia_uvm
    else
        ask cuda python3 -IB kit/cuda-check.py --no-contexts --seconds "$(<patience)" &
    fi
    wait
    cat ./*.status
    while read -r line; do say smi "$line"; done < <(head -n 100 smi.answer)
    say cuda "$(head -n 1 cuda.answer)"
    for name in smi_query smi_list smi_remap smi_fabric; do quote "$name" <"$name.answer"; done
    trim_details <smi_details.answer | quote smi_details
    [[ ! -e whole ]] || report_slice_inputs
}
