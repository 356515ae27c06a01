#!/usr/bin/env bats
# The package's life on a clean machine that has no checkout: install, work, upgrade, remove. The tests build on each other.
bats_require_minimum_version 1.5.0
load support/all
load support/installed
load ../support/backup
load ../support/changes

setup_file() {
    start_lab
    make_machine console
    echo "deb [trusted=yes] file:/mnt $MACHINE_RELEASE main" >"$(machine_root console)/etc/apt/sources.list"
    power_on console --bind-ro="$PACKAGE_MIRROR/mirror:/mnt"
    boot_machines head work1
    await_machines console
    apt_on_console update
    install_package "$checkout"/build/drover_*.deb >"$LAB/install.log" || fail "$(tail -n 40 "$LAB/install.log")"
    grep -q set-password "$LAB/install.log" || fail "$(tail -n 40 "$LAB/install.log")"
    use_console "$(machine_address console)" 443
}

teardown() { show_console_log && show_machine_logs; }

console_answers() {
    request /healthz 2>/dev/null
    [[ $code == 200 ]]
}

@test "installing prints a link, which sets the first password over TLS" {
    local link
    link=$(grep -oE 'https://console/set-password\?token=[-_A-Za-z0-9]+' "$LAB/install.log")
    open_form "/${link#https://*/}"
    post_form /set-password "token=${link#*token=}" "password=$PASSWORD" "confirmation=$PASSWORD"
    assert_code 303
    sign_in
    assert_contains "$(header set-cookie)" Secure
    URL=http://$(machine_address console) request /sign-in --header 'Host: console'
    assert_equal "$code $(header location)" '301 https://console/sign-in'
}

@test "local plans say that their service is off" {
    browse /projects/default/create-cluster
    assert_contains "$(page_text)" 'Local nodes are turned off. An operator turns them on with: sudo systemctl enable --now drover-keeper'
    assert_equal "$(on_machine console systemctl is-enabled drover-keeper)" disabled
}

@test "the installed console creates a cluster on registered machines, which runs a job" {
    add_site
    register_machine head service
    register_machine work1 lab-cpu
    wait_for_machine head free
    wait_for_machine work1 free
    add_volume srv '{"source": "/srv"}'
    create_cluster lab "$(lab_cluster '{"workers": 1}')"
    assert_equal "$(on_login lab 'srun hostname')" work1
}

@test "only root and the services get at the console's secrets, and the services are confined" {
    local name pid
    run -1 on_machine console runuser -u ops -- drover token create --user admin
    assert_contains "$output" 'Use sudo'
    for name in /etc/drover/drover.conf /var/lib/drover-console/secret.key /run/drover-web/fastcgi.sock; do
        refute on_machine console runuser -u ops -- test -r "$name"
    done
    refute on_machine console runuser -u drover -- test -r /etc/drover/tls/key.pem
    for name in web runner; do
        pid=$(on_machine console systemctl show --value --property MainPID "drover-$name")
        assert_contains "$(on_machine console cat "/proc/$pid/status")" $'NoNewPrivs:\t1'
        refute on_machine console nsenter --target "$pid" --mount touch /etc/changed
        on_machine console systemd-analyze security --threshold=20 "drover-$name" >/dev/null
    done
}

@test "doctor passes it, and names the fixes for a stopped service and a closed socket" {
    run -0 drover doctor
    assert_contains "$output" 'Running and enabled: nginx, drover-web, drover-runner'
    assert_contains "$output" 'It is self-signed'

    on_machine console systemctl stop drover-runner
    on_machine console chgrp drover /run/drover-web
    run -1 drover doctor
    assert_contains "$output" 'Fix: sudo systemctl enable --now drover-runner'
    assert_contains "$output" 'cannot reach the web workers'
    assert_contains "$output" 'sudo drover-setup'
    on_machine console sh -c 'systemctl enable --now drover-runner && drover-setup'
    wait_until 30 drover doctor
}

@test "doctor examines a machine in use under sudo, and without sudo still works, through the caller's own ssh" {
    run -0 drover doctor --machine work1 --save /root/work1.report
    assert_contains "$output" 'The registered machine work1'
    run -0 drover doctor --report /root/work1.report
    assert_equal "$(on_machine console find /var/lib/drover-console/ssh ! -user drover)" ''
    run -3 on_machine console runuser -u ops -- drover doctor --machine "$(machine_address work1)"
    assert_contains "$output" "Only root may read the console's records"
    assert_contains "$output" 'has a host key that your ssh does not know'
}

@test "an upgrade migrates, and keeps the settings, the key, the certificate and a running job" {
    start_job lab
    on_machine console sh -c 'echo "web_workers = 3" >>/etc/drover/drover.conf'
    run -0 install_package "$(later_package)"
    assert_lacks "$output" set-password
    assert_equal "$(sql 'select count(*) from later')" 0
    assert_equal "$(on_machine console pgrep --count --exact drover-web)" 3
    browse /projects/default/clusters
    assert_code 200
    assert_undisturbed lab "$job"
}

@test "a backup brings back a lost database and key" {
    drover backup /var/backups/drover/last.tar
    on_machine console sh -ec 'systemctl stop drover-web drover-runner
        runuser -u postgres -- psql --quiet --command "drop database drover" --command "create database drover owner drover"
        rm /var/lib/drover-console/secret.key
        drover restore - </var/backups/drover/last.tar
        systemctl start drover-web drover-runner'
    wait_until 30 status_is_one_of lab Running
    finish_check lab succeeded
}

@test "a purge leaves nginx working and the data in place, and a new install manages the cluster after a reboot" {
    apt_on_console purge drover
    refute on_machine console pgrep --uid drover
    on_machine console nginx -t
    install_package "$LAB/later.deb"
    reboot_machines console
    wait_until 60 console_answers
    change lab restart-login
}

# start_entry NAME ARGUMENT...: as a container's first process would, with the image's environment.
start_entry() {
    on_machine console systemd-run --quiet --unit "$1" --setenv DROVER_LOCAL_NODES=off /usr/local/bin/drover-entry "${@:2}"
}

entry_has_said() {
    [[ $(on_machine console journalctl --unit drover-entry) == *"$1"* ]]
}

@test "the Docker image's entry script waits for Postgres, makes a certificate and prints the first link" {
    on_machine console install /dev/stdin /usr/local/bin/drover-entry <"$checkout/docker/entry"
    sql 'update users set password_hash = null'
    on_machine console sh -c 'systemctl stop nginx drover-web drover-runner "postgresql@*" &&
        rm -r /etc/drover/tls /run/drover-web && chown root: /var/lib/drover-console'
    run -1 on_machine console env DROVER_WEB_WORKERS=0 /usr/local/bin/drover-entry console
    assert_contains "$output" 'web_workers must be a whole number'

    start_entry drover-entry console
    start_entry drover-entry-nginx nginx
    wait_until 60 entry_has_said 'Waiting for Postgres'
    on_machine console systemctl restart postgresql
    wait_until 60 console_answers
    entry_has_said 'one-time link: https://console/set-password?token='
    assert_equal "$(on_machine console ps -o user= -C drover-runner)" drover
    api GET /plans
    assert_contains "$(json '.items[] | select(.name == "local-cpu") | .unavailable')" "turned off in this console's settings"
    # A container has no systemd.
    on_machine console unshare --mount sh -c 'mount -t tmpfs none /run/systemd && /usr/local/bin/drover-entry doctor'
}
