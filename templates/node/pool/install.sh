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

# The packages would take whatever id is free on each machine. 64030 is Debian's own choice for slurm.
add_account() {
    getent passwd "$1" >/dev/null && return
    if getent passwd "$2" >/dev/null || [[ $(getent group "$2" || echo "$1:") != "$1":* ]]; then
        echo "The id $2 is taken, so the package chooses one for $1"
        return
    fi
    getent group "$1" >/dev/null || groupadd --system --gid "$2" "$1"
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

report_gpu_devices() {
    local wanted numbers=()
    wanted=$(<gpus)
    ((wanted)) || return 0
    make_gpu_devices
    mapfile -t numbers < <(find /dev -maxdepth 1 -type c -regex '/dev/nvidia[0-9]+' | tr -dc '0-9\n' | sort -n)
    ((${#numbers[@]} >= wanted)) ||
        die "It has ${#numbers[@]} of $wanted GPU devices in /dev. If the driver is new, reboot the machine"
    echo "gpu_numbers: ${numbers[*]:0:wanted}"
}

claim_machine
access_open
add_account slurm 64030
add_account munge 64031
# Masked before they exist, or they would start and take the sockets and ports of Drover's own services.
systemctl mask --quiet --now "${PACKAGED_UNITS[@]}"
packages_install
put pool/limits.conf "$LIMITS_FILE"
run_setup_script
# What the image has brought counts as the machine's. Once it has the kit, tenants may have been here.
[[ -e $EARLIER_FILES || -e $STATE/kit ]] || record_earlier_files
report_gpu_devices
echo "addresses: $(ip -oneline address show scope global | awk '{ sub("/.*", "", $4); printf "%s ", $4 }')"
