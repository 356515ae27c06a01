#!/usr/bin/env bats
# The end of a person's access where sshd logs to the journal, and what members leave on a registered machine.
# shellcheck disable=SC2154 # variables of the support files
load support/all
load ../support/members
load ../support/worker_ssh

export MEMBERS_CLUSTER=lab

setup_file() {
    local name
    start_lab
    boot_machines head a
    share_files head head a
    on_machine a sh -c 'echo AllowUsers root ops >/etc/ssh/sshd_config.d/operators.conf && systemctl reload ssh'
    start_console
    add_site
    register_machine head service
    register_machine a lab-cpu
    for name in head a; do
        wait_for_machine "$name" free
    done
    add_volume srv "$(jq -nc --arg source "root@$(machine_address head):/srv" \
        '{$source, mount_type: "fuse.sshfs", mount_options: "allow_other,default_permissions"}')"
    add_key laptop
    TOKEN=$(add_user leaver default admin) add_key leaver
    create_cluster lab "$(lab_cluster '{"workers": 1, "ssh_keys": ["laptop", "leaver"], "volumes": [{"name": "srv", "mount_path": "/shared"}]}')"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

ssh_settings_of() {
    on_machine "$1" sh -c 'find /etc/ssh /etc/pam.d/sshd -type f ! -name 00-drover.conf ! -path "*/drover_keys/*" | sort | xargs md5sum'
}

has_session() {
    on_machine head pgrep --full "^session-$1 " >/dev/null
}

@test "a removed person's root session ends, and another's goes on" {
    for key in leaver laptop; do
        SSH_KEY=$key on_login lab "exec -a session-$key sleep 600" &>/dev/null 3>&- &
        wait_until 60 has_session $key
    done
    api DELETE /people/leaver
    wait_until 60 refute has_session leaver
    SSH_KEY=leaver refute on_login lab true
    has_session laptop
    on_machine head pkill --full '^session-laptop '
}

@test "a member reaches their job's worker despite its AllowUsers, only through the login node, and the operator as before" {
    local SSH_MEMBER=one job
    ssh_settings_of a >"$CONSOLE/ssh-settings"
    on_machine a cp /etc/pam.d/su-l /var/lib/su-l.before
    add_member one
    copy_ssh_config
    # By the fourth refusal, a recent sshd would have shut out the login node's address.
    for _ in 1 2 3 4 5; do
        assert_refused 'You have no job running on worker-1' jump worker-1
    done
    hold_job ''
    assert_equal "$(hop worker-1 'echo $SLURM_JOB_ID $XDG_SESSION_ID')" "$job"
    jump worker-1 "$LEAVE_BEHIND"
    wait_until 20 on_machine a pgrep --full ^left-behind
    assert_refused "only through the cluster's login node" laptop_ssh "one@$(machine_address a)"
    authorize a ops "$(<"$CONSOLE/one.key.pub")"
    assert_contains "$(laptop_ssh "ops@$(machine_address a)" 'echo $XDG_RUNTIME_DIR')" /run/user/
    assert_contains "$(ssh-keyscan -t ed25519 "$(machine_address a)")" "$(cut -d ' ' -f 2 "$(machine_root a)/etc/ssh/ssh_host_ed25519_key.pub")"
    cancel_job "$job"
    wait_until 20 refute on_machine a pgrep --full ^left-behind
}

@test "a worker of an earlier release comes to give jobs their login environment, and is given back as it was" {
    on_machine a cp /var/lib/su-l.before /etc/pam.d/su-l
    before=$(on_machine a cat /etc/pam.d/su-l)
    on_machine a sh -c 'cd /run && bash -c ". /var/lib/drover/kit/member-ssh.sh && member_ssh_remove"'
    sql 'update nodes set kit_is_outdated = true'
    wait_until 90 on_machine a grep -q pam_rootok /etc/pam.d/su-l
    as_member one 'sbatch --wait --export=NONE -o /tmp/out --wrap /usr/bin/env'
    assert_contains "$(on_machine a cat /tmp/out)" $'\nUSER=one'
    wait_until 90 on_machine a test -e /etc/ssh/shosts.equiv
    assert_contains "$(as_member one 'srun ssh -o BatchMode=yes worker-1 printenv SLURMD_NODENAME')" worker-1
    end_cluster lab
    assert_equal "$(ssh_settings_of a)" "$(<"$CONSOLE/ssh-settings")"
    refute on_machine head test -e /etc/motd.d/drover
    assert_equal "$(on_machine a cat /etc/pam.d/su-l)" "$before"
}
