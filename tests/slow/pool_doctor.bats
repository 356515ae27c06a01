# shellcheck disable=SC2154 # `checkout` is from common.sh
# `drover doctor --machine` against its time limit and a stand-in /sys. It needs no console.
bats_require_minimum_version 1.5.0
load ../machines/support/all
load ../machines/support/doctor

setup_file() {
    start_lab
    boot_machines server files
    own_ssh server server
    know_host server
    authorize server root "$(<"$OWN_SSH/key.pub")"
}

@test "a bare server is ready, and its report says the same" {
    run -0 lone_doctor --machine root@server --save "$BATS_TEST_TMPDIR/report"
    local last
    last=$(grep '^Ready: ' <<<"$output")
    run -0 lone_doctor --report "$BATS_TEST_TMPDIR/report"
    assert_contains "$output" "$last"
}

@test "an nvidia-smi that takes half a minute for each question is no fault" {
    add_meddling_smi server 32
    run -0 lone_doctor --machine root@server
    assert_contains "$output" '1 x Stand-in GPU'
}

@test "an nvidia-smi and a mount that hang are both named within a minute, and nothing stays behind" {
    add_meddling_smi server 1000
    share_files files server
    on_machine server sshfs "root@$(machine_address files):/srv" /mnt >/dev/null 2>&1 3>&- 4>&-
    on_machine files kill -STOP "$(on_machine files pgrep -x sftp-server)"
    local began=$SECONDS
    run -1 lone_doctor --machine root@server
    ((SECONDS - began < 60))
    assert_contains "$output" 'has an nvidia-smi that hangs'
    assert_contains "$output" 'has a mount that does not answer: fuse.sshfs /mnt'
    assert_contains "$output" 'MiB of memory'
    assert_equal "$(on_machine server find /run -maxdepth 1 -name 'drover*')" ''
    wait_until 10 refute on_machine server pgrep -f 'sleep 1000'
}

@test "cards, switches, Secure Boot and unattended upgrades are read from the machine" {
    on_machine files kill -CONT "$(on_machine files pgrep -x sftp-server)"
    on_machine server bash -e <<'EOT'
rm /usr/bin/nvidia-smi
mount -t tmpfs stand-in /sys
mkdir -p /sys/bus/pci/devices/{gpu,switch,manager} /sys/kernel/security /sys/firmware/efi/mok-variables /var/lib/dkms
cd /sys/bus/pci/devices
echo 0x10de | tee gpu/vendor >switch/vendor
echo 0x030200 >gpu/class
echo 0x068000 >switch/class
echo 0x15b3 >manager/vendor
echo 0x020700 >manager/class
printf '\0SMDL=SW_MNG\0' >manager/vpd
echo 'none [integrity] confidentiality' >/sys/kernel/security/lockdown
head -c 800 /dev/urandom >/var/lib/dkms/mok.pub
head -c 999 /dev/urandom >/sys/firmware/efi/mok-variables/MokListRT
install /dev/null /usr/bin/unattended-upgrade
echo 'APT::Periodic::Unattended-Upgrade "1";' >/etc/apt/apt.conf.d/20auto-upgrades
printf '%s\n' '' 'Package: libcuda1' 'Status: install ok installed' 'Version: 1' 'Architecture: all' >>/var/lib/dpkg/status
EOT
    run -1 lone_doctor --machine root@server --save "$BATS_TEST_TMPDIR/report"
    assert_equal "$(grep '^pci_' "$BATS_TEST_TMPDIR/report" | xargs)" 'pci_gpus: 1 pci_switches: 2'
    assert_contains "$output" 'loads only signed modules (Secure Boot)'
    assert_contains "$output" 'Unattended upgrades may replace the driver'

    on_machine server sh -c 'cat /var/lib/dkms/mok.pub >>/sys/firmware/efi/mok-variables/MokListRT && cat >/etc/apt/apt.conf.d/52drover' \
        <"$checkout/templates/node/pool/unattended.conf"
    run -0 lone_doctor --machine root@server
    assert_contains "$output" "DKMS's key is enrolled"
    refute grep Unattended <<<"$output"
}
