#!/usr/bin/env bats
# Replacing the console's SSH key on registered machines. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load support/all

# work1 is behind a jump host, and its user's home will be hidden by a volume.
setup_file() {
    start_lab
    boot_machines head work1 spare
    start_console
    add_site
    trust_console spare ops
    hide_behind_jump_host work1
    register_machine head service
    register_machine spare lab-cpu
    register_machine work1 lab-cpu "$(jq -nc --arg jump_host "ops@$(machine_address spare)" \
        --arg jump_fingerprint "$(machine_fingerprint spare)" '$ARGS.named + {user: "ops"}')"
    local name
    for name in head work1 spare; do wait_for_machine $name free; done
    api POST /api/v1/machines/spare/maintenance '{"reason": "It is the jump host"}'
    add_volume srv '{"source": "/srv"}'
    create_cluster demo "$(lab_cluster '{"workers": 1, "volumes": [{"name": "srv", "mount_path": "/home"}]}')"
    cut -d ' ' -f 2 <(ssh-keygen -yf "$DROVER_HOME/ssh/console_key") >"$CONSOLE/old-key"
}

teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

files_with_old_key() {
    on_machine "$1" grep -rlF "$(<"$CONSOLE/old-key")" /root /home /etc/ssh /var/lib/drover 2>/dev/null || true
}

@test "a machine that does not answer is named, and the console can still log in to it later" {
    on_machine head systemctl stop ssh.service
    run drover rotate ssh-key
    on_machine head systemctl start ssh.service
    assert_equal "$status" 1
    assert_equal "$(grep -o '^Not done: [^:]*' <<<"$output")" 'Not done: head'
    assert_contains "$(files_with_old_key head)" /root/.ssh/authorized_keys

    api POST /api/v1/machines/head/check '{}'
    wait_for_machine head in_use
    assert_json '[.findings[] | select(.severity == "error")]' '[]'
}

@test "a key that Drover cannot remove keeps the rotation open" {
    on_machine head sh -c 'cp /root/.ssh/authorized_keys /etc/ssh/managed && chmod 644 /etc/ssh/managed &&
        printf "%s\n" "AuthorizedKeysCommand /bin/cat /etc/ssh/managed" "AuthorizedKeysCommandUser nobody" \
            >/etc/ssh/sshd_config.d/managed.conf && systemctl restart ssh.service'
    run drover rotate ssh-key
    on_machine head sh -c 'rm /etc/ssh/managed /etc/ssh/sshd_config.d/managed.conf && systemctl restart ssh.service'
    assert_contains "$output" 'Not done: head: It still accepts the old key'
}

@test "the next run ends it, and the new key outlasts the cluster" {
    on_machine spare systemctl restart ssh.service # which forgets the refusals that it holds against the console
    drover rotate ssh-key
    assert_equal "$(on_login demo srun echo still)" still
    end_cluster demo
    local name
    for name in head work1; do
        api POST /api/v1/machines/$name/check '{}'
        wait_for_machine $name free
    done
    for name in head work1 spare; do
        assert_equal "$(files_with_old_key $name)" ''
    done
    assert_equal "$(on_machine work1 stat -c '%U %a' /home/ops/.ssh/authorized_keys)" 'ops 600'
}
