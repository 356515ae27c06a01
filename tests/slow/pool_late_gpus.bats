#!/usr/bin/env bats
# A registered worker whose stand-in GPUs come late after a boot, or not in time. The tests build on each other.
# shellcheck disable=SC2154 # variables of the support files
load ../machines/support/all

setup_file() {
    start_lab
    make_machine head
    make_machine gpu
    echo 'c /dev/nvidia0 0666 - - - 1:3' >"$(machine_root gpu)/etc/tmpfiles.d/gpus.conf"
    cp "$checkout/tests/machines/support/nvidia-smi" "$(machine_root gpu)/usr/bin/"
    build_libcuda "$(machine_root gpu)/usr/lib"
    boot_machines head gpu
    start_console
    add_site "{\"package_mirror\": \"http://$LAB_ADDRESS/site\"}"
    api POST /api/v1/plans '{"name": "one-gpu", "site": "lab", "title": "One GPU", "cpus": 2, "memory_mib": 1024,
        "gpus": 1, "gpu_model": "Test GPU", "gpu_type": "test", "gpu_memory_mib": 1024}'
    api POST /api/v1/images "$(lab_image | jq -c '{name: "lab", family: "slurm", os, release, slurm_version, packages,
        gpu: true, providers: ["pool"]}')"
    register_machine head service
    register_machine gpu one-gpu
    wait_for_machine head free
    wait_for_machine gpu free
    add_volume srv '{"source": "/srv"}'
    create_cluster late "$(lab_cluster '{"plan": "one-gpu", "image": "lab", "workers": 1, "auto_repair": "ask"}')"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

worker_shows() {
    api POST /clusters/late/refresh
    api GET /clusters/late/nodes/worker-1
    json --exit-status "$1" >/dev/null
}

@test "Reboot Node waits for Fabric Manager, and so does a job" {
    local operation job
    on_machine gpu sh -c 'echo init=802 >/etc/stand-in-cuda'
    api POST /clusters/late/nodes/worker-1/reboot '{}'
    operation=$(json .operation)
    wait_until 180 worker_shows '.health == "Rebooting" and (.problem // "" | test("Fabric Manager"))'
    job=$(on_login late 'sbatch --parsable --gpus=1 --output=/dev/null --wrap true')
    api GET "/operations/$operation"
    assert_json '.state | IN("running", "waiting")' true
    on_machine gpu rm /etc/stand-in-cuda
    wait_for_operation "$operation"
    wait_until 90 on_login late "scontrol show job $job | grep -q JobState=COMPLETED"
}

@test "GPUs that miss their time are drained with the cause, and return when they come" {
    on_machine gpu sh -c 'echo init=802 >/etc/stand-in-cuda
        sed -i "s/^GPU_SECONDS=.*/GPU_SECONDS=3/" /var/lib/drover/kit/services/slurmd.sh'
    reboot_machines gpu
    wait_until 180 worker_shows '.health == "GPU Error" and (.reason // "" | test("^Drover: GPU fault: .*error 802"))'
    api POST /clusters/late/nodes/worker-1/resume
    assert_code 409
    on_machine gpu rm /etc/stand-in-cuda
    wait_until 120 worker_shows '.health == "Healthy"'
    assert_equal "$(on_login late 'srun --gpus=1 hostname')" gpu
}

@test "on a worker that was resumed as it is, the wait for its GPUs takes none of their memory" {
    api PUT /clusters/late/auto-drain '{"enabled": false}'
    assert_code 200
    on_machine gpu sh -c 'echo init=802 >/etc/stand-in-cuda'
    reboot_machines gpu
    wait_until 180 worker_shows '.health == "GPU Error"'
    wait_until 60 on_machine gpu pgrep -x 'slurmd(-wlm)?'
    on_login late 'scontrol update NodeName=worker-1 State=RESUME'
    # From here on, a check that made a context would fail.
    on_machine gpu sh -c 'echo context=46 >/etc/stand-in-cuda'
    wait_until 120 worker_shows '.health == "Healthy"'
}
