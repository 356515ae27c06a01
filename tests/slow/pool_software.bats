#!/usr/bin/env bats
# Further packages and modules on registered machines, from a stand-in source of the machines' own. The tests build on
# each other.
# shellcheck disable=SC2154 # variables of the support files
load ../machines/support/all
load ../support/changes

setup_file() {
    local name
    start_lab
    "$checkout/tests/support/stand-in-mirror" "$BATS_FILE_TMPDIR/mirror"
    for name in head a; do
        make_machine "$name"
        mkdir -m 755 "$(machine_root "$name")/opt/mirror"
        cp -r "$BATS_FILE_TMPDIR"/mirror/{dists,pool} "$(machine_root "$name")/opt/mirror/"
        echo 'deb [trusted=yes] file:/opt/mirror trixie main' >"$(machine_root "$name")/etc/apt/sources.list.d/own.list"
    done
    boot_machines head a
    on_machine a cp /etc/bash.bashrc /opt/bashrc
    start_console
    add_site
    register_machine head service
    register_machine a lab-cpu
    wait_for_machine head free
    wait_for_machine a free
    add_volume srv '{"source": "/srv"}'
}
teardown_file() { remove_console; }
teardown() { show_console_log && show_machine_logs; }

# assert_not_installed PACKAGE MESSAGE
assert_not_installed() {
    change lab install-packages "{\"packages\": [\"hello\", \"lmod\", \"other\", \"$1\"]}" failed
    assert_contains "$(json .error)" "$2"
    refute on_machine a test -e /usr/bin/other
}

@test "the machines get the packages, and a command over SSH gets Lmod" {
    create_cluster lab "$(lab_cluster '{"workers": 1, "packages": ["hello", "lmod"]}')"
    assert_equal "$(on_login lab 'hello; srun --chdir=/ hello' | xargs)" 'greeting greeting'
    assert_equal "$(on_login lab 'module avail')" 'avail in /shared/modulefiles'
    on_machine a test -e /etc/profile.d/drover-modules.sh
}

@test "a list that is misspelt, or would touch Slurm or the driver, installs nothing beside a running job" {
    start_job lab
    assert_not_installed lib.+d 'No package source has lib.+d. Check the spelling'
    assert_not_installed rival 'would remove slurmd'
    assert_not_installed needs-libcuda 'would bring libcuda1, a part of the NVIDIA driver'
    change lab install-packages '{"packages": ["lmod", "other"]}'
    assert_equal "$(on_machine a sh -c 'hello; other' | xargs)" 'greeting other'
    assert_undisturbed lab "$job"
}

@test "release takes the modules' files away, and leaves the packages" {
    end_cluster lab
    assert_released head a
    on_machine a cmp /etc/bash.bashrc /opt/bashrc
    assert_equal "$(on_machine a other)" other
}
