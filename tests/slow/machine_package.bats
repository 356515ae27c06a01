#!/usr/bin/env bats
# Local nodes under the package's own units, with their image built there. The tests build on each other.
bats_require_minimum_version 1.5.0
load ../machines/support/all
load ../machines/support/installed
load ../support/changes
load support/online

setup_file() {
    local port
    port=$(free_port)
    make_online_machine /var/lib/drover-console /var/cache/drover-console
    boot_online_machine
    listen_on_loopback "$port"
    install_package "$checkout"/build/drover_*.deb
    use_console 127.0.1.1 "$port"
}

teardown() { show_console_log; }

@test "enabling the keeper is all that a local cluster needs" {
    on_machine console systemctl enable --now drover-keeper
    submit_cluster demo '{"workers": 1}'
    wait_until 600 status_is_one_of demo Running Failed
    wait_for_status demo Running
    assert_equal "$(on_login demo 'srun --gres=gpu:2 printenv CUDA_VISIBLE_DEVICES')" 0,1
    assert_contains "$(on_login demo 'cat /proc/self/status')" $'NoNewPrivs:\t0'
    run -0 drover doctor
    assert_contains "$output" 'They can run on this host'
    assert_contains "$(drover local list)" worker-1
}

@test "a job runs on through an upgrade, and the old keeper serves the new runner" {
    start_job demo
    install_package "$(later_package)"
    change demo scale '{"workers": 2}'
    assert_undisturbed demo "$job"
    end_job demo "$job"
}

@test "the nodes come back with their service, and end when the package is removed" {
    on_login demo 'echo kept >/shared/file'
    on_machine console systemctl restart drover-keeper
    wait_until 120 on_login demo 'grep kept /shared/file'
    apt_on_console remove drover
    refute on_machine console pgrep 'drover|s6-svscan'
    on_machine console sh -c 'grep kept /var/lib/drover-console/local/volumes/*/file'
}
