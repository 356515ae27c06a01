# shellcheck disable=SC2154,SC2016 # `cluster` is from the support files; the jobs expand their own variables
# MIG slices of simulated GPUs, on each release of Slurm.
load ../support/all
load ../support/changes
load ../support/releases

setup_file() { start_console; }
teardown_file() { remove_console; }
teardown() {
    show_console_log
    delete_clusters
}

node_is() {
    api POST "/clusters/$cluster/refresh"
    api GET "/clusters/$cluster/nodes/$1"
    json --exit-status "$2" >/dev/null
}

await_node() {
    wait_until 120 node_is "$@" || fail "$1 is not $2: $(json -c 'del(.devices)')"
}

reconfigure() {
    api POST "/clusters/$cluster/actions/reconfigure" '{}'
    assert_code 202
    operation=$(json .operation)
    wait_for_operation "$operation" || { show_failure "$operation" && false; }
}

# devices_for SRUN_OPTION...
devices_for() {
    slurm srun --chdir=/ --immediate=60 "$@" printenv CUDA_VISIBLE_DEVICES
}

# listed PATTERN: the UUIDs on those lines of worker-1's nvidia-smi -L.
listed() {
    on_node "$cluster" worker-1 nvidia-smi -L | grep "$1" | grep -oP 'UUID: \K[^)]*' | paste -sd ,
}

# A container whose image is the node's own programs.
bundle_of_node() {
    slurm bash -c 'mkdir -p /shared/bundle/root/usr && cd /shared/bundle && ln -sf usr/{bin,lib,lib64} root/ && cat >config.json' <<<'{
        "ociVersion": "1.0.2", "root": {"path": "root"}, "process": {"env": ["CUDA_VISIBLE_DEVICES=0"]},
        "mounts": [{"type": "none", "source": "/usr", "destination": "/usr", "options": ["rbind", "ro"]}]}'
    echo /shared/bundle
}

daemons() {
    on_node "$cluster" controller pgrep -ox 'slurmctld(-wlm)?'
    on_node "$cluster" worker-2 pgrep -ox 'slurmd(-wlm)?'
}

