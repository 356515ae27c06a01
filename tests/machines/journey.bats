#!/usr/bin/env bats
# A head node and two GPU servers, from registration through two clusters. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all
load ../support/members

# Slurm only needs device files, and the console only what nvidia-smi says.
fit_gpus() {
    local number
    for number in "${@:2}"; do
        echo "c /dev/nvidia$number 0666 - - - 1:3"
    done >"$(machine_root "$1")/etc/tmpfiles.d/gpus.conf"
    cp "$checkout/tests/machines/support/nvidia-smi" "$(machine_root "$1")/usr/bin/"
    build_libcuda "$(machine_root "$1")/usr/lib"
}

add_image() {
    local package=$CONSOLE/package
    mkdir -p "$package"/{DEBIAN,opt}
    echo 'from a .deb' >"$package/opt/lab-tool"
    printf '%s\n' 'Package: lab-tool' 'Version: 1' 'Architecture: all' 'Maintainer: none' 'Description: a test' \
        >"$package/DEBIAN/control"
    dpkg-deb --build "$package" "$CONSOLE/lab-tool.deb"
    api POST /api/v1/images "$(lab_image | jq -c '{name: "lab", family: "slurm", os, release, slurm_version, gpu: true,
        providers: ["pool"], packages: (.packages + ["nvidia-driver"]), alternatives: {"nvidia-driver": ["/usr/bin/nvidia-smi"]},
        setup_script: "#!/bin/sh\ncp /opt/lab-tool /opt/set-up\n"}')"
    assert_code 201
    request /api/v1/images/lab/files/lab-tool.deb --upload-file "$CONSOLE/lab-tool.deb" --header "Authorization: Bearer $TOKEN"
    [[ $code == 20? ]] || fail "$body"
}

setup_file() {
    local name
    start_lab
    for name in files head gpu1 gpu2; do
        make_machine "$name"
    done
    fit_gpus gpu1 0 1
    fit_gpus gpu2 1 3
    printf '%s\n' 'Port 2222' 'PermitRootLogin no' >"$(machine_root head)/etc/ssh/sshd_config.d/lab.conf"
    boot_machines files head gpu1 gpu2
    share_files files head gpu1 gpu2
    for name in head gpu1 gpu2; do
        on_machine "$name" sh -c 'mkdir /srv/sets && echo sample >/srv/sets/data'
    done
    hide_behind_jump_host gpu2
    start_console
    add_site "{\"package_mirror\": \"http://$LAB_ADDRESS/site\"}"
    api POST /api/v1/plans '{"name": "lab-gpu", "site": "lab", "title": "GPU server", "cpus": 2, "memory_mib": 1024,
        "gpus": 2, "gpu_model": "Test GPU", "gpu_type": "test", "gpu_memory_mib": 1024}'
    assert_code 201
    add_image
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

CLUSTER='{"plan": "lab-gpu", "image": "lab",
    "volumes": [{"name": "work", "mount_path": "/shared/work"}, {"name": "sets", "mount_path": "/sets"}]}'

# run_on_both FILE: a job on both workers, each of which writes its machine's name to the volume.
run_on_both() {
    on_login first "srun --nodes=2 --gres=gpu:2 sh -c 'hostname >/shared/work/$1.\$SLURM_NODEID'"
    assert_equal "$(sort "$(machine_root files)/srv/$1".* | xargs)" 'gpu1 gpu2'
}

worker_is() {
    [[ $(on_login first "sinfo --noheader --nodes=$1 --format='%t %E'") == "$2" ]]
}

@test "machines are registered directly, by sudo and through a jump host" {
    trust_console files ops
    make_key operator
    authorize head root "$(<"$CONSOLE/operator.key.pub")"
    register_machine head service '{"user": "ops", "port": 2222}'
    register_machine gpu1 lab-gpu '{"switch": "leaf1"}'
    register_machine gpu2 lab-gpu "$(jq -nc --arg jump_host "ops@$(machine_address files):22" \
        --arg jump_fingerprint "$(machine_fingerprint files)" '$ARGS.named + {switch: "leaf2"}')"
    wait_for_machine head free
    wait_for_machine gpu1 free
    wait_for_machine gpu2 free
    add_volume work "{\"mount_type\": \"fuse.sshfs\", \"mount_options\": \"allow_other,default_permissions\",
        \"source\": \"root@$(machine_address files):/srv\"}"
    add_volume sets '{"kind": "dataset", "source": "/srv/sets"}'
}

