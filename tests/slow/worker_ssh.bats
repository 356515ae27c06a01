#!/usr/bin/env bats
# Members' SSH to workers, whatever their jobs and the cluster do. IMAGE picks the Slurm. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members
load ../support/worker_ssh

export MEMBERS_CLUSTER=demo SSH_MEMBER=ada

setup_file() {
    start_console
    create_cluster demo
    add_member ada
    copy_ssh_config
}
teardown_file() { remove_console; }
teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || on_node demo worker-1 sh -c 'tail -n 12 /var/log/drover/sshd.log /run/drover/ssh/*.log' || true
    on_node demo login scancel --user=ada
}

# runs_on WORKER NAME
runs_on() {
    on_node demo "$1" pgrep --full "^$2( |\$)" >/dev/null
}

# stay NAME jump|hop WORKER: a session that stays open.
stay() {
    "${@:2}" "exec -a $1 sleep 600" &>/dev/null 3>&- &
    wait_until 60 runs_on "$3" "$1"
}

copy_has() {
    [[ $(sql "select $1 from controller_copies") == t ]]
}

variables() {
    "$@" 'echo $SLURM_JOB_ID $CUDA_VISIBLE_DEVICES'
}

@test "only the job's worker lets its member in, with the job's GPUs on that worker, and nobody else" {
    assert_refused 'Get one with: salloc --nodelist=worker-1' jump worker-1
    hold_job '--nodelist=worker-1 --gpus=1'
    hold_job '--nodelist=worker-1 --gpus=2 --cpus-per-task=3'
    assert_equal "$(variables jump worker-1)" "$job 1,2"
    assert_equal "$(variables hop worker-1)" "$job 1,2"
    assert_refused 'Your jobs run on: worker-1' hop worker-2
    assert_equal "$(at_login "squeue --noheader --steps --format=%j | grep -cx ssh")" 1
    add_member bob
    SSH_MEMBER=bob copy_ssh_config
    SSH_MEMBER=bob assert_refused 'You have no job running on worker-1' hop worker-1
    refute as_member bob ssh -o BatchMode=yes ada@worker-1 true
    refute as_member bob ssh -o BatchMode=yes root@worker-1 true
    assert_equal "$(at_login 'grep -rl "PRIVATE KEY" ~ | wc -l')" 0
}

@test "scp, sftp, rsync and forwarded ports carry their bytes unchanged" {
    local tunnel
    hold_job --nodelist=worker-1
    cd "$BATS_TEST_TMPDIR"
    head -c 300000 /dev/urandom >sent
    scp -F "$(laptop_config)" sent demo-worker-1:/tmp/by-sftp
    scp -O -F "$(laptop_config)" demo-worker-1:/tmp/by-sftp back
    cmp sent back
    at_login 'rsync worker-1:/tmp/by-sftp by-rsync && cat by-rsync' | cmp - sent
    assert_contains "$(laptop_ssh -W localhost:22 demo-worker-1 <<<'' | head -n 1)" SSH-2.0
    assert_equal "$(jump worker-1 -T <<<'echo $SLURM_JOB_ID' | tail -n 1)" "$job"
    assert_contains "$(jump worker-1 -tt <<<exit)" "This session is part of job $job"
    run jump worker-1 'exit 7'
    assert_equal "$status" 7

    laptop_ssh -N -L "$PWD/socket:localhost:22" demo-worker-1 &>/dev/null &
    tunnel=$!
    wait_until 60 test -S socket
    cancel_job "$job"
    wait_until 20 refute kill -0 "$tunnel"
}

@test "of two jobs on a worker, the one that ends takes its own sessions along, and no job that they submitted" {
    local first submitted
    hold_job --nodelist=worker-1
    first=$job
    stay of-first jump worker-1
    hold_job --nodelist=worker-1
    stay of-second hop worker-1
    { until [[ -e $BATS_TEST_TMPDIR/over ]]; do sleep 0.2; done; } 3>&- | jump worker-1 -tt 'touch typing; cat' >"$BATS_TEST_TMPDIR/screen" 3>&- &
    wait_until 60 at_login 'test -e typing'
    jump worker-1 "$LEAVE_BEHIND"
    submitted=$(jump worker-1 "sbatch --parsable --nodelist=worker-1 --output=/dev/null --wrap 'exec sleep 3600'")
    wait_until 60 state_is "$submitted" RUNNING
    at_login "scancel --signal=USR1 $job"
    runs_on worker-1 left-behind
    runs_on worker-1 of-second
    cancel_job "$job"
    touch "$BATS_TEST_TMPDIR/over"
    wait_until 20 refute runs_on worker-1 '(left-behind|of-second)'
    assert_contains "$(<"$BATS_TEST_TMPDIR/screen")" "Job $job is ending"
    runs_on worker-1 of-first
    state_is "$first,$submitted" RUNNING
}

