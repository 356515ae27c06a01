# Slurm's uid has to agree only within a cluster.
load ../machines/support/all

setup_file() {
    start_lab
    start_console
    boot_machines head odd plain
    add_site
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "a cluster goes round a uid that is taken, and passes over a machine whose slurm has another" {
    on_machine head useradd --system --key SYS_UID_MAX=64030 --uid 64030 archive
    on_machine odd useradd --system --uid 901 slurm
    register_machine head service
    register_machine odd lab-cpu
    register_machine plain lab-cpu
    local name
    for name in head odd plain; do wait_for_machine "$name" free; done
    add_volume srv '{"source": "/srv"}'
    create_cluster lab "$(lab_cluster '{"workers": 1}')"
    assert_equal "$(on_login lab 'srun hostname')" plain
    assert_equal "$(on_machine head id -u slurm) $(on_machine plain id -u slurm) $(on_machine head id -u archive)" '64032 64032 64030'
}