# As on a cluster that was made before gres.conf had flags.
drop_flags() {
    local node service
    on_node "$cluster" controller sed -i 's/ Flags=.*//' /etc/slurm/gres.conf
    for node in controller:slurmctld worker-2:slurmd; do
        service=${node#*:}
        on_node "$cluster" "${node%:*}" bash -c '. /var/lib/drover/kit/service.sh; supervisor_stop "$0"; supervisor_start "$0"' "$service"
        wait_until 120 on_node "$cluster" controller bash -c '. /var/lib/drover/kit/slurmctld.sh; controller_is_open'
    done
    wait_until 60 slurm srun --chdir=/ --immediate=5 --nodelist=worker-2 --gres=gpu:1 printenv ROCR_VISIBLE_DEVICES
}

slices_are_scheduled() {
    local other before job
    drop_flags
    other=$(long_job --nodelist=worker-2 --gres=gpu:1)
    await_standing "$other" 'RUNNING 0'
    before=$(daemons)

    on_node "$cluster" worker-1 simulate-gpu-slices 2 lasting 3g.40gb 1g.10gb 1g.10gb 1g.10gb+me
    on_node "$cluster" worker-1 simulate-gpu-slices 5 lasting 1g.10gb 1g.10gb
    on_node "$cluster" worker-2 simulate-gpu-slices 7 7g.80gb
    await_node worker-1 '.health == "GPU Error" and (.reason // "" | test("MIG slices"))'
    reconfigure
    assert_equal "$(daemons)" "$before"
    assert_equal "$(standing "$other")" 'RUNNING 0'
    # A worker with a job is left as it is.
    assert_equal "$(shown node worker-2 Gres)" gpu:h100:8
    on_node "$cluster" worker-2 simulate-gpu-slices 7 off
    await_node worker-2 '.health == "Healthy"'
    assert_equal "$(slurm srun --chdir=/ --nodelist=worker-2 --gres=gpu:1 env | grep -E '_DEVICES|ZE_AFF|_ORDINAL')" CUDA_VISIBLE_DEVICES=1

    await_node worker-1 '.health == "Healthy" and .mig_slices == 6'
    assert_equal "$(devices_for --gres=gpu:3g.40gb:1)" "$(listed 3g.40gb)"
    assert_equal "$(devices_for --gres=gpu:1g.10gb+me:1)" "$(listed +me)"
    assert_equal "$(devices_for --gres=gpu:1g.10gb:4)" "$(listed '1g.10gb ')"
    assert_equal "$(devices_for --nodelist=worker-1 --gres=gpu:h100:6)" "$(listed '^GPU [^25]')"
    assert_equal "$(devices_for --nodelist=worker-1 --gres=gpu:12 | tr , '\n' | sort -u | wc -l)" 12
    assert_equal "$(devices_for --ntasks=4 --gpus-per-task=1g.10gb:1 | sort)" "$(listed '1g.10gb ' | tr , '\n' | sort)"
    [[ $cluster == old ]] || assert_equal "$(devices_for --container="$(bundle_of_node)" --gres=gpu:3g.40gb:1)" "$(listed 3g.40gb)"

    job=$(long_job --gres=gpu:3g.40gb:1)
    await_node worker-1 ".state == \"Mixed\" and [.slices[] | select(.jobs[0].id == \"$job\" and .memory_used_mib > 0) | .profile] == [\"3g.40gb\"]"
    assert_json '[.jobs[0].gpu_indices, .gpus_allocated, .devices[2].metrics.utilisation] | tojson' '[[2],1,null]'
    api GET "/clusters/$cluster/jobs/$job"
    assert_json '[.slices[].uuid, .gpu_use] | tojson' "[\"$(listed 3g.40gb)\",null]"
    api GET "/clusters/$cluster/overview"
    assert_json '.gpus | [.total, .allocated, .busy] | tojson' '[20,2,null]'

    api PUT "/clusters/$cluster/auto-repair" '{"mode": "ask"}'
    assert_code 200

    # A driver that hangs does not keep slurmd from its jobs.
    on_node "$cluster" worker-1 simulate-gpu-fault hang
    on_node "$cluster" worker-1 bash -c '. /var/lib/drover/kit/service.sh
        supervisor_stop slurmd; supervisor_start slurmd; wait_until 100 is_listening 6818'
    on_node "$cluster" worker-1 simulate-gpu-fault clear
    assert_equal "$(standing "$job")" 'RUNNING 0'

    on_node "$cluster" worker-1 simulate-gpu-fault xid 79 2
    await_node worker-1 ".reason // \"\" | test(\"GPU 2 .*hit job $job\$\")"
    slurm scancel "$job"
    before=$(listed 3g.40gb)
    node_action worker-1 reboot
    wait_for_operation "$operation"
    await_node worker-1 '.health == "Healthy"'
    [[ $(listed 3g.40gb) != "$before" ]]
    assert_equal "$(devices_for --gres=gpu:3g.40gb:1)" "$(listed 3g.40gb)"

    # Slices that are gone after a boot keep slurmd away until they are back.
    on_node "$cluster" worker-1 simulate-gpu-slices 5 1g.10gb 1g.10gb
    node_action worker-1 reboot
    await_node worker-1 '.problem // "" | test("GPU 5 is in MIG mode")'
    on_node "$cluster" worker-1 bash -c '! pgrep -x "slurmd(-wlm)?"'
    on_node "$cluster" worker-1 simulate-gpu-slices 5 1g.10gb 1g.10gb
    wait_for_operation "$operation"
    await_node worker-1 '.health == "Healthy"'
    assert_equal "$(devices_for --gres=gpu:1g.10gb:4)" "$(listed '1g.10gb ')"

    slurm scontrol update NodeName=worker-1 State=DRAIN 'Reason=new slices'
    on_node "$cluster" worker-1 simulate-gpu-slices 2 off
    on_node "$cluster" worker-1 simulate-gpu-slices 5 off
    reconfigure
    await_node worker-1 '.reason == "new slices" and .mig_slices == 0 and .slices == []'
    slurm scontrol update NodeName=worker-1 State=RESUME
    assert_equal "$(devices_for --nodelist=worker-1 --gres=gpu:8)" 0,1,2,3,4,5,6,7
    assert_equal "$(standing "$other")" 'RUNNING 0'
}

@test "slices are scheduled, shown, and followed through a reboot and a change, on 22.05" {
    on_cluster old v1-slurm22.05-debian12 '{"workers": 2}' slices_are_scheduled
}

@test "the same on 24.11" {
    on_cluster middle v3-slurm24.11-debian13 '{"workers": 2}' slices_are_scheduled
}

@test "the same on 26.05" {
    on_cluster new v3-slurm26.05-debian14 '{"workers": 2}' slices_are_scheduled
}
