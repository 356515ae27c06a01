# shellcheck shell=bash disable=SC2154 # the tables of packages.sh
# Which of an image's NVIDIA packages a machine gets. The kernel's module, the libraries and Fabric Manager work only at
# one and the same version, so a driver is installed whole or not at all, and one that the machine brought stays as it is.

# The names are Debian's, Ubuntu's and NVIDIA's.
MODULE_PACKAGES='nvidia-*kernel*-dkms|nvidia-dkms*|nvidia-driver|nvidia-driver-@([0-9]|open)*|nvidia-open|nvidia-open-[0-9]*'
MODULE_PACKAGES+='|nvidia-headless*|cuda-drivers|cuda-drivers-[0-9]*|linux-modules-nvidia-*'
LIBRARY_PACKAGES='libcuda1|libnvidia-ml1|libnvidia-compute*|nvidia-smi|nvidia-utils-*|nvidia-driver-cuda'
FABRIC_MANAGER_PACKAGES='nvidia-fabricmanager|nvidia-fabricmanager-[0-9]*'
PIN_PACKAGES='nvidia-driver-pinning-*'
# It goes with the boot.
OLD_MODULE_MARK=/run/drover-old-module

is_gpu_worker() {
    (($(<gpus)))
}

# Reconfigure Cluster installs beside running jobs. Update Image has stopped slurmd first.
may_have_jobs() {
    [[ -e $STATE/enabled/slurmd ]]
}

