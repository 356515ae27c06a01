#!/usr/bin/env bats
# A task under `srun --container` or `--container-image` behaves as one outside. The images have the worker's /usr and
# /etc, and so its MPI.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/members

export MEMBERS_CLUSTER=box
INSIDE=--container=/opt/image
BY_PLUGIN='--container-image=/opt/bare --container-mounts=/usr,/etc,/shared'

setup_file() {
    start_console
    create_cluster box
    add_member researcher1
    local node
    for node in worker-1 worker-2; do
        on_node box $node bash -ec 'mkdir -p /opt/image/rootfs/{usr,etc,var,run} && cd /opt/image
            echo "{\"ociVersion\": \"1.0.2\", \"root\": {\"path\": \"rootfs\"}, \"process\": {}}" >config.json
            ln -s usr/{bin,lib,lib64} rootfs && ln -s /run rootfs/var/run && cp -a . ../bare
            mount --rbind /usr rootfs/usr && mount --rbind /etc rootfs/etc'
    done
    on_login box 'cat >/shared/task.py' <"$checkout/tests/support/task.py"
    on_login box 'cat >/shared/allreduce.py' <"$checkout/docs/examples/allreduce.py"
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# assert_prints OUTPUT SRUN_ARGUMENTS: a member's job, outside and in both kinds of container. The lines are sorted and joined.
assert_prints() {
    local place
    for place in '' $INSIDE "$BY_PLUGIN"; do
        assert_equal "$place $(as_member researcher1 "srun --quiet --overcommit $place $2" | sort | paste -sd,)" "$place $1"
    done
}

require_pmix() {
    api GET /clusters/box
    [[ $(json .mpi) != mpirun ]] || skip 'This Slurm has no PMIx'
}

@test "an MPI all-reduce runs on two tasks of two nodes, for a member, for root and for a member who appears as root" {
    require_pmix
    local job='--nodes=2 --ntasks=4 python3 /shared/allreduce.py | cut -d " " -f 2-' expected
    expected=$(printf 'rank %s of 4, sum 10\n' 0 1 2 3 | paste -sd,)
    assert_prints "$expected" "$job"
    assert_equal "$(on_login box "srun --overcommit $INSIDE $job" | sort | paste -sd,)" "$expected"
    assert_equal "$(as_member researcher1 "srun --overcommit $BY_PLUGIN --container-remap-root $job" | sort | paste -sd,)" "$expected"
}

@test "tasks on a node can read each other's memory" {
    require_pmix
    assert_prints '0 read 101,1 read 102,2 read 100' '--nodes=1 --ntasks=3 python3 /shared/task.py memory'
}

@test "PMI2's descriptor is open" {
    assert_prints 'cmd=response_to_init rc=0' '--mpi=pmi2 python3 /shared/task.py pmi2'
}

@test "each signal arrives once" {
    as_member researcher1 "srun --job-name=counter $BY_PLUGIN python3 /shared/task.py signals" >"$CONSOLE/count" 3>&- &
    wait_until 120 grep -q ready "$CONSOLE/count"
    local step
    step=$(on_login box 'squeue -h --name=counter -o %A').0
    on_login box "for _ in {1..10}; do scancel --signal=40 $step; done"
    wait_until 120 grep -q 'signal 10' "$CONSOLE/count"
    on_login box "scancel --signal=41 $step"
    wait $!
    assert_equal "$(tail -n 1 "$CONSOLE/count")" 'signal 10'
}

@test "a task is Slurm's own child, and inherits nothing from the container's start" {
    local report="sh -c 'cat /proc/\$PPID/comm; grep -E \"^(Sig(Blk|Ign)|Cap(Prm|Eff)|Umask)\" /proc/self/status
        ls -l /proc/self/fd | grep -E \"user:|mnt:|oci-job\"; ps -o comm= --ppid \$\$'"
    assert_prints "$(as_member researcher1 "srun $report" | sort | paste -sd,)" "$report"
    run as_member researcher1 "srun $BY_PLUGIN sh -c 'exit 7'"
    assert_equal "$status" 7
    run as_member researcher1 "srun $INSIDE absent"
    assert_contains "$output" 'The container has no program absent'
    refute on_node box worker-1 pgrep -u researcher1
}

@test "steps that run side by side have a container each" {
    local wait='until [ -e $1 ]; do sleep 0.1; done'
    assert_equal "$(as_member researcher1 "salloc --quiet --nodes=1 bash -s" <<EOT
srun --overlap $INSIDE sh -c 'touch /tmp/first started; $wait; ls /tmp/first' - looked </dev/null &
srun --overlap sh -c '$wait' - started </dev/null
srun --overlap $INSIDE sh -c 'test -e /tmp/first || echo apart' </dev/null
touch looked
wait
EOT
    )" $'apart\n/tmp/first'
}

@test "a step with --overlap starts beside one that has all of the job's memory, and joins its container" {
    as_member researcher1 'sbatch --quiet --wait --nodes=1 --output=overlapped' <<EOT
#!/bin/sh
srun $BY_PLUGIN --container-name=head sh -c 'touch /tmp/head ~/up; until [ -e ~/done ]; do sleep 0.1; done' &
until [ -e up ]; do sleep 0.1; done
srun --overlap --container-name=head sh -c "[ \\\$SLURM_MEM_PER_CPU = \$SLURM_MEM_PER_CPU ] && ls /tmp/head"
touch done
wait
EOT
    assert_equal "$(as_member researcher1 'cat overlapped')" /tmp/head
}

@test "only srun's own --overlap gives a step all of the job's memory, and a program's does not" {
    as_member researcher1 'sbatch --quiet --wait --nodes=1 --ntasks=2 --mem-per-cpu=50 --output=memory' <<'EOT'
#!/bin/sh
printf '#!/bin/sh\nscontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID | grep -o "mem=[0-9]*M"\n' >show && chmod +x show
srun -n1 --exact ./show --overlap 5
srun --exact -ln 1 -u ./show --overlap
srun --exact --ntasks 1 --container-writable ./show --overlap 2>/dev/null
srun --exact -ln 1 --job-name name --overlap ./show
srun --exact --ntasks=1 --overl ./show
EOT
    assert_equal "$(as_member researcher1 'grep -o "[0-9]*M" memory' | paste -sd,)" 50M,50M,50M,100M,100M
}
