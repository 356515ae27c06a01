# shellcheck disable=SC2154,SC2016 # variables of the other support files, and of other shells
# The suite's machines, and the cluster "real" on them with its member "researcher".

export MEMBERS_CLUSTER=real

# make_file_server NAME: it exports /srv/work and /srv/sets, and squashes root. The second has a container image, tiny.tar.
make_file_server() {
    local root=$LAB/machines/$1/root
    make_vm "$1" 1 512
    rm "$root/etc/systemd/system/nfs-server.service"
    install -d "$root"/srv/{work,sets} "$root/etc/nfs.conf.d"
    echo sample >"$root/srv/sets/data"
    cp "$root/usr/bin/taskset" "$root/srv/sets"
    # With the machine's own programs, at the host's speed.
    unshare --mount sh -ec 'mount --rbind /dev "$0/dev"; mount -t proc proc "$0/proc"; mount -t tmpfs tmpfs "$0/tmp"
        exec env -u TMPDIR chroot "$0" bash -s /srv/sets/tiny.tar' "$root" <"$checkout/tests/support/make-image.sh"
    printf '/srv/%s 10.77.0.0/24(rw,root_squash,no_subtree_check)\n' work sets >"$root/etc/exports"
    printf '%s\n' '[nfsd]' vers3=n grace-time=10 >"$root/etc/nfs.conf.d/lab.conf"
}

# make_worker NAME: two CPUs, two stand-in GPUs, swap and soft RoCE.
make_worker() {
    make_vm "$1" 2 1536
    enable_unit "$1" lab-hardware.service
    cp "$checkout/tests/machines/support/nvidia-smi" "$(machine_root "$1")/usr/bin/"
    build_libcuda "$(machine_root "$1")/usr/lib"
}

# vm_of NODE: the name of its machine.
vm_of() {
    [[ -s $LAB/$1.machine ]] || machine_of real "$1" >"$LAB/$1.machine"
    cat "$LAB/$1.machine"
}

# as_root NODE SCRIPT
as_root() {
    on_machine "$(vm_of "$1")" bash -c "$2"
}

# as_researcher SCRIPT: on the login node.
as_researcher() {
    ssh_as researcher "$CONSOLE/researcher.key" "$(vm_of login)" "$1"
}

# answer_has PATH CONDITION: of what is below the cluster in the API.
answer_has() {
    api GET "/clusters/real$1"
    [[ $code == 200 ]] && json --exit-status "$2" >/dev/null
}

# await_answer PATH CONDITION
await_answer() {
    wait_until 300 answer_has "$@" || fail "the last answer: ${body:0:3000}"
}

# submit_writer NAME SBATCH_OPTIONS: prints the id of a job that writes 1, 2, 3 and so on to ~/NAME.out, until the file
# ~/NAME.end exists. Each of its runs adds a line to ~/NAME.runs.
submit_writer() {
    as_researcher "sbatch --parsable --job-name=$1 --output=$1.out $2" <<'SCRIPT'
#!/bin/bash
set -e
echo "$SLURMD_NODENAME" >>"$SLURM_JOB_NAME.runs"
until [[ -s $SLURM_JOB_NAME.end ]]; do
    echo $((++count))
    sync "$SLURM_JOB_NAME.out"
    sleep 1
done
SCRIPT
}

# in_home SCRIPT: in the member's home, on the file server itself.
in_home() {
    on_machine files bash -c "cd /srv/work/home/researcher && $1"
}

lines_written() {
    in_home "cat $1.out 2>/dev/null | wc -l"
}

has_written_more_than() {
    (($(lines_written "$1") > $2))
}

# await_writing NAME: returns once the job has written another line.
await_writing() {
    wait_until 300 has_written_more_than "$1" "$(lines_written "$1")"
}

# end_writer NAME
end_writer() {
    in_home "echo yes >$1.end"
}

# assert_unbroken NAME: it has run once, and no line is missing.
assert_unbroken() {
    assert_equal "$(in_home "wc -l <$1.runs")" 1
    assert_equal "$(in_home "awk '\$0 != NR' $1.out")" ''
}

# job_is ID STATE: by Slurm's accounting.
job_is() {
    [[ $(as_root controller "sacct --noheader --allocations --parsable2 --jobs=$1 --format=State") == "$2" ]]
}

# For teardown.
show_vm_logs() {
    local name
    for name in head1 head2 gpu1 gpu2; do
        say "--- the end of the logs on $name"
        tail -n 5 "$LAB/machines/$name/console.log"
        on_machine "$name" sh -c 'tail -n 8 /var/log/drover/slurm*.log /var/log/drover/volumes.log' 2>&1 || true
    done
}

# queue_is 'ID STATE,...'
queue_is() {
    [[ $(as_root login 'squeue --noheader --sort=i --format="%i %T"' 2>&1 | paste -sd ,) == "$1" ]]
}

# job_is_saved NAME: by Slurm, and Drover has had its turn since.
job_is_saved() {
    as_root controller "cd /var/lib/drover/slurmctld && grep -q $1.out job_state && ! test job_state -nt /run/slurm/job-files-synced"
}

# await_fresh_reading NODE: the last answer is then what the console has read from it, and from Slurm, since this call.
await_fresh_reading() {
    local now
    now=$(date --utc +%FT%T)
    api POST /clusters/real/refresh
    await_answer "/nodes/$1" "[.read_at, .snapshot.taken_at] | all(.[:19] > \"$now\")"
}

boot_of() {
    as_root "$1" 'cat /proc/sys/kernel/random/boot_id'
}

# has_booted_since NODE BOOT
has_booted_since() {
    local boot
    boot=$(boot_of "$1" 2>/dev/null) && [[ $boot != "$2" ]]
}

cut_power_of() {
    as_root "$1" 'echo unwritten >/var/tmp/unwritten'
    cut_power "$(vm_of "$1")"
}

# await_node NODE: after its power cut, which must have been a real one.
await_node() {
    await_machines "$(vm_of "$1")"
    refute as_root "$1" 'grep -s unwritten /var/tmp/unwritten'
}

# copy_has_job ID: the console has a queue that Slurm saved after the job was submitted.
copy_has_job() {
    [[ $(sql "select count(*) > 0 from controller_copies, live_jobs where number = $1 and saved_at > submitted_at") == t ]]
}
