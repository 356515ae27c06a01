# shellcheck disable=SC2154 # variables of the other support files
# A scenario for each kind of operation, named after it: it strikes every step and checks the operation's own outcome.
# Unless it says otherwise, it starts from the one-worker cluster of create_subject.

scenario_create() {
    strike create submit_subject "$@"
    assert_sound
    assert_runs_a_job worker-1
    assert_contains "$(inside login scontrol show config | grep -i '^Prolog')" drover
}

# end_subject KIND METHOD PATH [JSON]
end_subject() {
    local pids=()
    [[ ${LAB:-} ]] || mapfile -t pids < <(node_pids lab | with_start_times)
    strike "$1" ask "${@:2}"
    assert_gone "${pids[@]}"
}

scenario_terminate() {
    end_subject terminate POST /actions/terminate '{}'
    assert_equal "$(cluster_status lab)" Terminated
}

scenario_delete() {
    end_subject delete DELETE ''
    api GET /clusters/lab
    assert_code 404
}

scenario_update-ssh-keys() {
    add_key desktop
    strike update-ssh-keys ask POST /actions/update-ssh-keys '{"ssh_keys": ["laptop", "desktop"]}'
    SSH_KEY=desktop on_login lab true
    assert_sound
}

# The image has the package, so that nothing is downloaded.
scenario_install-packages() {
    strike install-packages ask POST /actions/install-packages '{"packages": ["munge"]}'
    assert_sound
}

ask_registries() {
    api POST /registries '{"address": "registry.invalid", "username": "robot", "password": "token"}'
    assert_code 201
    wait_until 60 sql_holds "exists (select from operations where kind = 'registries')"
    operation=$(sql "select id from operations where kind = 'registries'")
}

scenario_registries() {
    strike registries ask_registries
    inside worker-1 grep -q registry.invalid /var/lib/drover/registries/containers/auth.json
    assert_sound
}

worker_is_idle() {
    [[ $(inside controller sinfo --noheader --Node --partition=main --format=%T) == idle ]]
}

# The worker is drained for an earlier check, so this one has to open it. A check passes over a worker with a job.
scenario_check() {
    end_long_job
    wait_until 60 long_job_ran_once
    sql "update clusters set auto_repair = 'off'" >/dev/null
    inside controller scontrol update NodeName=worker-1 State=DRAIN 'Reason=Drover: failed a check: earlier'
    strike_undo check each ask POST /actions/check '{"level": 2}'
    assert_equal "$(inside controller sinfo --noheader --Node --format=%E)" 'Drover: failed a check: earlier'
    inside controller scontrol update NodeName=worker-1 State=RESUME
    wait_until 60 worker_is_idle
    strike check ask POST /actions/check '{"level": 2}'
    assert_equal "$(sql "select count(*), count(distinct test) from check_results where operation_id = $operation")" '4|4'
    assert_equal "$(inside controller squeue --all --noheader --states=all --name="drover-check-$operation" | wc -l)" 1
    assert_lacks "$(inside controller bash -c 'scontrol --all show partitions; scontrol show reservations')" drover-check
    sql "update clusters set auto_repair = 'on'" >/dev/null
    start_long_job
    assert_sound
}

# restart_through_faults KIND NODE DAEMON
restart_through_faults() {
    local before
    before=$(inside "$2" pgrep --oldest --exact "$3(-wlm)?")
    strike "$1" ask POST "/actions/$1" '{}'
    refute assert_equal "$(inside "$2" pgrep --oldest --exact "$3(-wlm)?")" "$before" 2>/dev/null
    assert_sound
}

scenario_restart-cluster() { restart_through_faults restart-cluster controller slurmctld; }
scenario_restart-login() { restart_through_faults restart-login login munged; }
scenario_restart-workers() { restart_through_faults restart-workers worker-1 slurmd; }

scenario_reconfigure() {
    inside controller rm /etc/slurm/slurm.conf
    strike reconfigure ask POST /actions/reconfigure '{}'
    inside controller test -s /etc/slurm/slurm.conf
    strike_undo reconfigure prepare ask POST /actions/reconfigure '{}'
    assert_sound
}

