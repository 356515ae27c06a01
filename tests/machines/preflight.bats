# shellcheck disable=SC2154 # the helpers set code and body
# Registration and preflight on real machines: `front` is the jump host, and `back` is reached through it, by sudo.
bats_require_minimum_version 1.5.0
load support/all
load support/doctor

setup_file() {
    start_lab
    start_console
    boot_machines front back
    hide_behind_jump_host back
    add_site
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# settled METHOD NAME PATH [JSON]: a change to a machine, and the check that follows it.
settled() {
    api "$1" "/api/v1/machines/$2$3" "${4:-}"
    assert_code 200
    wait_until 120 machine_is_settled "$2"
}

register() {
    api POST /api/v1/machines "$(jq --arg name "$1" --arg address "$(machine_address "$2")" \
        '{$name, $address, site: "lab", plan: "lab-cpu"} + .' <<<"$3")"
    assert_code 201
    wait_until 120 machine_is_settled "$1"
}

accept_key() {
    settled POST "$1" /accept-key "{\"fingerprint\": \"$(machine_fingerprint "$2")\"}"
}

# assert_finding CHECK SEVERITY TEXT
assert_finding() {
    local found
    found=$(json ".findings[] | select(.check == \"$1\" and .severity == \"$2\") | .fault + \" \" + .fix")
    [[ $found == *"$3"* ]] || fail "expected the $2 $1 to say '$3' in: $(json .findings)"
}

logins() {
    on_machine "$1" journalctl --quiet --unit ssh | grep -c 'Accepted publickey' || true
}

change_host_key() {
    on_machine "$1" sh -c 'cd /etc/ssh && rm ssh_host_ed25519_key* &&
        ssh-keygen -q -t ed25519 -N "" -f ssh_host_ed25519_key && systemctl restart ssh'
}

@test "nothing logs in before the host key is accepted, and only its own fingerprint accepts it" {
    trust_console front
    register front front '{}'
    assert_json .state unaccepted
    assert_json .offered_key.fingerprint "$(machine_fingerprint front)"
    api POST /api/v1/machines/front/accept-key "{\"fingerprint\": \"$(machine_fingerprint back)\"}"
    assert_code 422
    assert_equal "$(logins front)" 0

    accept_key front front
    assert_json .state free
    assert_json .hardware.cpus "$(on_machine front nproc)"
    assert_json .hardware.release "$MACHINE_RELEASE"
    assert_json .node_address "$(machine_address front)"
    assert_finding names warning 'front resolves its own name, front, to 127.0.1.1'
    (($(logins front) > 0))
}

@test "through a jump host, both keys are pinned, and a missing key or sudo is named" {
    local jump
    jump=root@$(machine_address front)
    register back back "{\"user\": \"ops\", \"fingerprint\": \"$(machine_fingerprint back)\"}"
    assert_finding reachability error 'back does not answer over SSH'

    settled PATCH back '' "{\"jump_host\": \"$jump\"}"
    assert_json .offered_key.of jump_host
    accept_key back front
    assert_json .fingerprint "$(machine_fingerprint back)"
    assert_finding login error authorized_keys

    trust_console back ops
    on_machine back mv /etc/sudoers.d/ops /etc/ops
    settled POST back /check
    assert_finding sudo error NOPASSWD

    on_machine back mv /etc/ops /etc/sudoers.d/ops
    settled POST back /check
    assert_json .state free
    assert_json .node_address "$(machine_address back)"
}

@test "one machine registered twice is caught" {
    register again front "{\"jump_host\": \"$(machine_address front)\", \"fingerprint\": \"$(machine_fingerprint front)\",
        \"jump_fingerprint\": \"$(machine_fingerprint front)\"}"
    assert_finding duplicate error 'again has the same host key or machine id as front'
    api DELETE /api/v1/machines/again
    assert_code 204
}

@test "each fault of a machine is named with its fix, and a Slurm of its own is left alone" {
    on_machine back bash -e <<'EOT'
useradd --system --uid 901 slurm 2>/dev/null
useradd --uid 20001 researcher1
printf '#!/bin/sh\nexec /bin/date --date "+10 minutes" "$@"\n' >/usr/local/bin/date
echo own >/usr/local/sbin/slurmd
chmod +x /usr/local/bin/date
mount -t tmpfs -o size=1m full /var/log
systemd-run --quiet --unit squatter systemd-socket-activate --listen 6818 true
until ss -Hltn | grep -q :6818; do :; done
EOT
    settled POST back /check
    assert_json .state failing
    assert_finding uids warning 'back has the user slurm with uid 901'
    assert_finding uids error 'researcher1 (20001)'
    assert_finding clock error 'back has a clock that is 10 minutes ahead'
    assert_finding disk error 'back has a full disk'
    assert_finding ports error 'port 6818 in use by systemd-socket'
    assert_finding slurm error 'did not install: /usr/local/sbin/slurmd'
    assert_equal "$(on_machine back cat /usr/local/sbin/slurmd)" own
    api GET /plans
    assert_json '.items[] | select(.name == "lab-cpu") | .free_nodes' 1

    on_machine back sh -ec 'userdel slurm; userdel researcher1; umount /var/log; systemctl stop squatter
        rm /usr/local/bin/date /usr/local/sbin/slurmd'
    settled POST back /check
    assert_json .state free
}

@test "doctor reaches a registered machine as the console does, by its plan, and records nothing" {
    local before
    before=$(sql 'select md5(string_agg(m::text, chr(10) order by id)) from machines m')
    run -0 drover doctor --machine back
    assert_contains "$output" "with the console's key as ops@$(machine_address back):22 through root@"
    assert_contains "$output" 'Ready: 0 faults'
    run -1 drover doctor --machine back --plan local-gpu8
    assert_contains "$output" 'back has 0 of the 8 GPUs that the plan local-gpu8 promises'
    assert_equal "$(sql 'select md5(string_agg(m::text, chr(10) order by id)) from machines m')" "$before"
}

@test "doctor tries a server through the operator's own ssh, without a console, and says why it cannot" {
    own_ssh Rack1 front
    run -3 lone_doctor --machine ops@Rack1
    assert_contains "$output" 'Rack1 has a host key that your ssh does not know'
    know_host front
    run -3 lone_doctor --machine ops@Rack1
    assert_contains "$output" 'does not let your ssh in'
    authorize front ops "$(<"$OWN_SSH/key.pub")"
    run -3 lone_doctor --machine ops@Rack1:1
    assert_contains "$output" 'Connection refused'
    run -0 lone_doctor --machine ops@Rack1:22 --plan service
    assert_contains "$output" 'Rack1, through your own ssh'
}

@test "doctor leaves no file or device on a server, and its report names nothing and gives the same verdict" {
    local before verdict report=$BATS_TEST_TMPDIR/front.report
    add_meddling_smi front
    on_machine front sh -c 'echo "Acquire::http::Proxy \"http://ops:hunter2@proxy\";" >/etc/apt/apt.conf.d/proxy'
    before=$(traces_on front)
    run -0 lone_doctor --machine ops@Rack1 --save "$report"
    assert_equal "$(traces_on front)" "$before"
    assert_contains "$output" '1 x Stand-in GPU'
    verdict=$(grep -E '^(warning|FAULT|Ready)' <<<"$output" | cut -c 1-22)

    assert_contains "$(<"$report")" 'Serial Number'
    refute grep -iE -e "front|rack1|ops|hunter2|10\.77\.|5ec5ec|train\.py|$(on_machine front cat /etc/machine-id)" "$report"
    run -0 lone_doctor --report "$report"
    assert_equal "$(grep -E '^(warning|FAULT|Ready)' <<<"$output" | cut -c 1-22)" "$verdict"
    run -3 lone_doctor --machine ops@Rack1 --save "$report"
    assert_contains "$output" 'exists already'
    on_machine front rm /usr/bin/nvidia-smi /etc/apt/apt.conf.d/proxy
}

@test "NVIDIA's programs are run without the right to load a module" {
    local rights
    rights=$(bash "$checkout/templates/node/preflight/harmless.sh" awk '$1 == "CapBnd:" { print $2 }' /proc/self/status)
    assert_equal "$((16#$rights >> 16 & 1))" 0
}

@test "a changed key of a machine or its jump host stops logins and asks" {
    local before
    change_host_key back
    before=$(logins back)
    settled POST back /check
    assert_json .state unaccepted
    assert_json .offered_key.changed true
    assert_finding host_key error 'The key has changed'
    run -3 drover doctor --machine back
    assert_contains "$output" 'The key has changed'
    assert_equal "$(logins back)" "$before"
    accept_key back back
    assert_json .state free

    change_host_key front
    settled POST back /check
    assert_finding host_key error "The jump host of back offers the host key $(machine_fingerprint front)"
    accept_key back front
    assert_json .state free
}

@test "the answers match the API's description" {
    assert_answers_match_openapi
}
