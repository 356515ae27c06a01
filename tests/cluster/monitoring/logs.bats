# shellcheck disable=SC2154 # `code` is from the support files
load ../../support/all

setup_file() {
    start_console
    create_cluster logged '{"workers": 1}'
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# log_has QUERY TEXT
log_has() {
    api GET "/clusters/logged/logs?$1"
    json --exit-status --arg text "$2" 'any(.items[]; .text | contains($text))' >/dev/null
}

append_on_worker() {
    on_node logged worker-1 bash -c "$1 >>/var/log/slurm/slurmd.log"
}

@test "each role's log arrives, and the provisioning output" {
    on_login logged true
    wait_until 60 log_has 'node=controller&q=slurmctld+version' 'slurmctld version'
    wait_until 60 log_has 'node=controller&log=slurmdbd' 'slurmdbd version'
    wait_until 60 log_has 'node=login' 'Accepted publickey for root'
    wait_until 60 log_has 'node=worker-1' 'slurmd version'
    log_has 'q=passed' 'worker-1: passed'
}

@test "slurmctld does not complain of Debian's plugstack.conf, and srun still follows its wildcard" {
    api GET '/clusters/logged/logs?node=controller&q=plugstack'
    assert_json .total 0
    # shellcheck disable=SC2016 # the node's shell expands it
    assert_contains "$(on_node logged worker-1 sh -c 'file=/etc/slurm/plugstack.conf.d/absent.conf
        echo required /absent.so >$file; srun --help 2>&1; rm $file')" /absent.so
}

@test "an unknown node or log is refused by name" {
    api GET '/clusters/logged/logs?node=worker-9'
    assert_json '.errors[0].field' node
    api GET '/clusters/logged/logs?node=worker-1&log=slurmctld'
    assert_json '.errors[0].message' 'The logs here are: slurmd, munge, provisioning'
}

@test "odd bytes and markup stay text, and each line comes once" {
    append_on_worker "printf '<script>odd \\377\\0 100%%\\n'"
    wait_until 60 log_has 'node=worker-1&q=100%25' '<script>odd �� 100%'
    append_on_worker 'echo afterwards'
    wait_until 60 log_has 'node=worker-1' afterwards
    api GET '/clusters/logged/logs?node=worker-1&q=odd'
    assert_json .total 1
}

@test "a flood is cut to its end, and a rotated file is read from its start" {
    append_on_worker 'seq 1000000'
    wait_until 60 log_has 'node=worker-1' 1000000
    assert_json .total 5000
    on_node logged worker-1 bash -c 'echo rotated >/var/log/slurm/slurmd.log'
    wait_until 60 log_has 'node=worker-1' rotated
}

@test "lines that were written just before logrotate ran are kept" {
    append_on_worker 'seq -f "filler %g" 50'
    wait_until 60 log_has 'node=worker-1' 'filler 50'
    id=$(cluster_id logged)
    stop_console
    run drover local enter "$id" worker-1 bash -ec 'echo last words >>/var/log/slurm/slurmd.log
        logrotate --force --state /tmp/rotation /var/lib/drover/kit/logrotate.conf
        echo first words >>/var/log/slurm/slurmd.log'
    resume_console
    assert_equal "$status $output" '0 '
    wait_until 60 log_has 'node=worker-1&q=words' 'first words'
    assert_json '[.items[].text]' '["last words","first words"]'
}

@test "logs outlive the nodes" {
    api POST /clusters/logged/actions/terminate
    wait_for_status logged Terminated
    log_has 'node=worker-1' rotated
    assert_answers_match_openapi
}
