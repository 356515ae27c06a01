#!/usr/bin/env bats
# What the pool's installation does with drivers, NVSwitches, package sources and SchedMD's Slurm. The images are the
# shipped ones, and apt and dpkg really install, but every package is a stand-in.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of the machine's shell
load ../../support/all
load ../../support/bare_machine

DEBIAN_GPU=v2-slurm24.11-cuda-debian13
NVIDIA_GPU=v2-slurm24.11-nvidia-debian13
DEBIAN_SLURM=v3-slurm24.11-debian13
SCHEDMD_SLURM=v3-slurm26.05-debian13

setup_file() { prepare_bare_machines; }
setup() { new_bare_machine; }

# stage NAME [ROLE]: without the packages that have no stand-in.
stage() {
    stage_image "$(shipped_image "$1" | jq '.packages |= map(select(test("slurm|nvidia|cuda|nccl|linux|nvlsm|datacenter") and (test("slurm.*-dev") | not)))')" "${2:-worker}"
}

assert_installs() {
    run run_pool_script install
    assert_equal "$status" 0
}

# The console shows a script's last line as the cause.
assert_refused() {
    run run_pool_script install
    assert_equal "$status" 1
    assert_contains "${lines[-1]}" "$1"
}

# versions PATTERN: of the installed packages.
versions() {
    dpkg-query --admindir "$disk/var/lib/dpkg" --show --showformat '${db:Status-Status} ${Package}=${Version}\n' |
        sed -n 's/^installed //p' | grep -E "^($1)=" | xargs
}

reboot_machine() {
    on_bare 'rm -rf /sys/module/* /run/*'
    touch "$step/rebooted"
}

fit_nvswitch() {
    fit_pci_device 0x10de 0x068000
}

fit_run_driver() {
    install -D /dev/null "$disk/usr/bin/nvidia-installer"
    printf '#!/bin/sh\nexec stand-in-smi %s\n' "$1" | install /dev/stdin "$disk/usr/bin/nvidia-smi"
    install -D /dev/stdin "$disk/usr/lib/stand-in-module" <<<"$1"
}

@test "a bare B200 gets one version of everything, reboots to be rid of nouveau, and keeps no source at release" {
    fit_pci_device 0x15b3 0x020700 SMDL=SW_MNG
    mkdir "$disk/sys/module/nouveau"
    local before
    before=$(on_bare 'cat /etc/apt/sources.list; find /etc/apt/{sources.list.d,keyrings,trusted.gpg.d}')
    stage "$NVIDIA_GPU"
    assert_installs
    assert_contains "${lines[-1]}" 'reboot: '
    assert_equal "$(versions 'libcuda1|nvidia-(kernel.*|fabricmanager)|.*nscq|nvlsm')" \
        'libcuda1=595.20.02-1 libnvidia-nscq=595.20.02-1 nvidia-fabricmanager=595.20.02-1 nvidia-kernel-open-dkms=595.20.02-1 nvlsm=99-1'
    assert_equal "$(versions 'linux-.*')" \
        'linux-headers-6.12.1+deb13-cloud-amd64=6.12.9-1 linux-headers-cloud-amd64=6.12.9-1 linux-image-cloud-amd64=6.12.9-1'
    reboot_machine
    assert_installs
    assert_contains "$output" 'gpu_numbers: 0 1'
    assert_equal "$(sed -n 's/^enable --quiet //p' "$disk/stand-in/systemctl.log" | xargs)" \
        'nvidia-persistenced.service nvidia-fabricmanager.service nvidia-dcgm.service'
    assert_equal "$(<"$disk/etc/modules-load.d/nvlsm.conf")" ib_umad
    assert_contains "$(on_bare 'apt-config dump Unattended-Upgrade::Package-Blacklist')" '".*nvidia"'
    echo 'restart nvidia-fabricmanager.service' >"$disk/stand-in/failing"
    assert_refused 'Fabric Manager does not start'
    run_pool_script release
    assert_equal "$(on_bare 'cat /etc/apt/sources.list; find /etc/apt/{sources.list.d,keyrings,trusted.gpg.d}')" "$before"
    assert_equal "$(on_bare 'grep -rlE "Drover|srv/sources/nvidia" /etc/apt; ls /var/lib/drover' | xargs)" 'installed-packages last-cluster'
}

