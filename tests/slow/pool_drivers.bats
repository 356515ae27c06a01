#!/usr/bin/env bats
# GPU workers whose stand-in driver stops working when the image is installed, and works again after a reboot.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../machines/support/all
load ../support/changes

fit_gpu() {
    local root
    root=$(machine_root "$1")
    echo 'c /dev/nvidia0 0666 - - - 1:3' >"$root/etc/tmpfiles.d/gpus.conf"
    sed '1a [[ ! -e /run/old-module ]] || exit 18' "$checkout/tests/machines/support/nvidia-smi" | install /dev/stdin "$root/usr/bin/nvidia-smi"
    build_libcuda "$root/usr/lib"
}

add_image() {
    api POST /api/v1/images "$(lab_image | jq -c --arg name "$1" --rawfile key "$LAB/sources/key.asc" '{$name, family: "slurm",
        os, release, slurm_version, gpu: true, providers: ["pool"], packages: (.packages + ["nvidia-container-toolkit"]),
        sources: [{name: "containers", url: "file:///opt/nvidia-containers/", suite: "/", $key}],
        setup_script: "#!/bin/sh\n# \($name)\ntouch /run/old-module\n"}')"
    assert_code 201
}

setup_file() {
    local name
    start_lab
    "$checkout/tests/support/stand-in-sources" "$LAB/sources"
    for name in head gpu1 gpu2; do
        make_machine "$name"
        cp -r "$LAB/sources/nvidia-containers" "$(machine_root "$name")/opt"
        mkdir "$(machine_root "$name")/srv/files"
    done
    fit_gpu gpu1
    fit_gpu gpu2
    boot_machines head gpu1 gpu2
    start_console
    add_site
    api POST /api/v1/plans '{"name": "lab-gpu", "site": "lab", "title": "GPU server", "cpus": 2, "memory_mib": 1024,
        "gpus": 1, "gpu_model": "Test GPU", "gpu_type": "test", "gpu_memory_mib": 1024}'
    assert_code 201
    add_image first
    add_image second
    register_machine head service
    register_machine gpu1 lab-gpu
    register_machine gpu2 lab-gpu
    for name in head gpu1 gpu2; do
        wait_for_machine "$name" free
    done
    add_volume srv '{"source": "/srv/files"}'
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# Each differs with every boot.
boots() {
    echo "$(machine_pid head) $(machine_pid gpu1) $(machine_pid gpu2)"
}

# assert_workers_rebooted BOOTS
assert_workers_rebooted() {
    local before after
    read -ra before <<<"$1"
    read -ra after <<<"$(boots)"
    assert_equal "${after[0]}" "${before[0]}"
    refute test "${after[1]}" = "${before[1]}" -o "${after[2]}" = "${before[2]}"
    assert_equal "$(on_login demo 'srun --nodes=2 --gres=gpu:1 hostname' | sort | xargs)" 'gpu1 gpu2'
}

@test "a creation installs from the image's source, and reboots the workers" {
    local before
    before=$(boots)
    create_cluster demo "$(lab_cluster '{"plan": "lab-gpu", "image": "first"}')"
    assert_workers_rebooted "$before"
    on_machine gpu1 test -x /usr/bin/nvidia-container-cli
    refute on_machine head test -e /usr/bin/nvidia-container-cli
}

@test "Update Image reboots them again, and Terminate leaves no source or key" {
    local before
    before=$(boots)
    change demo update-image '{"image": "second"}'
    assert_workers_rebooted "$before"
    end_cluster demo
    assert_released head gpu1 gpu2
}