# ask_configure SECONDS: changes slurm.conf and the prolog, so that every step has work.
ask_configure() {
    ask POST /actions/configure "$(jq -nc --arg seconds "$1" \
        '{extra_conf: "MinJobAge=\($seconds)", worker_prolog: "#!/bin/sh\n: version \($seconds)\n", if_busy: "beside"}')"
}

assert_configured() {
    assert_equal "$(inside login scontrol show config | awk '$1 == "MinJobAge" { print $3 }')" "$1"
    api GET /clusters/lab/configuration
    assert_contains "$body" "MinJobAge=$1"
}

scenario_configure() {
    strike configure ask_configure 601
    assert_configured 601
    strike_undo configure apply ask_configure 602
    assert_configured 601
    assert_sound
}

# The row is all that a restore leaves for the next start to act on.
ask_recovery() {
    stop_runner
    sql 'insert into restores (backup_taken_at) values (now())'
    start_runner
    wait_until 60 sql_holds "exists (select from operations where kind = 'recover')"
    operation=$(sql "select id from operations where kind = 'recover'")
}

scenario_recover() {
    strike recover ask_recovery
    assert_sound
}

# A runner that starts with another kit than the last one's brings it to the nodes.
ask_kit() {
    stop_runner
    sql "update shipped_kit set digest = 'earlier'"
    start_runner
    wait_until 60 sql_holds "exists (select from operations where kind = 'kit')"
    operation=$(sql "select id from operations where kind = 'kit'")
}

scenario_kit() {
    inside worker-1 rm /var/lib/drover/kit/slurm.sh
    strike kit ask_kit
    inside worker-1 test -s /var/lib/drover/kit/slurm.sh
    assert_sound
}

# The mark is what a change of workers leaves on one that was out of reach.
ask_peers() {
    sql "update nodes set missed_peers_at = now() - interval '1 hour' where name = 'worker-1' and cluster_id = $(cluster_id lab)"
    wait_until 60 sql_holds "exists (select from operations where kind = 'peers')"
    operation=$(sql "select id from operations where kind = 'peers'")
}

scenario_peers() {
    inside worker-1 sh -c 'grep -vw login /etc/hosts >/run/hosts; cat /run/hosts >/etc/hosts'
    strike peers ask_peers
    inside worker-1 grep -qw login /etc/hosts
    assert_sound
}

scenario_members() {
    strike members ask_member grace
    assert_equal "$(inside worker-1 id --user grace)" "$(inside login id --user grace)"
    assert_equal "$(inside login sacctmgr --noheader --parsable2 show associations user=grace format=user)" grace
    assert_sound
}

# ask_folders WRITERS
ask_folders() {
    api PUT /volumes/shared/access "{\"writers\": \"$1\"}"
    assert_code 200
    operation=$(sql "select max(id) from operations where kind = 'folders'")
}

scenario_folders() {
    ask_folders root
    finish "$operation"
    assert_equal "$(inside login stat --format=%a /shared)" 755
    strike folders ask_folders members
    assert_equal "$(inside login stat --format=%a /shared)" 1777
    assert_sound
}

volume_is_healthy() {
    api GET "/volumes/$1"
    [[ $(json .health.state) == healthy ]]
}

add_scratch_volume() {
    api POST /volumes '{"name": "scratch", "site": "local", "kind": "pfs"}'
    wait_until 60 volume_is_healthy scratch
}

ask_mount() {
    ask POST /volumes '{"name": "scratch", "mount_path": "/scratch"}'
}

# assert_mounted 0|1: how often, on every node and in the API.
assert_mounted() {
    local node
    for node in $(nodes_where true); do
        assert_equal "$node $(inside "$node" grep -c ' /scratch ' /proc/1/mountinfo)" "$node $1"
    done
    api GET /clusters/lab/volumes
    assert_json '[.items[] | select(.name == "scratch")] | length' "$1"
    assert_json '[.items[].state] | unique' '["mounted"]'
}