@test "Debian's driver needs no reboot where it loads, says why where it does not, and gives way to NVIDIA's" {
    : >"$disk/etc/apt/sources.list"
    printf '%s\r\n' 'Types: deb' 'URIs: file:/srv/sources/debian' 'Suites: trixie' 'Components: main' 'Trusted: yes' |
        install -D -m 644 /dev/stdin "$disk/etc/apt/sources.list.d/debian.sources"
    stage "$DEBIAN_GPU"
    touch "$disk/stand-in/secure-boot"
    assert_refused 'Secure Boot refuses the NVIDIA module'
    mv "$disk/stand-in/"{secure-boot,no-module}
    rm "$step/may-reboot"
    assert_refused 'reboot it, and retry'
    touch "$step/rebooted"
    assert_refused 'no module for its kernel, 6.12.1+deb13-cloud-amd64'
    rm "$disk/stand-in/no-module" "$step/rebooted"
    assert_installs
    assert_contains "$output" 'gpu_numbers: 0 1'
    stage "$NVIDIA_GPU"
    touch "$step/upgrade"
    assert_installs
    assert_contains "${lines[-1]}" 'reboot: '
    assert_equal "$(versions '.*dkms|libcuda1|nvidia-(smi|fabricmanager)|nvlsm')" 'libcuda1=595.20.02-1 nvidia-kernel-open-dkms=595.20.02-1'
}