@test "a cluster runs a two-node job on a network volume" {
    create_cluster first "$CLUSTER"
    assert_json '.ssh | "\(.host):\(.port)"' "$(machine_address head):2222"
    run_on_both before
    assert_equal "$(on_machine gpu1 getent ahosts gpu1 gpu2 | cut -d ' ' -f 1 | uniq | xargs)" "$(machine_address gpu1) $(machine_address gpu2)"
    assert_equal "$(on_login first 'srun cat /sets/data')" sample
    assert_contains "$(on_login first 'srun touch /sets/new 2>&1')" 'Read-only file system'
}

@test "the image comes from the site's mirror, with its .deb and set-up script, and as each role needs it" {
    assert_contains "$(<"$LAB/mirror.log")" '/site/pool/'
    assert_lacks "$(<"$LAB/mirror.log")" '/debian/'
    assert_equal "$(on_machine gpu2 cat /opt/set-up)" 'from a .deb'
    refute on_machine gpu1 test -e /usr/sbin/slurmctld
    assert_equal "$(on_machine head id -u munge) $(on_machine gpu1 id -u munge) $(on_machine gpu1 id -u slurm)" '64031 64031 64030'
    assert_contains "$(on_machine gpu1 systemctl show drover@slurmd --property LimitMEMLOCK)" infinity
    on_machine gpu1 logrotate --debug /var/lib/drover/kit/logrotate.conf
}

@test "Slurm knows the real GPU devices, their share of the CPUs, and the switches" {
    assert_contains "$(on_login first 'cat /etc/slurm/gres.conf')" 'NodeName=worker-2 Name=gpu Type=test File=/dev/nvidia[1,3]'
    assert_equal "$(on_login first 'srun --constraint=leaf2 --gpus=1 hostname')" gpu2
    api GET "/operations/$(sql "select id from operations where kind = 'create'")"
    assert_contains "$body" 'worker-2: CUDA works on 2 GPUs'
    # The machines have far more memory than their plan, and may have more CPUs.
    on_login first "srun --nodes=2 --mem=0 true && srun --nodes=2 --exclusive --gres=gpu:2 true"
    (($(on_login first 'scontrol show config' | awk '$1 == "DefMemPerCPU" { print $3 }') > 1024 / 2))
    assert_contains "$(on_login first 'scontrol show config')" "DefCpuPerGPU=$(sql 'select cpus_per_gpu from clusters')"
    [[ $MACHINE_RELEASE == bookworm ]] || assert_contains "$(on_login first 'scontrol show topology leaf2')" Nodes=worker-2
    assert_equal "$(sql 'select confines_jobs from clusters')" f
}

@test "the firewall closes Slurm to others, and leaves the operator's SSH open" {
    on_machine files timeout 10 bash -c "exec 3<>/dev/tcp/$(machine_address gpu1)/22"
    refute on_machine files timeout 1 bash -c "exec 3<>/dev/tcp/$(machine_address gpu1)/6818"
    # The group "ssh" names port 22, and opens the login node's real one. The console needs no group.
    on_machine files timeout 10 bash -c "exec 3<>/dev/tcp/$(machine_address head)/2222"
    assert_contains "$(on_machine head nft list table inet drover)" "ip saddr $LAB_ADDRESS tcp dport 2222 accept"
}

@test "a host key that changes in a running cluster is asked about, and jobs go on" {
    on_machine gpu2 sh -c 'rm /etc/ssh/ssh_host_ed25519_key* && ssh-keygen -q -t ed25519 -N "" -f /etc/ssh/ssh_host_ed25519_key &&
        systemctl restart ssh'
    api POST /api/v1/machines/gpu2/check '{}'
    wait_for_machine gpu2 in_use
    assert_json .offered_key.fingerprint "$(machine_fingerprint gpu2)"
    run_on_both meanwhile
    # Terminate, further down, reaches it by the new key.
    api POST /api/v1/machines/gpu2/accept-key "{\"fingerprint\": \"$(machine_fingerprint gpu2)\"}"
    assert_code 200
    wait_for_machine gpu2 in_use
}

@test "a job outlives a restart of slurmd's unit" {
    local job
    job=$(on_login first 'sbatch --parsable --nodelist=worker-1 --chdir=/shared/work \
        --wrap "touch started; until [ -e /tmp/go ]; do sleep 0.1; done; touch finished"')
    wait_until 60 test -e "$(machine_root files)/srv/started"
    # A restart must not wait for CUDA, to which the job's GPUs may be closed.
    on_machine gpu1 sh -c 'echo context=46 >/etc/stand-in-cuda; systemctl restart drover@slurmd'
    on_machine gpu1 touch /tmp/go
    wait_until 60 on_login first "scontrol show job $job | grep -q JobState=COMPLETED"
    test -e "$(machine_root files)/srv/finished"
    on_machine gpu1 rm /etc/stand-in-cuda
}