@test "a job of any shape takes a session on each of its workers, also from one to the other" {
    local options
    for options in --gpus=16 '--ntasks=16 --gpus-per-task=1' '--gres=gpu:8 --exclusive'; do
        hold_job "--nodes=2 $options"
        assert_equal "$(variables jump worker-2)" "$job 0,1,2,3,4,5,6,7"
        cancel_job "$job"
    done
    hold_job --nodes=2
    assert_equal "$(jump worker-1 'ssh -o BatchMode=yes worker-2 printenv SLURM_JOB_ID')" "$job"
    assert_equal "$(jump worker-2 'echo "$SLURM_JOB_NODELIST"')" 'worker-[1-2]'
    assert_equal "$(jump worker-1 'srun hostname | sort | xargs')" 'worker-1 worker-2'
    cancel_job "$job"
    hold_job '--nodelist=worker-1 --gpus=1 : --nodelist=worker-2 --gpus=2'
    assert_equal "$(jump worker-2 'echo $CUDA_VISIBLE_DEVICES') $(jump worker-1 'echo $CUDA_VISIBLE_DEVICES')" '0,1 0'
    cancel_job "$job"
    hold_job '--nodelist=worker-1 --array=1-2 --gpus=1'
    assert_contains "$(jump worker-1 'squeue --noheader --Format=JobArrayID --jobs=$SLURM_JOB_ID')" "${job}_"
    cancel_job "$job"
    at_login 'salloc --no-shell --nodelist=worker-2 --gpus=1'
    assert_equal "$(jump worker-2 'echo $CUDA_VISIBLE_DEVICES')" 0
}