@test "an earlier image's driver stays until the next image resolves, and its CUDA and NCCL do not pass for that one's" {
    fit_nvswitch
    stage "$NVIDIA_GPU"
    sed -i 's/^datacenter-gpu-manager-4/&-unpublished/' "$step/packages"
    assert_installs
    assert_contains "$output" 'No package source has datacenter-gpu-manager-4-unpublished-cuda13. Going on'
    stage "$DEBIAN_GPU"
    assert_refused "CUDA needs NVIDIA's Fabric Manager"
    rm -r "$disk"/sys/bus/pci/devices/*
    echo no-such-package >>"$step/packages"
    assert_refused 'No package source has no-such-package'
    assert_equal "$(versions '.*dkms|nvidia-fabricmanager')" 'nvidia-fabricmanager=595.20.02-1 nvidia-kernel-open-dkms=595.20.02-1'
    stage "$DEBIAN_GPU"
    assert_installs
    assert_equal "$(versions '.*dkms|libnccl2|nvidia-cuda-toolkit')" 'libnccl2=2.22-1 nvidia-cuda-toolkit=12.4-2 nvidia-kernel-dkms=550.1.01-2'
}

@test "an NVSwitch without Fabric Manager is refused before anything is installed" {
    fit_nvswitch
    stage "$DEBIAN_GPU"
    assert_refused "CUDA needs NVIDIA's Fabric Manager"
    refute test -e "$disk/var/lib/drover/installed-packages"
}

@test "a driver from NVIDIA's installer stays, and gets the Fabric Manager of its version or a clear refusal" {
    fit_run_driver 580.1.01
    stage "$DEBIAN_GPU"
    echo needs-libcuda >>"$step/packages"
    assert_refused "would change libcuda1, and so the machine's own NVIDIA driver"
    stage "$DEBIAN_GPU"
    assert_installs
    assert_equal "$(versions '.*(nvidia|cuda|linux-(headers|image)|nccl2).*')" libnccl2=2.22-1
    fit_nvswitch
    stage "$NVIDIA_GPU"
    assert_refused "the Fabric Manager of exactly its driver's version, 580.1.01"
    fit_run_driver 595.10.01
    rm -r "$disk/sys/module/nvidia"
    assert_installs
    assert_equal "$(versions 'libcuda1|nvidia-(driver.*|kernel.*|fabricmanager)|nvlsm')" nvidia-fabricmanager=595.10.01-1
}

@test "an operator's packages of the driver, Fabric Manager and NCCL stay through Update Image" {
    fit_nvswitch
    on_bare 'cd /srv/sources && dpkg -i nvidia/*_595.10.01-1.deb debian/pool/non-free/libnccl2_*'
    stage "$NVIDIA_GPU"
    touch "$step/upgrade"
    assert_installs
    assert_equal "$(versions 'libcuda1|nvidia-(fabricmanager|persistenced|driver-pinning.*)|libnccl2')" \
        'libcuda1=595.10.01-1 libnccl2=2.22-1 nvidia-fabricmanager=595.10.01-1'
    refute grep -E '^(enable|restart).*fabricmanager' "$disk/stand-in/systemctl.log"
    rm "$step/upgrade"
    echo 'is-enabled --quiet nvidia-fabricmanager.service' >"$disk/stand-in/failing"
    assert_refused 'its own Fabric Manager is turned off'
}

@test "two drivers are never mixed, and none is touched beside jobs" {
    echo 'deb [trusted=yes] file:/srv/sources/nvidia/ /' >>"$disk/etc/apt/sources.list"
    stage "$DEBIAN_GPU"
    assert_refused 'would mix NVIDIA drivers of several versions'
    stage "$NVIDIA_GPU"
    assert_installs
    assert_contains "$output" 'The machine has the source nvidia already'
    on_bare 'mkdir /var/lib/drover/enabled && touch /var/lib/drover/enabled/slurmd && dpkg --purge nvidia-persistenced'
    : >"$disk/stand-in/systemctl.log"
    echo 1.0 >"$disk/sys/module/nvidia/version"
    run run_pool_script install
    assert_lacks "$output" 'reboot'
    assert_equal "$(versions nvidia-persistenced)" ''
    refute grep nvidia "$disk/stand-in/systemctl.log"
}

@test "a source works beside a site's mirror, and a wrong key or a dead source is named" {
    echo 'Acquire::AllowInsecureRepositories "true"; APT::Get::AllowUnauthenticated "true";' >"$disk/etc/apt/apt.conf.d/lax"
    echo 'deb file:/nowhere trixie main' >"$disk/etc/apt/sources.list"
    stage "$SCHEDMD_SLURM"
    echo file:/srv/sources/debian >"$step/mirror"
    echo libnccl2 >>"$step/packages"
    assert_installs
    assert_equal "$(versions 'libnccl2|slurm-smd')" 'libnccl2=2.22-1 slurm-smd=26.05.3-1'
    touch "$step/upgrade"
    cp "$SOURCES/other-key.asc" "$step/keys/schedmd.asc"
    assert_refused 'The package source schedmd (file:/srv/sources/schedmd/) is not signed by the key'
    echo 'schedmd http://127.0.0.1:9/slurm stable main' >"$step/sources"
    echo 'Acquire::Retries::Delay "false";' >"$disk/etc/apt/apt.conf.d/hurry"
    assert_refused 'The package source schedmd (http://127.0.0.1:9/slurm) cannot be read: '
}

@test "SchedMD's Slurm takes the place of Debian's and back, with what its packages leave out" {
    stage "$SCHEDMD_SLURM" controller
    : >"$step/sources"
    assert_refused 'No package source has slurm-smd-slurmctld, slurm-smd-client, slurm-smd-slurmdbd. Give the image'
    stage "$DEBIAN_SLURM" controller
    echo 23.11 >"$step/slurm-releases"
    assert_refused 'hold Slurm 24.11.5-4, and this cluster can take only 23.11'
    rm "$step/slurm-releases"
    assert_installs
    on_bare 'dpkg -i /srv/sources/debian/pool/main/their-tool_1.deb'
    stage "$SCHEDMD_SLURM" controller
    touch "$step/upgrade"
    assert_refused 'conflicts with their-tool, which Drover did not install'
    on_bare 'dpkg --purge their-tool'
    assert_installs
    assert_equal "$(versions 'slurm.*')" "$(echo slurm-smd{,-client,-slurmctld,-slurmdbd}=26.05.3-1)"
    assert_equal "$(on_bare 'stat -c %U /var/log/slurm')" slurm
    assert_contains "$(<"$disk/etc/slurm/plugstack.conf")" ' include /etc/slurm/plugstack.conf.d/*.conf'
    run_pool_script release
    refute on_bare 'test -e /etc/slurm/plugstack.conf'
    stage "$DEBIAN_SLURM" login
    assert_installs
    assert_equal "$(versions 'slurm.*')" 'slurm-client=24.11.5-4 slurm-wlm-basic-plugins=24.11.5-4'
    refute grep slurm-smd "$disk/var/lib/drover/installed-packages"
}

@test "SchedMD's Slurm can come as files, and is refused if it was built without Lua" {
    stage "$SCHEDMD_SLURM" login
    : >"$step/sources"
    mkdir -p "$disk/var/lib/drover/debs"
    cp "$SOURCES"/schedmd/*_26.05.3-1.deb "$disk/var/lib/drover/debs"
    ls "$disk/var/lib/drover/debs" >"$step/debs"
    assert_installs
    assert_contains "$(<"$disk/var/lib/drover/installed-packages")" slurm-smd-client
    on_bare 'sed -i /job_submit_lua/d /var/lib/dpkg/info/slurm-smd.list'
    assert_refused 'built without the plugin job_submit_lua'
}
