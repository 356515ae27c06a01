#!/usr/bin/env bats
# The README's first steps from the last commit, on a clean machine, as an ordinary user with sudo.
bats_require_minimum_version 1.5.0
load ../machines/support/all
load ../machines/support/installed
load ../support/changes
load support/online

# as_user COMMAND_LINE
as_user() {
    on_machine console runuser --login ops --command "$1" </dev/null
}

setup_file() {
    make_online_machine /home
    git clone --quiet --bare --no-hardlinks "$checkout" "$(machine_root console)/srv/drover.git"
    boot_online_machine
    apt_on_console --no-install-recommends install git make
    on_machine console chown --recursive ops /srv/drover.git
    as_user 'git clone --quiet file:///srv/drover.git'
}

teardown() {
    tail -n 30 "$LAB/run.log"
}

run_has_settled() {
    grep -q '^Its data is in' "$LAB/run.log" || process_gone "$1"
}

@test "make run reaches a job, and leaves no server of Debian's running" {
    local port link
    port=$(free_port)
    CONSOLE=$BATS_TEST_TMPDIR URL=http://127.0.0.1:$port
    as_user "cd drover && DROVER_PORT=$port DROVER_LOCAL_OUTBOUND=off make run" >"$LAB/run.log" 2>&1 3>&- 4>&- &
    wait_until 1500 run_has_settled $!
    link=$(grep -oE "$URL/set-password\S+" "$LAB/run.log")
    open_form "${link#"$URL"}"
    post_form /set-password "token=${link#*token=}" "password=$PASSWORD" "confirmation=$PASSWORD"
    assert_code 303

    TOKEN=$(as_user 'drover/build/drover token create --user admin')
    create_cluster demo
    assert_equal "$(on_login demo 'srun -N2 --gres=gpu:2 printenv CUDA_VISIBLE_DEVICES' | xargs)" '0,1 0,1'
    as_user 'drover/build/drover doctor'
    refute on_machine console systemctl is-active --quiet nginx
    as_user 'cd drover && make stop'
    refute on_machine console pgrep 'drover|s6-svscan|postgres|nginx'
}

@test "make deb works there, and so do the manual's steps without a package" {
    as_user 'cd drover && make deb'
    assert_contains "$(as_user 'dpkg-deb --contents drover/build/drover_*.deb')" lib/systemd/system/drover-web.service

    listen_on_loopback "$(free_port)"
    as_user 'cd drover && sudo make install'
    run -0 as_user 'sudo drover-setup'
    assert_contains "$output" /set-password?token=
    as_user 'sudo systemctl enable --now drover-web drover-runner && sudo drover doctor'
}
