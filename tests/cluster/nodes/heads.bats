# Reboot and Replace of the login node, and Reboot of the controller. The tests build on each other.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # variables of the support files, and of remote shells
load ../../support/all
load ../../support/changes
load ../../support/members

export MEMBERS_CLUSTER=demo

setup_file() {
    start_console
    create_cluster demo '{"workers": 1}'
    add_member ada
    start_job demo
    export RUNNING_JOB=$job
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# ask NODE ACTION [JSON]: sets `operation`.
ask() {
    api POST "/clusters/demo/nodes/$1/$2" "${3:-"{}"}"
    assert_code 202
    operation=$(json .operation)
}

nodes_are() {
    api POST /clusters/demo/refresh
    api GET /clusters/demo/nodes
    json --exit-status "$1" >/dev/null
}

# The address, the port and the key that a client meets there.
way_in() {
    api GET /clusters/demo
    json --compact-output .ssh
    ssh-keyscan -t ed25519 -p "$(json .ssh.port)" "$(json .ssh.host)" 2>/dev/null | grep -v '^#'
}

# start_srun NAME: sets `job`.
start_srun() {
    on_login demo "setsid srun --job-name=$1 sh -c 'until [ -e /shared/end-demo-\$SLURM_JOB_ID ]; do sleep 0.2; done' \
        </dev/null &>/dev/null &"
    wait_until 60 on_login demo "squeue --noheader --states=RUNNING --name=$1 | grep -q ."
    job=$(on_login demo "squeue --noheader --name=$1 --format=%i")
}

# previews_jobs ACTION JOBS
previews_jobs() {
    api POST /clusters/demo/refresh
    api POST "/clusters/demo/nodes/login/$1?dry_run=true" '{}'
    [[ $(json '[.preview.jobs[].id] | join(" ")') == "$2" ]]
}

previews_session_of() {
    api POST /clusters/demo/refresh
    api POST '/clusters/demo/nodes/login/reboot?dry_run=true' '{}'
    [[ $(json '.preview.warnings[]') == *"At work there, at the last reading: $1."* ]]
}

@test "both nodes are shown beside the workers, and not among them" {
    wait_until 60 nodes_are '.controller.health == "Healthy" and .login.health == "Healthy"'
    assert_json '[.total, .items[].name, .controller.name, .login.name] | join(" ")' '1 worker-1 controller login'
    sign_in admin
    browse /projects/default/clusters/demo/nodes
    assert_contains "$body" /nodes/login/replace
    browse /projects/default/clusters/demo/nodes/login/replace
    assert_contains "$(page_text)" 'It keeps its SSH host key.'
}

@test "a reboot of the controller keeps a job that was submitted just before, and those that run" {
    start_srun through-reboot
    waiting=$(on_login demo 'sbatch --parsable --hold --wrap true')
    before=$(on_node demo controller stat --dereference --format %i-%Y /proc/1)
    ask controller reboot
    finish "$operation"
    refute assert_equal "$(on_node demo controller stat --dereference --format %i-%Y /proc/1)" "$before" 2>/dev/null
    assert_equal "$(job_field demo "$waiting" State)" PENDING
    assert_undisturbed demo "$RUNNING_JOB"
    assert_undisturbed demo "$job"
}

@test "a reboot of the login node names the job of an srun, and waits for it" {
    job=$(on_login demo 'squeue --noheader --name=through-reboot --format=%i')
    wait_until 60 previews_jobs reboot "$job"
    as_member ada 'setsid sleep 600 </dev/null &>/dev/null &'
    wait_until 60 previews_session_of ada
    stale=$(json .preview.id)
    ask login reboot
    wait_until 60 waits_in_step "$operation" wait
    assert_json '.steps[0].note' "Waiting for srun and salloc. Jobs: $job"
    api POST /clusters/demo/nodes/login/replace '{}'
    assert_code 409
    end_job demo "$job"
    finish "$operation"
    assert_equal "$(job_field demo "$job" State)" COMPLETED
    wait_until 60 previews_jobs reboot ''
    api POST /clusters/demo/nodes/login/reboot "{\"preview\": \"$stale\"}"
    assert_code 409
}

@test "a living login node is replaced at once if asked, and its files are kept" {
    before=$(way_in)
    on_login demo 'echo thesis >/root/notes'
    start_srun in-the-way
    ask login replace '{"when": "now"}'
    finish "$operation"
    assert_equal "$(way_in)" "$before"
    on_login demo 'test ! -e /root/notes'
    assert_equal "$(cat "$DROVER_HOME/local/clusters/$(cluster_id demo)"/held/login-*/disk/root/notes)" thesis
    wait_until 60 job_is demo "$job" CANCELLED
}

@test "a login node that lost its disks never boots, and its replacement is the same to those who use it" {
    before=$(way_in)
    ledger=$(sql 'select meters from meters')
    as_member ada 'echo kept >notes'
    drover local fail "$(cluster_id demo)" login lost
    run drover local boot "$(cluster_id demo)" login
    assert_equal "$status" 1
    assert_contains "$output" 'Its disks are destroyed'
    wait_until 60 nodes_are '.login.health == "No data"'
    assert_equal "$(sql "select count(*) from login_host_keys where sealed_keys not like '%LS0tLS1CRUdJT%'")" 1

    ask login replace
    finish "$operation"
    assert_equal "$(way_in)" "$before"
    assert_equal "$(as_member ada 'cat notes && srun id --user --name' | xargs)" 'kept ada'
    assert_undisturbed demo "$RUNNING_JOB"
    wait_until 60 nodes_are '.login.health == "Healthy"'
    api GET /clusters/demo
    assert_json '.partly_applied | tojson' '[]'
    assert_equal "$(sql 'select meters from meters')" "$ledger"
}

@test "a controller that is off is rebooted, and with the cluster its held disks and its keys go" {
    drover local fail "$(cluster_id demo)" controller off
    ask controller reboot
    finish "$operation"
    assert_undisturbed demo "$RUNNING_JOB"
    change demo terminate
    assert_equal "$(sql 'select count(*) from login_host_keys')" 0
    refute test -e "$DROVER_HOME/local/clusters/$(cluster_id demo)/held"
}