@test "a job's own ssh joins that job, although a later one has the same workers" {
    local launcher
    launcher=$(at_login "sbatch --parsable --nodes=2 --output=launched --wrap 'until [ -e go ]; do sleep 0.2; done
        ssh -q -o BatchMode=yes worker-2 printenv SLURM_JOB_ID'")
    wait_until 120 state_is "$launcher" RUNNING
    hold_job --nodes=2
    at_login 'touch go'
    wait_until 120 state_is "$launcher" COMPLETED
    assert_equal "$(at_login 'cat launched')" "$launcher"
}

@test "a session has its job's scratch folder, and Lmod" {
    local scratch
    job=$(at_login "sbatch --parsable --nodelist=worker-1 --output=/dev/null --wrap 'echo mine >\$SLURM_TMPDIR/note; exec sleep 3600'")
    wait_until 60 jump worker-1 'grep mine $SLURM_TMPDIR/note'
    scratch=$(jump worker-1 'echo $SLURM_TMPDIR')
    assert_equal "$(jump worker-1 'dirname $(mktemp)')" "$scratch"
    assert_contains "$(jump worker-1 "bash -lc 'type module'")" 'is a function'
    cancel_job "$job"
    wait_until 20 refute on_node demo worker-1 test -e "$scratch"
}

@test "a session in a container's job is outside the container, and can start a step inside it" {
    local option
    on_login demo 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
    apply POST /containers '{"name": "tiny", "source": "/shared/tiny.tar"}'
    for option in --container-image=tiny --container=/shared/containers/tiny; do
        job=$(at_login "sbatch --parsable --nodelist=worker-1 --output=inside $option --wrap 'cat /etc/release; exec sleep 3600'")
        wait_until 60 at_login 'grep -sx tiny inside && rm inside'
        assert_equal "$(jump worker-1 'test -e /etc/release || echo $SLURM_JOB_ID')" "$job"
        assert_equal "$(jump worker-1 "srun --overlap $option cat /etc/release")" tiny
        cancel_job "$job"
    done
}

@test "many sessions at once each get their own job's variables" {
    local member number
    local -A held=()
    for member in ada bob; do
        SSH_MEMBER=$member hold_job '--nodelist=worker-1 --gpus=1'
        held[$member]=$job
    done
    for number in 1 2 3 4; do
        for member in ada bob; do
            SSH_MEMBER=$member jump worker-1 'echo $USER $SLURM_JOB_ID' >"$BATS_TEST_TMPDIR/said-$member-$number" &
        done
    done
    wait
    assert_equal "$(cat "$BATS_TEST_TMPDIR"/said-* | uniq -c | xargs)" "4 ada ${held[ada]} 4 bob ${held[bob]}"
    assert_equal "$(at_login "squeue --noheader --steps --format=%j | grep -cx ssh")" 2
    SSH_MEMBER=bob cancel_job "${held[bob]}"
}

@test "a job ends well with a session open, is refused while suspended, and loses its sessions when requeued" {
    job=$(at_login "sbatch --parsable --nodelist=worker-1 --output=/dev/null --wrap 'until [ -e done ]; do sleep 0.2; done'")
    wait_until 60 state_is "$job" RUNNING
    stay first-run jump worker-1
    on_node demo login scontrol suspend "$job"
    assert_refused "Your job $job on worker-1 is suspended" jump worker-1
    on_node demo login scontrol resume "$job"
    on_node demo login scontrol requeue "$job"
    wait_until 60 state_is "$job" PENDING
    wait_until 20 refute runs_on worker-1 first-run
    on_node demo login scontrol update "JobId=$job" StartTime=now
    wait_until 60 state_is "$job" RUNNING
    stay second-run jump worker-1
    at_login 'touch done'
    wait_until 20 state_is "$job" COMPLETED
    wait_until 20 refute runs_on worker-1 second-run
    assert_contains "$(at_login "scontrol show job $job")" 'ExitCode=0:0'
}

@test "without the controller, a worker goes by the sessions that it has had" {
    local said
    hold_job --nodes=2
    jump worker-1 true
    on_node demo controller pkill -STOP slurmctld
    said=$(jump worker-2 true 2>&1 & jump worker-1 true || echo refused; wait)
    on_node demo controller pkill -CONT slurmctld
    assert_contains "$said" "Slurm's controller does not answer, so worker-2"
    assert_lacks "$said" refused
}

@test "the copied lines and the known keys hold after Scale and Replace" {
    local node
    apply POST /actions/scale '{"workers": 3}'
    apply POST /nodes/worker-1/replace '{}'
    apply POST /nodes/login/replace '{}'
    hold_job --nodes=3
    for node in worker-{1,2,3}; do
        assert_equal "$(jump "$node" -o StrictHostKeyChecking=yes hostname) $(hop "$node" hostname)" "$node $node"
    done
}

@test "a leaver's key and a disabled member lose their connections, also through somebody else's jump, and the job goes on" {
    local through=(-F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o IdentityAgent=none
        -o "ProxyCommand=ssh -F $CONSOLE/demo-bob.config -W worker-1:22 demo")
    TOKEN=$(add_user leaver default researcher) add_key spare
    apply PATCH /members/ada "$(jq -nc '{public_keys: $ARGS.positional}' --args "$(<"$CONSOLE/ada.key.pub")" "$(<"$CONSOLE/spare.key.pub")")"
    job=$(at_login "sbatch --parsable --nodelist=worker-[1-2] --output=/dev/null --wrap 'ssh worker-2 exec -a rank sleep 600'")
    wait_until 60 runs_on worker-2 rank
    for key in ada spare; do
        ssh "${through[@]}" -i "$CONSOLE/$key.key" ada@worker-1 "exec -a by-$key sleep 600" &>/dev/null 3>&- &
        wait_until 60 runs_on worker-1 "by-$key"
    done
    api DELETE /people/leaver
    wait_until 30 refute runs_on worker-1 by-spare
    refute ssh "${through[@]}" -i "$CONSOLE/spare.key" ada@worker-1 true
    runs_on worker-1 by-ada

    at_login 'mkdir -p .ssh && cat >.ssh/authorized_keys' <"$CONSOLE/spare.key.pub"
    apply POST /members/ada/disable '{"jobs": "finish"}'
    wait_until 30 refute runs_on worker-1 by-ada
    assert_refused 'The account ada is disabled' ssh "${through[@]}" -i "$CONSOLE/spare.key" ada@worker-1
    runs_on worker-2 rank
    apply POST /members/ada/enable
    jump worker-1 true
}

@test "the banner follows Mount and Unmount" {
    api POST /volumes '{"name": "corpus", "site": "local", "kind": "dataset"}'
    apply POST /volumes '{"name": "corpus", "mount_path": "/corpus"}'
    assert_contains "$(at_login -tt <<<exit)" '/corpus (corpus, read-only)'
    apply DELETE /volumes/corpus
    assert_lacks "$(at_login -tt <<<exit)" corpus
}

@test "a job that a restored controller does not know ends its session too, and its worker returns" {
    job=$(at_login "sbatch --parsable --nodelist=worker-2 --begin=now+1day --output=/dev/null --wrap 'until [ -e over ]; do sleep 0.2; done'")
    wait_until 90 copy_has "manifest is not null and next_job_id > $job"
    sql 'update controller_copies set is_frozen = true'
    at_login "scontrol update JobId=$job StartTime=now"
    wait_until 60 state_is "$job" RUNNING
    stay in-stray jump worker-2
    drover local fail "$(cluster_id demo)" controller lost
    apply POST /nodes/controller/replace '{}'
    assert_contains "$(at_login 'sinfo --list-reasons --format=%E')" 'Drover: finishing a job'
    runs_on worker-2 in-stray
    at_login 'touch over'
    wait_until 60 refute runs_on worker-2 in-stray
    wait_until 60 refute at_login 'sinfo --list-reasons --format=%E | grep Drover'
}
