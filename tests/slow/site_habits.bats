#!/usr/bin/env bats
# What a member expects of a Slurm site: mail, scrontab, sacct and its kin, and a scratch folder. The tests share one
# cluster, of the image that IMAGE names or else the default.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/members
load ../support/releases
load ../support/repair

export MEMBERS_CLUSTER=site cluster=site
SCRATCH=/var/lib/drover/scratch

setup_file() {
    export RECEIVER=127.77.$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1))
    local ports=${DROVER_TEST_PORTS:-20000-29999}
    export DROVER_SMTP_URL=smtp://$RECEIVER:${ports#*-} DROVER_MAIL_FROM=drover@example.org
    start_console
    PYTHONPATH=$checkout/tests/support /usr/bin/python3 -B -m aiosmtpd --nosetuid --listen "${DROVER_SMTP_URL#*//}" \
        --class choosy_mailbox.ChoosyMailbox "$CONSOLE/mail" &>/dev/null 3>&- 4>&- &
    echo $! >"$CONSOLE/receiver"
    create_cluster site '{"workers": 2}'
    add_member one '{"mail": "one@example.org"}'
    add_member two
    has_scrontab || return 0
    as_member two 'printf "%s\n" "#SCRON -J timed --open-mode=append" "* * * * * echo \$USER \$SLURM_TMPDIR >>timed" | scrontab -'
}

teardown_file() {
    kill "$(<"$CONSOLE/receiver")"
    remove_console
}

teardown() { show_console_log; }

# mails PART: recipient, subject and text of each mail whose subject holds PART, as a mail program reads them.
mails() {
    /usr/bin/python3 - "$CONSOLE/mail/new" "$1" <<'END'
import email, email.policy, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    if sys.argv[2] in mail['Subject']:
        print(mail['X-RcptTo'], '|', mail['Subject'], '|', ' '.join(mail.get_content().split()))
END
}

has_scrontab() { slurm test -x /usr/bin/scrontab; }
require_scrontab() { has_scrontab || skip "this image's Slurm packages leave out scrontab"; }
has_mails() { [[ $(mails "$1" | wc -l) == "$2" ]]; }
spool_is_empty() { [[ ! $(on_node site controller find /var/lib/drover/slurmctld/drover-mail -type f) ]]; }
scratch_is_gone() { [[ ! $(on_node site "$1" find "$SCRATCH" -maxdepth 1 -name "*$2" -o -maxdepth 1 -name 'ended.*') ]]; }
prints() { [[ $("${@:2}" 2>&1) == *"$1"* ]]; }

@test "mail goes to the member's own address, whatever the job is called or names" {
    local job
    job=$(as_member one 'sbatch --parsable --mail-type=BEGIN,FAIL --mail-user=other@example.com \
        -J "$(printf "größe <b>\r\nBcc: other@example.com")" --wrap "exit 3"')
    wait_until 60 has_mails "Job_id=$job " 2
    assert_contains "$(mails Failed)" "one@example.org | Slurm Job_id=$job Name=größe <b>  Bcc: other@example.com Failed"
    assert_contains "$(mails Failed)" 'ExitCode 3 Cluster: site, in the project default Nodes: worker-'
    assert_contains "$(mails Failed)" "/projects/default/clusters/site/jobs/$job The job names other@example.com"
    wait_until 30 spool_is_empty
}

@test "a member without an address is told so, and an admin sees why mail fails" {
    wait_until 30 prints 'the console has none for you' as_member two 'sbatch --mail-type=END --wrap true'
    assert_equal "$(as_member two 'sbatch --wrap true 2>&1 >/dev/null')" ''
    apply PATCH /members/two '{"mail": "gone@example.org"}'
    as_member two 'sbatch --mail-type=END --wrap true'
    wait_until 60 answer_is /members/two .mail_error 'The mail server answered 550'
    apply PATCH /members/two '{"mail": null}'
    answer_is /members/two '[.mail, .mail_error] | tostring' '[null,null]'
}

@test "mail waits for a console that is away, and comes once" {
    local job
    members_api GET ''
    ssh_options one
    local login=(ssh "${ssh_options[@]}" -p "$(json .ssh.port)" "one@$(json .ssh.host)")
    stop_console
    job=$("${login[@]}" 'sbatch --parsable --wait --array=1-3 --mail-type=END,ARRAY_TASKS --wrap true')
    resume_console
    wait_until 90 has_mails "Job_id=${job}_" 3
    wait_until 30 spool_is_empty
    has_mails "Job_id=${job}_" 3
    assert_contains "$(mails "Job_id=${job}_2")" "/jobs/${job}_2"
}