@test "a worker takes no job while a volume is missing" {
    on_machine gpu1 mv /etc/ssh/files.key /etc/ssh/away.key
    # The node's own checks keep the mount busy for a moment.
    wait_until 30 on_machine gpu1 umount /shared/work
    wait_until 60 worker_is worker-1 'drain Drover: a volume is not mounted'
    on_machine gpu1 mv /etc/ssh/away.key /etc/ssh/files.key
    wait_until 60 worker_is worker-1 'idle none'
}

@test "the cluster comes back after every machine reboots, with the console down and GPUs that are late" {
    local login
    login=$(machine_address head)
    stop_console
    on_machine gpu2 sh -c 'echo init=802 >/etc/stand-in-cuda'
    reboot_machines files head gpu1 gpu2
    ssh_options laptop
    wait_until 120 ssh "${ssh_options[@]}" -p 2222 "root@$login" 'sbatch --nodes=2 --chdir=/shared/work --wrap "srun hostname >after"'
    wait_until 120 on_machine gpu2 grep -q 'Fabric Manager' /run/drover/gpu-fault
    assert_contains "$(on_machine head scontrol show node worker-2)" 'Reason=Drover: checking its GPUs'
    refute on_machine gpu2 pgrep -x 'slurmd(-wlm)?'
    on_machine gpu2 rm /etc/stand-in-cuda
    wait_until 120 grep -qs gpu1 "$(machine_root files)/srv/after"
    resume_console
    run_on_both later
    assert_contains "$(on_machine head nft list tables)" drover
}

@test "a member logs in past the machine's own list of users, and runs a job on its workers" {
    on_machine head sh -c 'echo AllowUsers root ops >>/etc/ssh/sshd_config; systemctl reload ssh'
    MEMBERS_CLUSTER=first
    apply POST /groups '{"name": "vision"}'
    add_member researcher1 '{"uid": 1500, "groups": ["vision"]}'
    assert_equal "$(as_member researcher1 'srun --nodes=2 id -u')" $'1500\n1500'
    make_key ops
    members_api POST /members "$(member_json ops)"
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" "The account ops with the id 1000 exists there, and is not Drover's"
    apply POST /members/ops/remove '{"jobs": "cancel"}'
    on_machine head id ops
}

@test "Terminate removes what was added and what the tenants left, and keeps every file on the volumes" {
    make_key smuggled
    on_login first 'cat >>.ssh/authorized_keys' <"$CONSOLE/smuggled.key.pub"
    on_login first 'setsid sleep 900 </dev/null >/dev/null 2>&1 & useradd --uid 1600 visitor'
    on_login first 'sbatch --chdir=/shared/work --wrap "setsid sleep 900 & while :; do date >>writing; sleep 0.1; done"'
    wait_until 60 test -s "$(machine_root files)/srv/writing"
    # The console has a way in of its own, and gets its old one back.
    on_machine gpu1 rm /root/.ssh/authorized_keys
    on_machine head systemd-run --unit operators-own tail -f /dev/null
    SSH_KEY=operator on_login first 'tail -f /etc/hosts' </dev/null >/dev/null 2>&1 3>&- &
    wait_until 60 on_machine head pgrep -fx 'tail -f /etc/hosts'
    on_login first 'sleep 901' </dev/null >/dev/null 2>&1 3>&- &
    wait_until 60 on_machine head pgrep -fx 'sleep 901'
    end_cluster first
    assert_released head gpu1 gpu2
    assert_equal "$(on_machine gpu1 cat /etc/hosts)" $'127.0.0.1 localhost\n127.0.1.1 gpu1'
    refute on_machine head getent passwd researcher1
    refute on_machine gpu1 getent group researcher1 vision
    on_machine head id visitor
    refute on_machine gpu1 test -e /shared
    on_machine head systemctl is-active operators-own
    on_machine head pkill -fx 'tail -f /etc/hosts' # the operator's login lived on
    assert_contains "$(on_machine head sshd -T)" 'permitrootlogin no'
    assert_equal "$(on_machine gpu1 cat /srv/sets/data)" sample
    assert_equal "$(cd "$(machine_root files)/srv" && echo before.* writing)" 'before.0 before.1 writing'
    test -s "$(machine_root files)/srv/writing"
}

@test "a second cluster on the same machines refuses the first one's keys" {
    add_key desktop
    create_cluster second "$(jq -c '.ssh_keys = ["desktop"]' <<<"$CLUSTER")"
    assert_equal "$(SSH_KEY=desktop on_login second 'srun --nodes=2 cat /shared/work/before.0 | wc -l')" 2
    assert_contains "$(on_login second true 2>&1)" 'Permission denied'
    assert_contains "$(SSH_KEY=smuggled on_login second true 2>&1)" 'Permission denied'
    assert_equal "$(SSH_KEY=desktop on_login second 'sacct --noheader --allocations --name=wrap')" ''
}