# A B200's switches are not on the PCI bus. They are managed through ConnectX adapters that say so in their product data.
has_nvswitch_bridge() {
    local device
    for device in /sys/bus/pci/devices/*; do
        [[ $(<"$device/vendor") != 0x15b3 ]] || ! timeout 5 grep -qsaF SMDL=SW_MNG "$device/vpd" || return 0
    done
    return 1
}

has_nvswitch() {
    local device
    is_gpu_worker || return
    for device in /sys/bus/pci/devices/*; do
        [[ $(<"$device/vendor") != 0x10de || $(<"$device/class") != 0x0680* ]] || return 0
    done
    has_nvswitch_bridge
}

has_fabric_manager() {
    command -v nv-fabricmanager >/dev/null
}

has_run_driver() {
    [[ -e /usr/bin/nvidia-installer ]]
}

has_unpackaged_driver() {
    [[ $has_own_driver ]] && { has_run_driver || ! has_package theirs "$MODULE_PACKAGES"; }
}

# has_package ours|theirs PATTERN
has_package() {
    local name owner
    for name in "${!present[@]}"; do
        [[ ${ours[$name]:-} ]] && owner=ours || owner=theirs
        [[ $owner != "$1" || $name != @($2) ]] || return 0
    done
    return 1
}

# missing_like PATTERN: prints them, and is false if there are none.
missing_like() {
    local name status=1
    for name in "${missing[@]}"; do
        [[ $name != @($1) ]] || { echo "$name" && status=0; }
    done
    return "$status"
}

strike_from_missing() {
    mapfile -t missing < <(missing_like "!($1)")
}

# Sets `has_own_driver` if the machine has a driver that is not from Drover.
driver_find_owner() {
    has_own_driver=''
    if has_run_driver || has_package theirs "$MODULE_PACKAGES" ||
        { command -v nvidia-smi >/dev/null && ! has_package ours "$MODULE_PACKAGES|$LIBRARY_PACKAGES"; }; then
        has_own_driver=yes
    fi
}

# An operator's Fabric Manager is not replaced, and neither is one that comes as a .deb file.
needs_fabric_manager() {
    ! may_have_jobs && has_nvswitch && ! has_supplied_fabric_manager || return
    ! has_fabric_manager || { [[ -e upgrade ]] && has_package ours "$FABRIC_MANAGER_PACKAGES"; }
}

may_install_driver() {
    [[ -e is-worker && ! $has_own_driver ]] && ! may_have_jobs
}

# image_lists PATTERN
image_lists() {
    local name
    while read -r name _; do
        [[ $name != @($1) ]] || return 0
    done <packages
    return 1
}

image_has_driver() {
    image_lists "$MODULE_PACKAGES"
}

has_supplied_fabric_manager() {
    [[ " ${!supplied[*]}" == *' nvidia-fabricmanager'* ]]
}

# Whether this machine may get that package of the image.
driver_admits() {
    case $1 in
    nvidia-fabricmanager | nvidia-fabricmanager-[0-9]* | libnvidia-nscq*) needs_fabric_manager ;;
    nvlsm) needs_fabric_manager && has_nvswitch_bridge ;;
    nvidia-driver* | nvidia-persistenced) may_install_driver ;;
    # It may be lacking for good, and Reconfigure Cluster should not need NVIDIA's source for that.
    datacenter-gpu-manager*) [[ -e is-worker ]] && ! may_have_jobs ;;
    linux-headers-*) if image_has_driver; then may_install_driver; else [[ -e is-worker ]]; fi ;;
    # It depends on Debian's libcuda1, whose set-up fails beside NVIDIA's installer and leaves dpkg broken.
    nvidia-cuda-toolkit) ! has_unpackaged_driver ;;
    *) [[ $1 != @($MODULE_PACKAGES|$LIBRARY_PACKAGES) ]] || may_install_driver ;;
    esac
}

die_of_no_fabric_manager() {
    die "It has an NVSwitch, so CUDA needs NVIDIA's Fabric Manager, which the image does not bring." \
        "Use an image with NVIDIA's package source, or install Fabric Manager on the machine"
}

# Before anything is installed. A set-up script may yet bring what is lacking.
driver_check_image() {
    [[ ! $has_own_driver || ! -e is-gpu-image ]] || echo "The machine has an NVIDIA driver of its own, which stays"
    [[ ! -e setup ]] && ! has_fabric_manager && needs_fabric_manager || return 0
    missing_like "$FABRIC_MANAGER_PACKAGES" >/dev/null || die_of_no_fabric_manager
}

# 1:580.95.05-0ubuntu1 is 580.95.05.
upstream_version() {
    local version=${1#*:}
    echo "${version%%[!0-9.]*}"
}

# list_driver_after MORE_PACKAGES: prints "VERSION PACKAGE" for each version of the driver that there would be after the
# simulated change.
list_driver_after() {
    local name
    for name in "${!present[@]}" "${!coming[@]}"; do
        [[ $name == @($MODULE_PACKAGES|$LIBRARY_PACKAGES|$1) && $name != linux-* && " ${leaving[*]} " != *" $name "* ]] || continue
        echo "$(upstream_version "${coming[$name]:-${present[$name]}}") $name"
    done | sort -u -k 1,1
}

# Judges a simulated change. A machine's own driver may only gain a library, from the packages that it came in.
driver_check_change() {
    local name changed='' parts
    for name in "${!coming[@]}" "${leaving[@]}"; do
        [[ $name == @($MODULE_PACKAGES|$LIBRARY_PACKAGES|$FABRIC_MANAGER_PACKAGES) ]] || continue
        changed=$name
        ! may_have_jobs || die "The image would change $name, a part of the NVIDIA driver that jobs may be using. Use Update Image"
        [[ $has_own_driver && $name != @($FABRIC_MANAGER_PACKAGES) ]] || continue
        if [[ ${present[$name]:-} || $name == @($MODULE_PACKAGES) ]] || has_unpackaged_driver; then
            die "The image would change $name, and so the machine's own NVIDIA driver. Remove that driver, or from the image what needs $name"
        fi
    done
    [[ $changed ]] || return 0
    parts=$(list_driver_after "$FABRIC_MANAGER_PACKAGES" | awk '{ printf "%s%s %s", (NR > 1 ? ", " : ""), $2, $1 }')
    [[ $parts != *,* ]] || die "The image would mix NVIDIA drivers of several versions ($parts). Use an image that is made for the machine's package sources"
}

# rehearse_without PACKAGE...: tries the image on a copy of dpkg's record that lacks them, so that one which cannot be
# installed costs no working driver. Fabric Manager's version is known only once the driver is pinned.
rehearse_without() (
    if has_nvswitch && has_package ours "$FABRIC_MANAGER_PACKAGES" && [[ ! -e setup ]]; then
        image_lists "$FABRIC_MANAGER_PACKAGES" || has_supplied_fabric_manager || die_of_no_fabric_manager
    fi
    simulate purge "$@"
    awk -v RS= -v ORS='\n\n' -v gone=" ${leaving[*]} " '!index(gone, " " $2 " ")' /var/lib/dpkg/status >rehearsed-status
    apt_options+=(-o "Dir::State::status=$PWD/rehearsed-status" -o Dir::Cache::pkgcache=)
    strike_from_missing 'nvidia-fabricmanager|libnvidia-nscq'
    match_kernel
    skip_absent_dcgm >/dev/null
    simulate install "${missing[@]}"
    check_leaving
    check_slurm_release
)

# Debian's packages and NVIDIA's do not upgrade to each other, and neither goes back a version. So a driver that Drover
# installed for another image goes first, and with it the NCCL that was built for its CUDA.
remove_earlier_driver() {
    local name is_another='' earlier=()
    has_package ours "$MODULE_PACKAGES|$LIBRARY_PACKAGES" || return 0
    for name in $(missing_like "$MODULE_PACKAGES|$PIN_PACKAGES"); do
        [[ ! ${installed[$name]:-} ]] || continue
        [[ $(versions_on_offer "$name") ]] || die_of_unknown "$name"
        is_another=yes
    done
    [[ $is_another ]] || return 0
    for name in "${!present[@]}"; do
        [[ ! ${ours[$name]:-} || $name != @(*nvidia*|libnccl*|$MODULE_PACKAGES|$LIBRARY_PACKAGES) ]] || earlier+=("$name")
    done
    rehearse_without "${earlier[@]}" || exit
    echo "Removing the NVIDIA driver of an earlier image"
    [[ ! -e /sys/module/nvidia ]] || : >"$OLD_MODULE_MARK"
    change_packages purge "${earlier[@]}"
    find_missing
}

# NVIDIA's source holds many drivers, and a package of it tells apt which one to take. That counts from apt's next run.
pin_driver() {
    local pins
    mapfile -t pins < <(missing_like "$PIN_PACKAGES")
    ((${#pins[@]})) || return 0
    change_packages install "${pins[@]}"
    strike_from_missing "$PIN_PACKAGES"
}

# The image names the newest headers of the usual kernel. DKMS needs those of the kernel that runs, which may be older or
# of another flavour. Where the archive has dropped them, the newest kernel takes over at the reboot.
match_kernel() {
    local headers kernel flavour
    image_has_driver && headers=$(missing_like 'linux-headers-@(amd64|arm64|generic)') || return 0
    strike_from_missing "$headers"
    kernel=$(uname -r)
    if [[ $kernel =~ -([a-z][a-z0-9-]*)$ ]] && flavour=${BASH_REMATCH[1]} && [[ $(versions_on_offer "linux-headers-$flavour") ]]; then
        missing+=("linux-headers-$flavour" "linux-image-$flavour")
    elif [[ ! -e /lib/modules/$kernel/build && ! $(versions_on_offer "linux-headers-$kernel") ]]; then
        missing+=("$headers" "${headers/headers/image}")
    fi
    [[ -e /lib/modules/$kernel/build || ! $(versions_on_offer "linux-headers-$kernel") ]] || missing+=("linux-headers-$kernel")
}

# NVIDIA does not publish DCGM for every release that it has a driver for, and jobs run without it.
skip_absent_dcgm() {
    local name
    for name in $(missing_like 'datacenter-gpu-manager*'); do
        [[ ! ${installed[$name]:-} && ! $(versions_on_offer "$name") ]] || continue
        echo "No package source has $name. Going on without it"
        strike_from_missing "$name"
    done
}

# add_at_version PACKAGE VERSION: the names of older branches end in the branch.
add_at_version() {
    local name offered
    for name in "$1" "$1-${2%%.*}"; do
        for offered in $(versions_on_offer "$name"); do
            [[ $(upstream_version "$offered") != "$2" ]] || { missing+=("$name=$offered") && return; }
        done
    done
    return 1
}

match_fabric_manager() {
    local version wanted
    wanted=$(missing_like 'nvidia-fabricmanager|libnvidia-nscq') || return 0
    strike_from_missing 'nvidia-fabricmanager|libnvidia-nscq'
    if [[ $has_own_driver ]]; then
        version=$(nvidia_smi --query-gpu=driver_version --format=csv,noheader) ||
            die "The version of its NVIDIA driver cannot be read, since nvidia-smi fails: ${version%%$'\n'*}"
    else
        simulate install "${missing[@]}"
        version=$(list_driver_after '')
    fi
    version=${version%%[!0-9.]*}
    [[ $wanted != *nscq* ]] || add_at_version libnvidia-nscq "$version" ||
        echo "No package source has libnvidia-nscq $version. Jobs do not need it, but DCGM will not see the NVSwitches"
    [[ $wanted != *fabricmanager* ]] || add_at_version nvidia-fabricmanager "$version" ||
        die "It has an NVSwitch, so CUDA needs the Fabric Manager of exactly its driver's version, ${version:-none}. No package source has that"
}

# Once the sources are read: makes way for the driver, and fits `missing` to this machine.
driver_prepare() {
    remove_earlier_driver
    pin_driver
    match_kernel
    skip_absent_dcgm
    match_fabric_manager
}