@test "a job has a private scratch folder on each node, until it ends" {
    local job
    job=$(as_member one 'mkdir -p kept && touch kept/file && sbatch --parsable --wait -N2 -o out --wrap "
        srun sh -c \"ln -s ~/kept \\\$TMPDIR/link; stat -c \\\"%n %a %U\\\" \\\$SLURM_TMPDIR\"
        TMPDIR=/var/tmp srun -N1 printenv TMPDIR
        sbatch -o inner --wrap \"echo \\\$SLURM_JOB_ID \\\$TMPDIR \\\$SLURM_TMPDIR\" >/dev/null"')
    assert_equal "$(as_member one cat out)" "$SCRATCH/$job 700 one"$'\n'"$SCRATCH/$job 700 one"$'\n/var/tmp'
    wait_until 30 scratch_is_gone worker-1 "$job"
    wait_until 30 scratch_is_gone worker-2 "$job"
    as_member one test -e kept/file
    wait_until 30 as_member one test -s inner
    read -r job _ < <(as_member one cat inner)
    assert_equal "$(as_member one cat inner)" "$job $SCRATCH/$job $SCRATCH/$job"
}

@test "sbcast fills the folder on every node, as a script's first command" {
    as_member one 'echo sent >sent && sbatch --quiet --wait -N2 --ntasks-per-node=2 --gpus-per-task=1 -o cast --wrap "
        sbcast sent \$TMPDIR/sent && srun cat \$TMPDIR/sent"' || true
    assert_equal "$(as_member one cat cast | xargs)" 'sent sent sent sent'
}

@test "no other member gets into the folder, and a requeued job starts with an empty one" {
    local job
    job=$(as_member one 'sbatch --parsable -w worker-1 -o runs --wrap "echo found \$(ls \$TMPDIR).; touch \$TMPDIR/file; sleep 600"')
    wait_until 30 on_node site worker-1 test -e "$SCRATCH/$job/file"
    assert_equal "$(as_member two "srun -w worker-1 ls $SCRATCH $SCRATCH/$job 2>&1 | grep -c 'Permission denied'")" 2
    slurm scontrol requeue "$job"
    wait_until 60 on_node site controller env SLURM_TIME_FORMAT=%s bash -c '. /var/lib/drover/kit/requeue.sh
        read_job "$1" && [[ ${job[JobState]} == PENDING ]] && skip_requeue_delay "$1"' - "$job"
    wait_until 90 prints 2 as_member one grep -c found runs
    assert_equal "$(as_member one grep found runs)" $'found .\nfound .'
    as_member one "scancel $job"
}

@test "the parts of a heterogeneous job have one name for it" {
    local names
    names=$(as_member one 'srun -Q -w worker-1 printenv SLURM_TMPDIR : -w worker-2 printenv SLURM_TMPDIR')
    assert_equal "$(wc -l <<<"$names") $(sort -u <<<"$names" | wc -l)" '2 1'
    wait_until 30 scratch_is_gone worker-2 "${names##*/}"
}

@test "sstat, sacct, sshare and sprio answer a member, and a cancelled job's mounts are not entered" {
    local job waiting
    job=$(as_member one 'sbatch --parsable -w worker-1 --exclusive --wrap "srun -n1 sleep 600"')
    waiting=$(as_member one 'sbatch --parsable -w worker-1 --exclusive --wrap true')
    has_memory() { [[ $(as_member one "sstat -nP -j $job.0 -o MaxRSS") == [1-9]* ]]; }
    wait_until 60 has_memory
    wait_until 30 prints "$job|one|RUNNING" as_member one 'sacct -nPX -o JobID,User,State'
    assert_contains "$(as_member one 'sshare -nPU -o Account,User')" 'members|one'
    assert_contains "$(as_member one "sprio -h -j $waiting -o '%i %u'")" "$waiting one"
    on_node site worker-1 bash -c 'mkdir -p /srv/data "$1/a b" && touch /srv/data/file && mount --bind /srv/data "$1/a b"' - "$SCRATCH/$job"
    as_member one "scancel $job"
    wait_until 60 scratch_is_gone worker-1 "$job"
    on_node site worker-1 test -e /srv/data/file
}

@test "an admin's own epilog and task prolog run too, and TmpFS moves the folder" {
    slurm bash -c 'printf "#!/bin/sh\necho export SEEN=\$SLURM_TMPDIR\n" >/shared/task-prolog && chmod 755 /shared/task-prolog'
    apply POST /actions/configure '{"extra_conf": "taskprolog=/shared/task-prolog\nTmpFS=/var/tmp",
        "worker_epilog": "#!/bin/sh\ncat /var/tmp/drover-scratch/$SLURM_JOB_ID/result >>/tmp/results; exit 0"}'
    assert_contains "$(as_member one 'srun -w worker-1 sh -c "echo saved >\$TMPDIR/result; echo \$SEEN"')" /var/tmp/drover-scratch/
    wait_until 30 prints saved on_node site worker-1 cat /tmp/results
    is_empty() { [[ ! $(on_node site worker-1 find /var/tmp/drover-scratch -name result) ]]; }
    wait_until 30 is_empty
    apply POST /actions/configure '{"extra_conf": "TmpFS=/shared", "worker_epilog": ""}'
    assert_contains "$(as_member one 'srun printenv TMPDIR')" "$SCRATCH/"
    apply POST /actions/configure '{"extra_conf": "", "worker_epilog": ""}'
}

