#!/usr/bin/env bats
# One cluster on virtual machines, for what needs a kernel of its own. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/worker_ssh

setup_file() {
    start_lab
    start_qemu_lab
    make_file_server files
    make_vm head1 1 2048
    make_vm head2 1 2048
    make_vm head3 1 2048
    make_worker gpu1
    make_worker gpu2
    for name in files head1 head2 gpu1 gpu2; do
        power_on "$name"
    done
    start_console
    add_site
    await_machines files head1 head2 gpu1 gpu2
}

teardown_file() { remove_console; }
teardown() {
    [[ ! ${BATS_TEST_COMPLETED:-} ]] || return 0
    tell_qemu files cont
    show_console_log
    show_vm_logs
}

INSIDE=--container=/shared/containers/tiny
BY_PLUGIN='--container-image=tiny --container-mounts=/sets'

# add_export NAME KIND
add_export() {
    add_volume "$1" "$(jq -nc --arg kind "$2" --arg source "$(machine_address files):/srv/$1" '{$kind, $source, mount_type: "nfs"}')"
}

volume_has_no_warning() {
    api GET "/api/v1/volumes/$1"
    json --exit-status '.health.check_pending or .health.warning | not' >/dev/null
}

# run_tasks OPTIONS SCRIPT: the member runs the script with sh, outside a container and in both kinds. Sets `outside`,
# `inside` and `by_plugin` to all that each printed.
run_tasks() {
    as_researcher "srun --quiet --nodelist=worker-1 $1 sh -c ${2@Q} &>outside &
        srun --quiet --nodelist=worker-2 $INSIDE $1 sh -c ${2@Q} &>inside; wait"
    by_plugin=$(as_researcher "srun --quiet --nodelist=worker-1 $BY_PLUGIN $1 sh -c ${2@Q} 2>&1") || true
    outside=$(as_researcher 'cat outside')
    inside=$(as_researcher 'cat inside')
}

@test "machines with their own kernels pass preflight, and the doctor loads no module on them" {
    local modules
    echo "# note: the machines run under $ACCELERATOR" >&3
    api POST /api/v1/plans '{"name": "lab-gpu", "site": "lab", "title": "GPU server", "cpus": 2, "memory_mib": 1280,
        "gpus": 2, "gpu_model": "Test GPU", "gpu_type": "test", "gpu_memory_mib": 1024}'
    assert_code 201
    register_machine head1 service
    register_machine head2 service
    register_machine gpu1 lab-gpu
    register_machine gpu2 lab-gpu
    for name in head1 head2 gpu1 gpu2; do
        wait_for_machine "$name" free
    done
    modules=$(on_machine gpu1 cut -d ' ' -f 1 /proc/modules)
    drover doctor --machine gpu1
    assert_equal "$(on_machine gpu1 cut -d ' ' -f 1 /proc/modules)" "$modules"
}

@test "an NFS export that squashes root says what it needs, and is content once it has that" {
    add_export sets dataset
    add_export work sfs
    assert_json .health.squashes_root true
    assert_contains "$(json .health.warning)" 'chown nobody'
    on_machine files chown nobody /srv/work
    api POST /api/v1/volumes/work/check
    wait_until 120 volume_has_no_warning work
    assert_json '[.health.state, .health.squashes_root]' '["healthy",true]'
}

@test "a cluster with two workers confines its jobs" {
    submit_cluster real "$(lab_image | jq -c '{plan: "lab-gpu", image: .name,
        volumes: [{name: "work", mount_path: "/shared"}, {name: "sets", mount_path: "/sets"}]}')"
    wait_until 1200 status_is_one_of real Running Failed
    wait_for_status real Running
    assert_json .confines_jobs true
}

@test "a member gets a private home and a group's folder on NFS, where root is nobody" {
    apply POST /groups '{"name": "vision"}'
    add_member researcher '{"uid": 1500, "groups": ["vision"]}'
    assert_equal "$(in_home 'stat --format %u:%a .')" 1500:700
    assert_contains "$(as_root login 'ls ~researcher 2>&1')" 'Permission denied'
    run as_researcher 'srun --nodes=2 sh -c "cp /sets/data /shared/groups/vision/\$SLURMD_NODENAME; touch /sets/new"'
    assert_contains "$output" 'Read-only file system'
    assert_equal "$(on_machine files cat /srv/work/groups/vision/worker-{1,2})" $'sample\nsample'
    assert_equal "$(as_researcher 'stat --format %G:%a /shared/groups/vision')" vision:2770
}