# Leaves /scratch mounted.
scenario_mount() {
    add_scratch_volume
    strike_undo mount mount ask_mount
    assert_mounted 0
    strike mount ask_mount
    assert_mounted 1
    assert_sound
}

# Follows scenario_mount.
scenario_unmount() {
    inside login sh -c 'echo kept >/scratch/file'
    strike_undo unmount unmount ask DELETE /volumes/scratch
    assert_mounted 1
    strike unmount ask DELETE /volumes/scratch
    assert_mounted 0
    ask_mount
    finish "$operation"
    assert_equal "$(inside login cat /scratch/file)" kept
    assert_sound
}

scenario_addresses() {
    local host port
    strike addresses ask POST /network/vpc-ip '{}'
    host=$(sql "select address from addresses where kind = 'vpc'")
    port=$(sql "select ssh_port from clusters where id = $(cluster_id lab)")
    ssh_options
    ssh "${ssh_options[@]}" -p "$port" "root@$host" true
    strike addresses ask DELETE /network/vpc-ip
    assert_equal "$(ss --no-header --listening --tcp "src $host:$port" | grep -c "$host")" 0
    assert_equal "$(sql 'select kind from addresses')" public
    assert_sound
}

scenario_firewall() {
    api POST /security-groups '{"name": "office"}'
    api POST /security-groups/office/rules '{"protocol": "tcp", "ports": "8765", "source": "127.0.8.0/24"}'
    strike firewall ask POST /security-groups '{"name": "office"}'
    assert_contains "$(inside login nft list table inet drover)" 8765
    assert_sound
}

scenario_cache-image() {
    on_login lab 'bash -s /shared/tiny.tar' <"$checkout/tests/support/make-image.sh"
    strike cache-image ask POST /containers '{"name": "tiny", "source": "/shared/tiny.tar"}'
    assert_equal "$(on_login lab 'srun --immediate=60 --chdir=/shared --container=/shared/containers/tiny cat /etc/release')" tiny
    strike_undo cache-image fetch ask POST /containers '{"name": "other", "source": "/shared/tiny.tar"}'
    assert_equal "$(inside login find /shared/containers -maxdepth 1 -name '.draft*')" ''
    assert_sound
}

# Leaves two workers.
scenario_scale-up() {
    strike_undo scale-up test ask POST /actions/scale '{"workers": 2}'
    assert_sound 1
    strike scale-up ask POST /actions/scale '{"workers": 2}'
    assert_sound 2
    assert_runs_a_job worker-2
}

# Needs two workers. The busy one must stay.
scenario_scale-down() {
    strike_undo scale-down waiting ask POST /actions/scale '{"remove": ["worker-1"]}'
    assert_sound 2
    strike scale-down ask POST /actions/scale '{"workers": 1}'
    assert_sound 1
}

# outwait_job KIND COMMAND...: the operation must wait for the job, which then ends by itself.
outwait_job() {
    WHEN_WAITING=end_long_job strike "$@"
    wait_until 60 long_job_ran_once
    start_long_job
    assert_sound
}

scenario_replace() {
    strike_undo replace waiting ask POST /nodes/worker-1/replace '{}'
    assert_sound
    inside worker-1 touch /opt/old-machine
    outwait_job replace ask POST /nodes/worker-1/replace '{}'
    refute inside worker-1 test -e /opt/old-machine
}

worker_has_been_read() {
    api POST '/clusters/lab/nodes/worker-1/reboot?dry_run=true' '{}'
    [[ $code == 200 ]]
}

scenario_reboot-node() {
    wait_until 60 worker_has_been_read
    inside worker-1 touch /run/old-boot
    outwait_job reboot-node ask POST /nodes/worker-1/reboot '{}'
    refute inside worker-1 test -e /run/old-boot
}

