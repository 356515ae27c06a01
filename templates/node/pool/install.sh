#!/bin/bash
# Makes a registered machine what a local node's image is already. Lines of the form "name: value" are read by the console.
# shellcheck source=../kit/common.sh
. kit/common.sh
# shellcheck source=../kit/follow.sh
. kit/follow.sh
# shellcheck source=machine.sh
. pool/machine.sh
# shellcheck source=access.sh
. pool/access.sh
# shellcheck source=packages.sh
. pool/packages.sh
# shellcheck source=sources.sh
. pool/sources.sh
# shellcheck source=driver.sh
. pool/driver.sh
# shellcheck source=gpus.sh
. pool/gpus.sh
# shellcheck source=leftovers.sh
. pool/leftovers.sh

claim_machine() {
    local file
    for file in "${SLURM_FILES[@]}"; do
        [[ ! -e $file ]] || is_written_by_drover "$file" || die "Drover did not write $file, and never overwrites it"
    done
    mkdir -p "$LOGS"
    put cluster "$STATE/cluster"
    [[ ! -e is-login ]] || : >"$STATE/is-login"
}

# The packages would take whatever id is free on each machine. Only the user's id has to agree between machines.
add_account() {
    getent passwd "$1" >/dev/null && return
    if getent passwd "$2" >/dev/null; then
        echo "The id $2 is taken, so the package chooses one for $1"
        return
    fi
    if ! getent group "$1" >/dev/null; then
        if getent group "$2" >/dev/null; then groupadd --system "$1"; else groupadd --system --gid "$2" "$1"; fi
    fi
    useradd --system --key SYS_UID_MAX="$2" --uid "$2" --gid "$1" --home-dir /nonexistent --shell /usr/sbin/nologin "$1"
}

# A script that the operator has corrected does not run again where it has succeeded, beside the jobs there.
run_setup_script() {
    local status=0
    [[ -e setup && (-e upgrade || ! -e $STATE/setup) ]] && differs setup "$STATE/setup" || return 0
    install -m 700 setup "$STATE/setup.new"
    follow "$LOGS/setup.log" env --chdir=/ "$STATE/setup.new" || status=$?
    ((status == 0)) || die "The image's set-up script exited with $status"
    mv "$STATE/setup.new" "$STATE/setup"
}

# SchedMD's packages hold only the plugins whose libraries were there when they were built, and leave to the operator
# what Debian's packages set up.
complete_schedmd_slurm() {
    local files plugin
    [[ ${installed[slurm-smd]:-} ]] || return 0
    files=$(dpkg-query --listfiles slurm-smd)
    for plugin in auth_munge accounting_storage_mysql job_submit_lua cli_filter_lua; do
        [[ $files == */$plugin.so* ]] || die "slurm-smd was built without the plugin $plugin. Build it with all of its Build-Depends"
    done
    install -d -o slurm -g slurm /var/log/slurm
    mkdir -p "$PLUGSTACK_FILE.d"
    [[ -e $PLUGSTACK_FILE ]] || put pool/plugstack.conf "$PLUGSTACK_FILE"
}

# Link-local addresses come last. NCCL uses them on InfiniBand ports that have no other.
report_addresses() {
    local scope
    echo "addresses: $(for scope in global link; do
        ip -oneline address show scope "$scope"
    done | awk '{ sub("/.*", "", $4); printf "%s ", $4 }')"
}

install_image() {
    claim_machine
    access_open
    add_account slurm "$(<slurm-uid)"
    [[ $(id -u slurm 2>&1) == "$(<slurm-uid)" ]] || die "Its user slurm cannot have the uid that the controller's has, $(<slurm-uid)"
    add_account munge 64031
    # Masked before they exist, or they would start and take the sockets and ports of Drover's own services.
    systemctl mask --quiet --now "${PACKAGED_UNITS[@]}"
    ! is_gpu_worker || put pool/unattended.conf "$UNATTENDED_FILE"
    packages_install
    complete_schedmd_slurm
    put pool/limits.conf "$LIMITS_FILE"
    run_setup_script
}

if [[ -e rebooted ]]; then
    echo "The machine was rebooted for its NVIDIA driver. What apt did before is in $APT_LOG"
else
    install_image
fi
gpus_start
# What the image has brought counts as the machine's. Once it has the kit, tenants may have been here.
[[ -e $EARLIER_FILES || -e $STATE/kit ]] || record_earlier_files
report_addresses