@test "a container image is imported to NFS" {
    apply POST /containers '{"name": "tiny", "source": "/sets/tiny.tar"}'
    assert_equal "$(as_researcher "srun $INSIDE cat /etc/release")" tiny
    assert_equal "$(as_researcher "srun --nodes=2 $BY_PLUGIN sh -c 'echo new >/etc/added && cat /etc/release /etc/added'" | sort | xargs)" \
        'new new tiny tiny'
}

@test "a member changes an archive's image as its root, saves it to NFS, and runs that on the other worker" {
    as_researcher "srun --nodelist=worker-1 --container-image=/sets/tiny.tar --container-remap-root --container-save=own.sqsh \
        sh -c 'id -u >/etc/release'"
    assert_equal "$(as_researcher 'srun --nodelist=worker-2 --container-image=./own.sqsh cat /etc/release')" 0
}

@test "a job is held to its CPU, even if it asks the kernel for more, in a container too" {
    run_tasks --cpus-per-task=1 '/sets/taskset --cpu-list 0,1 cat /proc/self/status'
    assert_equal "$(grep -cP '^Cpus_allowed_list:\t[01]$' <<<"$outside"$'\n'"$inside"$'\n'"$by_plugin")" 3
}

@test "a job may open its own GPU and no other, in a container too" {
    local expected=$'cat: /dev/nvidia0: No such device or address\ncat: /dev/nvidia1: Operation not permitted'
    run_tasks --gpus=1 'LC_ALL=C cat /dev/nvidia0 /dev/nvidia1 || true'
    assert_equal "$outside" "$expected"
    assert_equal "$inside" "$expected"
    assert_equal "$by_plugin" "$expected"
    run_tasks '' 'LC_ALL=C cat /dev/nvidia0 /dev/nvidia1 || true'
    assert_equal "$(grep -c 'Operation not permitted' <<<"$outside"$'\n'"$inside"$'\n'"$by_plugin")" 6
}

@test "a job that passes its memory is ended although the worker has swap, in a container too" {
    local result
    assert_contains "$(as_root worker-1 'cat /proc/swaps')" /dev/vdb
    run_tasks --mem=64M 'text=$(cat /proc/self/status); text=$text$text; kib=2
        while [ $kib -lt 65536 ]; do text=$text$text; kib=$((kib * 2)); echo "holds $kib KiB"; done'
    for result in "$outside" "$inside" "$by_plugin"; do
        assert_contains "$result" 'holds 4096 KiB'
        assert_lacks "$result" 'holds 65536 KiB'
        assert_contains "$result" 'Out Of Memory'
    done
}

