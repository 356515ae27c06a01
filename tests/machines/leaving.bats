#!/usr/bin/env bats
# The end of a person's access where sshd logs to the journal, and what members leave on a registered machine.
# shellcheck disable=SC2154 # variables of the support files
load support/all
load ../support/members

export MEMBERS_CLUSTER=lab

setup_file() {
    local name
    start_lab
    boot_machines head a
    share_files head head a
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

@test "a worker of an earlier release comes to give jobs their login environment, and is given back as it was" {
    on_machine a cp /etc/pam.d/su-l /var/lib/su-l.before
    add_member one
    on_machine a cp /var/lib/su-l.before /etc/pam.d/su-l
    before=$(on_machine a cat /etc/pam.d/su-l)
    sql 'update nodes set kit_is_outdated = true'
    wait_until 90 on_machine a grep -q pam_rootok /etc/pam.d/su-l
    as_member one 'sbatch --wait --export=NONE -o /tmp/out --wrap /usr/bin/env'
    assert_contains "$(on_machine a cat /tmp/out)" $'\nUSER=one'
    end_cluster lab
    assert_equal "$(on_machine a cat /etc/pam.d/su-l)" "$before"
}