@test "an admin's own MailProg gets the mail, and nobody is warned" {
    on_node site controller bash -c 'printf "#!/bin/sh\necho \$3 >>/tmp/mailed\n" >/usr/local/bin/own-mail && chmod 755 /usr/local/bin/own-mail'
    apply POST /actions/configure '{"extra_conf": "MailProg=/usr/local/bin/own-mail"}'
    is_quiet() { [[ ! $(as_member two 'sbatch --mail-type=END --mail-user=two@example.com --wrap true 2>&1 >/dev/null') ]]; }
    wait_until 30 is_quiet
    wait_until 30 prints two@example.com on_node site controller cat /tmp/mailed
    apply POST /actions/configure '{"extra_conf": ""}'
}

@test "a partition is not deleted under a scrontab entry" {
    require_scrontab
    apply POST /actions/configure '{"partitions": [{"name": "nightly"}]}'
    as_member one 'scrontab -' <<<$'#SCRON -p nightly\n0 0 1 1 * true'
    members_api POST /actions/configure '{"partitions": [], "when": "now"}'
    wait_for_operation "$(json .operation)" failed
    assert_contains "$body" 'of one is a scrontab entry in a partition that is to go'
    assert_equal "$(shown partition nightly State) $(as_member one 'squeue --me -h -p nightly -o %T')" 'UP PENDING'
    as_member one scrontab -r
    apply POST /actions/configure '{"partitions": []}'
}

@test "a member's scrontab entry fires, and cancelling it in the console disables it" {
    require_scrontab
    wait_until 200 prints "two $SCRATCH/" as_member two cat timed
    local job
    job=$(as_member two 'squeue -h -n timed -o %i')
    wait_until 60 answer_is "/jobs/$job" .state PENDING
    members_api POST "/jobs/$job/hold" '{}'
    assert_code 409
    refute slurm scontrol hold "$job"
    sign_in
    browse "/projects/default/clusters/site/jobs/$job/cancel"
    assert_contains "$(page_text)" 'Cancelling a scrontab entry also ends its later runs'
    cancels() {
        members_api POST "/jobs/$job/cancel" '{}'
        prints '#DISABLED: * * * * *' as_member two scrontab -l
    }
    wait_until 60 cancels
}

@test "a scrontab entry that faults keep hitting is not held, and goes on at its next time" {
    require_scrontab
    local job
    as_member one 'printf "%s\n" "#SCRON -J faulted --gpus=8 -w worker-1" "* * * * * sleep 600" | scrontab -'
    job=$(as_member one 'squeue -h -n faulted -o %i')
    wait_until 200 answer_is "/jobs/$job" .state RUNNING
    set_repair_mode ask
    on_node site worker-1 simulate-gpu-fault xid 79 0
    wait_for_incident worker-1 '.state == "asking" and (.jobs | length) == 1'
    sql "insert into incident_jobs (incident_id, job_id, started_at, name, user_name, gpus, nodes, is_hit, is_settled)
        select incident_id, job_id, started_at - n * interval '1 hour', name, user_name, gpus, nodes, true, true
        from incident_jobs, generate_series(1, 3) n"
    members_api POST "/incidents/$(json .id)/approve"
    wait_for_incident worker-1 '.state == "resolved" and any(.jobs[]; .fate == "restarted")' 240
    as_member one "scrontab -r; scancel --quiet $job"
}

@test "a folder that outlives a boot goes afterwards" {
    local job
    job=$(as_member one 'sbatch --parsable --no-requeue -w worker-2 --wrap "touch \$TMPDIR/file; sleep 600"')
    wait_until 30 on_node site worker-2 test -e "$SCRATCH/$job/file"
    drover local fail "$(cluster_id site)" worker-2 off
    node_action worker-2 reboot '{"when": "now"}'
    wait_for_operation "$operation"
    wait_until 60 scratch_is_gone worker-2 "$job"
}