@test "an SSH session is held to its job's CPU, GPU and memory, and all that it started ends with the job" {
    local SSH_MEMBER=researcher job held result
    copy_ssh_config
    wait_until 120 queue_is ''
    assert_refused 'You have no job running on worker-1' jump worker-1
    hold_job '--nodelist=worker-1 --cpus-per-task=1 --gpus=1 --mem=96M'
    result=$(jump worker-1 '/sets/taskset --cpu-list 0,1 cat /proc/self/status; cat /proc/self/cgroup; echo "GPUs: $CUDA_VISIBLE_DEVICES."')
    assert_equal "$(grep -cP '^Cpus_allowed_list:\t[01]$' <<<"$result")" 1
    assert_contains "$result" /step_0/user/
    assert_contains "$result" 'GPUs: 0.'
    assert_equal "$(hop worker-1 'LC_ALL=C cat /dev/nvidia0 /dev/nvidia1 2>&1 || true')" \
        $'cat: /dev/nvidia0: No such device or address\ncat: /dev/nvidia1: Operation not permitted'

    result=$(jump worker-1 'text=$(cat /proc/self/status); text=$text$text; kib=2
        while [ $kib -lt 65536 ]; do text=$text$text; kib=$((kib * 2)); echo "holds $kib KiB"; done') || true
    assert_contains "$result" 'holds 4096 KiB'
    assert_lacks "$result" 'holds 65536 KiB'
    state_is "$job" RUNNING
    cancel_job "$job"

    # Nothing of this job runs on the worker before the login.
    job=$(at_login 'salloc --no-shell --nodelist=worker-2 --mem=100M 2>&1' | grep -oP 'Granted job allocation \K[0-9]+')
    jump worker-2 "$LEAVE_BEHIND"
    held=$(wait_until 60 as_root worker-2 'pgrep -f ^left-behind')
    assert_contains "$(as_root worker-2 "cat /proc/$held/cgroup")" /step_0/user/
    cancel_job "$job"
    wait_until 60 as_root worker-2 "test ! -d /proc/$held"
    assert_refused 'You have no job running on worker-2' hop worker-2
}

@test "MPI and RDMA pass the firewall between the workers, and others do not" {
    local peer
    as_researcher 'cat >allreduce.py' <"$checkout/docs/examples/allreduce.py"
    assert_equal "$(as_researcher 'srun --nodes=2 python3 allreduce.py' | cut -d ' ' -f 2- | sort)" \
        $'rank 0 of 2, sum 3\nrank 1 of 2, sum 3'

    # RoCE goes through the kernel's firewall only where it is software. Its two buffers exceed the usual limit on locked memory.
    as_researcher 'cat >rdma' <<'SCRIPT'
test=(ib_write_bw --ib-dev=rxe0 --gid-index=1 --size=5242880 --iters=5 --CPU-freq)
((SLURM_NODEID)) || exec "${test[@]}"
until said=$("${test[@]}" worker-1 2>&1); do
    [[ $said == *"Couldn't connect"* ]] || { echo "$said" && exit 1; }
done
SCRIPT
    assert_contains "$(as_researcher 'srun --nodes=2 --time=4 bash rdma' | tr -s ' ')" ' 5242880 5 '

    peer=$(as_root worker-2 'ip -6 -brief address show eth0' | grep -o 'fe80[^/]*')
    as_root worker-1 "timeout 60 bash -c 'exec 3<>/dev/tcp/$peer%eth0/22'"
    as_root worker-1 "busybox ping -c 1 -W 30 $peer%eth0"
    refute on_machine files busybox ping -c 1 -W 2 "$peer%eth0"
    on_machine files timeout 60 bash -c "exec 3<>/dev/tcp/$(machine_address gpu1)/22"
    refute on_machine files timeout 2 bash -c "exec 3<>/dev/tcp/$(machine_address gpu1)/6818"
}

@test "an active check measures RDMA between the workers, and says which tools they lack" {
    api POST /clusters/real/actions/check '{"level": 2}'
    wait_until 900 operation_has_ended "$(json .operation)"
    api GET '/clusters/real/checks?latest=true'
    assert_json '[.items[] | "\(.test) \(.verdict) \(.bandwidth > 0)"] | unique | join(", ")' 'dcgm not_run false, nccl not_run false, nccl_pair not_run false, rdma passed true'
}

@test "a hung NFS server is shown, holds up neither the console nor Slurm, and costs a job no line" {
    local job
    job=$(submit_writer steady '--nodelist=worker-1 --exclusive')
    echo "$job" >"$LAB/steady.id"
    await_writing steady
    tell_qemu files stop
    await_answer /volumes '.items[] | select(.name == "work") | .fault // "" | test("does not answer")'
    assert_equal "$(as_root login 'srun --nodelist=worker-2 --chdir=/ hostname')" "$(vm_of worker-2)"
    await_fresh_reading worker-1
    assert_json '[.jobs[].id | tostring] + .flags' "[\"$job\"]"
    tell_qemu files cont
    await_writing steady
    await_answer /volumes '[.items[].fault] == [null, null]'
    assert_unbroken steady
}

@test "a power cut of the controller keeps the running job and the queued one" {
    local running queued
    running=$(<"$LAB/steady.id")
    queued=$(submit_writer queued --nodelist=worker-1)
    echo "$queued" >"$LAB/queued.id"
    # Left to the kernel, the job's script would stay unwritten for half a minute.
    wait_until 60 job_is_saved queued
    cut_power_of controller
    await_writing steady
    await_node controller
    wait_until 300 queue_is "$running RUNNING,$queued PENDING"
    assert_contains "$(as_root controller "scontrol write batch_script $queued -")" 'until [[ -s'
    assert_unbroken steady
}

@test "a power cut of the login node keeps both too, and the member comes back to their home" {
    cut_power_of login
    await_writing steady
    await_node login
    wait_until 300 as_researcher 'test -s steady.out && sinfo'
    queue_is "$(<"$LAB/steady.id") RUNNING,$(<"$LAB/queued.id") PENDING"
    assert_contains "$(as_root login 'nft list table inet drover')" 'policy drop'
    assert_unbroken steady
}

@test "a power cut of a worker requeues its job, and the queued one runs when it is back" {
    cut_power_of worker-1
    await_node worker-1
    end_writer queued
    end_writer steady
    wait_until 600 job_is "$(<"$LAB/queued.id")" COMPLETED
    assert_contains "$(as_root controller "scontrol show job $(<"$LAB/steady.id")")" Restarts=1
    assert_contains "$(as_root worker-1 'nft list table inet drover')" 'policy drop'
}

@test "Reboot Node sees a reboot through although SSH drops at the order, and waits for GPUs that come late" {
    local boot operation
    api PATCH /api/v1/sites/lab "{\"power_cycle_command\": \"touch $LAB/power-was-cycled\"}"
    assert_code 200
    as_root worker-2 'touch /etc/gpus-are-late && install /dev/stdin /usr/local/bin/systemd-run' <"$checkout/tests/vms/support/dropping-systemd-run"
    boot=$(boot_of worker-2)
    api POST /clusters/real/nodes/worker-2/reboot '{}'
    assert_code 202
    operation=$(json .operation)
    wait_until 600 has_booted_since worker-2 "$boot"
    await_answer /nodes/worker-2 '.problem // "" | test("waits for its GPUs")'
    assert_json .health Rebooting
    as_root worker-2 'test -e /etc/ssh-was-dropped && add-gpus'
    wait_for_operation "$operation"
    await_answer /nodes/worker-2 '.health == "Healthy" and .flags == []'
    assert_contains "$(as_researcher 'LC_ALL=C srun --nodelist=worker-2 --gpus=1 cat /dev/nvidia1 2>&1')" 'Operation not permitted'
    refute test -e "$LAB/power-was-cycled"
}

@test "the requeued job runs again, and keeps what it wrote before the power cut" {
    wait_until 300 job_is "$(<"$LAB/steady.id")" COMPLETED
    assert_equal "$(in_home 'cat steady.runs queued.runs' | xargs)" 'worker-1 worker-1 worker-1'
    assert_equal "$(in_home 'head -n 3 steady.out' | xargs)" '1 2 3'
}

@test "a destroyed controller is replaced at another address, with its running jobs and a queue of 1,000" {
    local running ending queued next operation
    power_on head3
    await_machines head3
    register_machine head3 service
    running=$(submit_writer kept '--nodelist=worker-1 --gpus=1 --mem=100M')
    ending=$(submit_writer ending '--nodelist=worker-2 --mem=100M')
    # An emulated processor would take ten minutes over as many single jobs.
    queued=$(as_researcher "sbatch --parsable --array=1-1000 --output=/dev/null --dependency=afterany:$running --wrap 'echo \$SLURM_ARRAY_TASK_ID >>tasks'")
    await_writing kept
    await_writing ending
    wait_for_machine head3 free
    # Slurm may have saved in the very second of the submission, which the times cannot tell from before it.
    as_researcher "scontrol update JobId=$running Comment=saved"
    wait_until 300 copy_has_job "$queued" || fail "$(sql 'select fault, trouble, saved_at, checked_at from controller_copies')"
    tell_qemu "$(vm_of controller)" quit
    end_writer ending

    api POST /clusters/real/nodes/controller/replace '{}'
    assert_code 202
    operation=$(json .operation)
    wait_until 1200 operation_has_ended "$operation"
    wait_for_operation "$operation" || { show_failure "$operation" && false; }
    assert_lacks "$(json '.steps[] | select(.name == "settle") | .note')" Held
    rm "$LAB/controller.machine"
    assert_equal "$(vm_of controller)" head3

    await_writing kept
    assert_contains "$(as_researcher "scontrol show job $running")" 'JobState=RUNNING'
    wait_until 120 job_is "$ending" COMPLETED
    assert_equal "$(as_researcher "squeue --noheader --array --jobs=$queued --format=%r | grep -cx Dependency")" 1000
    next=$(as_researcher 'srun --nodelist=worker-2 --gpus=1 printenv SLURM_JOB_ID')
    ((next > queued + 9000))
    end_writer kept
    wait_until 300 job_is "$running" COMPLETED
    wait_until 300 in_home 'test -s tasks'
    assert_unbroken kept
    assert_unbroken ending
}