scenario_reboot-head() {
    inside controller touch /run/old-boot
    strike reboot-head ask POST /nodes/controller/reboot '{}'
    refute inside controller test -e /run/old-boot
    assert_sound
}

# assert_replaced_once NODE: after the file /opt/old-machine was made on it.
assert_replaced_once() {
    refute inside "$1" test -e /opt/old-machine
    assert_equal "$(sql "select count(*), count(finished_at) from head_swaps s join nodes n on n.id = node_id
                         where n.name = '$1'")" '1|1'
    assert_sound
    assert_runs_a_job worker-1
}

scenario_replace-login() {
    local key
    key=$(sql 'select host_key_fingerprint from clusters')
    inside login touch /opt/old-machine
    strike replace-login ask POST /nodes/login/replace '{}'
    assert_replaced_once login
    assert_equal "$(sql 'select host_key_fingerprint from clusters')" "$key"
}

scenario_replace-controller() {
    local waiting
    waiting=$(inside login sbatch --parsable --hold --chdir=/ --wrap true)
    inside controller touch /opt/old-machine
    strike_undo replace-controller last-copy ask POST /nodes/controller/replace '{}'
    assert_sound
    strike replace-controller ask POST /nodes/controller/replace '{}'
    assert_replaced_once controller
    assert_equal "$(inside login squeue --noheader --jobs="$waiting" --format=%T)" PENDING
}

# scenario_update-image IMAGE: needs two workers, since the first is only the trial.
scenario_update-image() {
    WHEN_WAITING=end_long_job strike update-image ask POST /actions/update-image "{\"image\": \"$1\"}"
    wait_until 60 long_job_ran_once
    start_long_job
    assert_sound 2
    assert_equal "$(sql 'select count(old_image_id) from nodes')" 0
    assert_json .image "$1"
}

# The rest work on the free test machine "a".

# ask_machine WORK: sets `operation`.
ask_machine() {
    api POST "/api/v1/machines/a/$1" '{}'
    [[ $code == 20? ]] || assert_code 202
    operation=$(sql "select max(id) from operations where kind = '${1/check/preflight}'")
}

assert_machine_free() {
    wait_for_machine a free
    assert_at_rest
}

scenario_preflight() {
    strike preflight ask_machine check
    assert_machine_free
}

scenario_clean() {
    sql "update machines set held_reason = 'It could not be cleaned.' where name = 'a'"
    on_machine a sh -c 'mkdir -p /var/lib/drover/munge && touch /var/lib/drover/munge/munge.key'
    strike clean ask_machine clean
    refute on_machine a test -e /var/lib/drover/munge
    assert_machine_free
}

# set_site_command NAME: a command that notes each of its runs in CONSOLE/NAME.
set_site_command() {
    api PATCH /api/v1/sites/lab "$(jq -nc --arg name "$1_command" --arg line "echo ran >>$CONSOLE/$1" '{($name): $line}')"
    assert_code 200
}

boots_of() {
    find "/sys/fs/cgroup/$1" -maxdepth 1 -name 'boot.*' | wc -l
}

machine_has_halted() {
    ! machine_is_up a
}

# A machine that is silent because it is rebooting must not have its power cut.
scenario_reboot() {
    local before
    set_site_command power_cycle
    before=$(boots_of a)
    strike reboot ask_machine reboot
    assert_machine_free
    assert_equal "$(boots_of a)" $((before + 1))

    ask_machine reboot
    wait_until 60 machine_has_halted
    crash_runner true
    count_fault crash_runner 'reboot reboot while the machine is down'
    await_stop succeeded
    assert_machine_free
    assert_equal "$(boots_of a)" $((before + 2))
    refute test -e "$CONSOLE/power_cycle"
}

scenario_power-cycle() {
    set_site_command power_cycle
    strike power-cycle ask_machine power-cycle
    test -s "$CONSOLE/power_cycle"
    assert_machine_free
}

scenario_reimage() {
    set_site_command reimage
    strike reimage ask_machine reimage
    test -s "$CONSOLE/reimage"
    assert_machine_free
}
