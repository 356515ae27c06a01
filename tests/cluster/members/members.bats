#!/usr/bin/env bats
# A team on one cluster. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/members
load ../../support/worker_ssh

export MEMBERS_CLUSTER=team
TAB=/projects/default/clusters/team
# A job that runs until its owner makes a file.
WAITS='--wrap "echo started; until [ -e ~/go ]; do sleep 0.2; done"'

setup_file() {
    start_console
    submit_cluster old '{"workers": 1, "image": "v1-slurm22.05-debian12"}'
    create_cluster team '{"workers": 1}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

job_is() {
    [[ $(on_node "$MEMBERS_CLUSTER" login squeue --states=all --noheader --format=%T --jobs="$1") == "$2" ]]
}

# The job may take under a second, which counts for nobody, so it is asked as if it had taken a minute.
test_job_is_charged_to() {
    [[ $(sql "begin;
        update finished_jobs set started_at = ended_at - interval '1 minute' where partition = 'drover-test';
        select distinct user_name from gpu_runs(1, '2000-01-01', 'infinity') where name = 'drover-test' and allocated > 60;
        rollback") == "$1" ]]
}

@test "ten members are imported at once, and each runs a job as themselves from a private home" {
    local n rows='Login;SSH Key;Groups;Desk;E-mail'
    apply POST /groups '{"name": "vision", "gpu_cap": 2, "fair_share": 3, "time_limit": "2-12"}'
    for n in {0..9}; do
        make_key "researcher$n"
        rows+=$'\r\n'"researcher$n;$(<"$CONSOLE/researcher$n.key.pub");$( ((n > 2)) || echo vision);$n;r$n@example.org"
    done
    sign_in
    submit_form $TAB/import-members "file=$rows"
    assert_contains "$(page_text)" 'These columns are ignored: Desk Create 10 Members'
    keep_form_tokens
    answer_is /members .total 0
    post_form $TAB/import-members "file=$rows" intent=apply
    assert_code 303
    wait_until 120 answer_is /members '[.items[].state] | unique' '["ready"]'
    for n in {0..9}; do
        assert_equal "$(as_member "researcher$n" 'srun id -un; pwd; ls ../researcher* 2>&1 | grep -c denied')" \
            "researcher$n"$'\n'"/shared/home/researcher$n"$'\n9'
    done
    answer_is /members/researcher7 .mail r7@example.org
    SSH_KEY=researcher1 refute as_member researcher2 true
    assert_contains "$(as_member researcher1 srun id)" '(vision)'
    assert_equal "$(on_login team sacctmgr -nP show assoc account=vision user="''" format=share,grptres,maxwall)" '3|gres/gpu=2|2-12:00:00'
}

@test "a group's GPU cap holds a job pending, the Jobs API says why, and a higher cap lets it run" {
    local first second
    first=$(as_member researcher1 "sbatch --parsable --gres=gpu:2 $WAITS")
    wait_until 60 job_is "$first" RUNNING
    second=$(as_member researcher2 'sbatch --parsable --gres=gpu:1 --wrap true')
    wait_until 60 answer_is "/jobs/$second" .reason AssocGrpGRES
    wait_until 60 answer_is "/jobs/$second" '.explanation | contains("account vision has a cap of 2 GPUs")' true
    refute as_member researcher2 sbatch --account=members --wrap true
    apply PATCH /groups/vision '{"gpu_cap": null}'
    wait_until 90 job_is "$second" COMPLETED
    job_is "$first" RUNNING
}

@test "a new member's sbatch is accepted the moment they are ready, and sudo works only for those who have it" {
    make_key lead
    members_api POST /members "$(member_json lead '{"sudo": true}')"
    wait_until 60 answer_is /members/lead .state ready
    as_member lead sbatch --wrap true
    assert_equal "$(as_member lead 'sudo -n id -u; srun sudo -n id -u')" $'0\n0'
    refute as_member researcher3 sudo -n true
    apply PATCH /members/lead '{"sudo": false}'
    refute as_member lead sudo -n true
}

@test "a job has a scratch folder until it ends, and a member has scrontab, the reports, and word that no mail can come" {
    local folder
    folder=$(as_member researcher3 'srun sh -c "touch \$TMPDIR/file && stat -c \"%a %U %n\" \$SLURM_TMPDIR"')
    assert_contains "$folder" '700 researcher3 /var/lib/drover/scratch/'
    wait_until 30 on_node team worker-1 test ! -e "${folder##* }"
    assert_equal "$(as_member researcher3 'echo "0 0 1 1 * true" | scrontab - && squeue --me -h -t PD -o %k && scrontab -r')" 'scrontab entry'
    assert_contains "$(as_member researcher3 'sacct -nPX -o User; sshare -nPU -o Account,User')" $'researcher3\nmembers|researcher3'
    assert_contains "$(as_member researcher3 'sbatch --mail-type=END --wrap true' 2>&1)" 'the console has no mail server'
}

@test "a linked researcher brings their keys, and controls their own jobs only" {
    local own other token
    api POST /people '{"name": "person1", "role": "researcher", "invite": true}'
    token=$(drover token create --user person1)
    apply PATCH /members/researcher4 '{"user": "person1"}'
    TOKEN=$token add_key desk
    SSH_KEY=desk wait_until 60 as_member researcher4 true
    BROWSER_NAME=person sign_in person1
    BROWSER_NAME=person browse $TAB/actions/connect
    assert_contains "$body" researcher4@

    own=$(as_member researcher4 "sbatch --parsable --time=30 $WAITS")
    other=$(on_login team squeue -h -o %i -u researcher1)
    wait_until 60 answer_is "/jobs/$own" .state RUNNING
    wait_until 60 as_member researcher4 "test -s slurm-$own.out"
    TOKEN=$token members_api POST "/jobs/$other/cancel"
    assert_code 403
    TOKEN=$token members_api POST "/jobs/$other/output"
    assert_code 403
    members_api POST "/jobs/$other/output"
    TOKEN=$token members_api GET "/tasks/$(json .task)"
    assert_code 403
    TOKEN=$token members_api POST "/jobs/$own/output"
    TOKEN=$token wait_until 30 answer_is "/tasks/$(json .task)" .output started
    TOKEN=$token members_api POST "/jobs/$own/time-limit" '{"time_limit": "60"}'
    TOKEN=$token wait_until 30 answer_is "/tasks/$(json .task)" .state failed
    TOKEN=$token members_api POST "/jobs/$own/cancel"
    wait_until 60 job_is "$own" CANCELLED

    api DELETE /people/person1
    wait_until 60 answer_is /members/researcher4 '[.state, .user_keys]' '["disabled",[]]'
    SSH_KEY=desk refute as_member researcher4 true
}

@test "what exists on a volume or a node is left alone, and an existing home is taken over by its uid" {
    on_login team 'cd /shared/home; install -d -o 1500 -m 750 kept other; touch kept/file; ln -s /etc linked; ln -s /etc ../away'
    on_node team worker-1 useradd --uid 1700 taken
    members_api POST /import-members "$(printf '%s\n' login,key,uid,home "kept,$(<"$CONSOLE/lead.key.pub"),1500," \
        {other,linked,taken}",$(<"$CONSOLE/lead.key.pub"),," "astray,$(<"$CONSOLE/lead.key.pub"),,/shared/away/astray")"
    wait_for_operation "$(json .operation)" failed
    members_api GET /members
    assert_contains "$(json '.items[] | select(.login == "other").error')" 'belongs to the uid 1500'
    assert_contains "$(json '.items[] | select(.login == "linked").error')" 'is a symbolic link'
    assert_contains "$(json '.items[] | select(.login == "astray").error')" '/shared/away is a symbolic link'
    assert_contains "$(json '.items[] | select(.login == "taken").error')" 'On worker-1: The account taken with the id 1700'
    assert_equal "$(SSH_KEY=lead as_member kept 'stat -c %u:%a . file ../other /etc; ls -A')" $'1500:750\n0:644\n1500:750\n0:755\nfile'
    apply POST /members/taken/remove '{"jobs": "cancel"}'
    assert_equal "$(on_node team worker-1 id -u taken)" 1700
}

@test "disabling ends sessions and shuts out even the keys in the home, and cancels jobs if asked" {
    local job session
    job=$(as_member researcher5 "mkdir .ssh; cat >.ssh/authorized_keys; sbatch --parsable $WAITS" <"$CONSOLE/researcher5.key.pub")
    as_member researcher5 'touch here; exec sleep 100' 3>&- &
    session=$!
    wait_until 30 on_node team login test -e /shared/home/researcher5/here
    submit_form $TAB/members/researcher5/disable jobs=cancel
    wait_until 90 answer_is /members/researcher5 .state disabled
    refute wait "$session"
    refute as_member researcher5 true
    job_is "$job" CANCELLED
    refute on_login team 'cd /; setpriv --reuid researcher5 --regid researcher5 --clear-groups sbatch --wrap true'
    apply POST /members/researcher5/enable
    as_member researcher5 sbatch --wrap true
}

@test "a removed member's job finishes, their files stay, and their uid goes to nobody else" {
    local job uid
    job=$(on_login team squeue -h -o %i -u researcher1)
    uid=$(as_member researcher1 id -u)
    apply DELETE /groups/vision
    apply POST /members/researcher1/remove '{"jobs": "finish"}'
    refute as_member researcher1 true
    answer_is /members/researcher1 .state removing
    job_is "$job" RUNNING
    on_login team touch /shared/home/researcher1/go
    wait_until 60 job_is "$job" COMPLETED
    wait_until 90 answer_is /members 'any(.items[]; .login == "researcher1")' false
    refute on_node team worker-1 id researcher1
    assert_equal "$(on_login team stat -c %u "/shared/home/researcher1/slurm-$job.out")" "$uid"
    assert_equal "$(as_member researcher2 'srun printenv SLURM_JOB_ACCOUNT')" members
}

@test "a worker that is added later has every member, and one of them tests it at no cost" {
    local first second
    members_api GET /members
    read -r first second _ < <(json '.items[] | select(.state == "ready") | .login' | xargs)
    on_login team "chmod 0 ~$first; echo exit 1 >~$second/.bashrc"
    on_login team sacctmgr -i modify user "$second" set MaxTRES=gres/gpu=1 MaxWall=1
    apply POST /actions/scale '{"workers": 2}'
    assert_contains "$body" "Not as $first, who cannot use their home"
    assert_contains "$body" 'The GPUs are simulated, so CUDA was not tried'
    assert_equal "$(on_login team squeue -ah -t all -p drover-test -o "'%u %q %T'")" "$second drover-test COMPLETED"
    assert_equal "$(on_login team sacctmgr -nP show qos drover-test format=usagefactor)" 0.000000
    wait_until 60 test_job_is_charged_to root
    on_login team "chmod 700 ~$first; rm ~$second/.bashrc"
    on_login team sacctmgr -i modify user "$second" set MaxTRES=gres/gpu=-1 MaxWall=-1
    assert_equal "$(on_node team worker-2 getent passwd | grep researcher)" "$(on_node team login getent passwd | grep researcher)"
    assert_equal "$(as_member researcher9 'srun --nodelist=worker-2 id -un')" researcher9
}

@test "a member reaches the worker of their job alone, from the login node and through ProxyJump, until the job ends" {
    local SSH_MEMBER=researcher9 job
    copy_ssh_config
    hold_job '--nodelist=worker-2 --gpus=2'
    assert_equal "$(hop worker-2 'echo $SLURM_JOB_ID $CUDA_VISIBLE_DEVICES')" "$job 0,1"
    assert_refused 'You have no job running on worker-1' jump worker-1
    scp -F "$(laptop_config)" "$BATS_TEST_FILENAME" team-worker-2:copied
    jump worker-2 "$LEAVE_BEHIND; cat copied" | cmp - "$BATS_TEST_FILENAME"
    wait_until 20 on_node team worker-2 pgrep --full ^left-behind
    cancel_job "$job"
    wait_until 20 refute on_node team worker-2 pgrep --full ^left-behind
    assert_contains "$(at_login -tt <<<exit)" 'Volume   /shared (shared)'
    assert_contains "$(at_login -tt <<<exit)" 'Console  http://'
}

@test "a node that fails keeps nobody out, is named, and gets the member once it works again" {
    on_node team worker-2 sh -c 'cp /var/lib/drover/fence /root/fence; echo 999999 >/var/lib/drover/fence'
    make_key late
    members_api POST /members "$(member_json late)"
    wait_for_operation "$(json .operation)" failed
    assert_contains "$(json .error)" 'failed on worker-2'
    answer_is /members/late .state ready
    assert_equal "$(as_member late 'srun --nodelist=worker-1 id -un')" late
    wait_until 30 answer_is /members .lagging_nodes '["worker-2"]'
    on_node team worker-2 cp /root/fence /var/lib/drover/fence
    apply POST /actions/reconfigure
    on_node team worker-2 id late
    answer_is /members .lagging_nodes '[]'
}

@test "on Slurm 22.05 a member has the same uid and home, and their group's limits" {
    local uid job
    uid=$(as_member researcher9 id -u)
    MEMBERS_CLUSTER=old
    wait_for_status old Running
    apply POST /groups '{"name": "vision", "gpu_cap": 1, "time_limit": 90}'
    add_member researcher9 '{"groups": ["vision"]}'
    assert_contains "$(as_member researcher9 'sbatch --wait --export=NONE -o env.out --wrap /usr/bin/env; cat env.out')" USER=researcher9
    job=$(as_member researcher9 "sbatch --parsable --gres=gpu:1 $WAITS")
    assert_equal "$(as_member researcher9 'srun id -u')" "$uid"
    assert_contains "$(as_member researcher9 'sbatch --time=91 --wrap true' 2>&1)" AssocMaxWallDurationPerJobLimit
    assert_equal "$(on_login old squeue -h -o %l -j "$job")" 1:30:00
    wait_until 60 answer_is "/jobs/$(as_member researcher9 'sbatch --parsable --gres=gpu:1 --wrap true')" .reason AssocGrpGRES
    apply POST /members/researcher9/remove '{"jobs": "cancel"}'
    job_is "$job" CANCELLED
    wait_until 60 answer_is /members .total 0
}

@test "the answers are as the OpenAPI file says" {
    members_api GET /groups
    assert_answers_match_openapi
}
