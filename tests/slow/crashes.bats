#!/usr/bin/env bats
# Crashes of services, nodes and the whole host, on both releases of Slurm. The tests build on each other.
# shellcheck disable=SC2154,SC2016 # variables of the support files, and of remote shells
load ../support/all
load ../support/changes

STATE=/var/lib/drover

setup_file() {
    start_console
    submit_cluster old '{"image": "v1-slurm22.05-debian12", "auto_repair": "ask"}'
    create_cluster new "{\"image\": \"$NEWER_IMAGE\", \"auto_repair\": \"ask\"}"
    wait_for_status old Running
}
teardown_file() { remove_console; }
teardown() {
    show_console_log
    [[ ${BATS_TEST_COMPLETED:-} ]] || on_both show_slurm
}

show_slurm() {
    inside controller "squeue; sinfo --Node --format='%N %T %E'; tail -n 40 /var/log/drover/slurmctld.log" | sed "s/^/$cluster: /"
}

# on_both FUNCTION: side by side, each with `cluster` set.
on_both() {
    local cluster pid pids=() status=0
    for cluster in old new; do
        "$1" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid" || status=$?
    done
    return "$status"
}

# inside NODE COMMAND_LINE
inside() {
    on_node "$cluster" "$1" bash -ec "$2"
}

# signal_service NODE NAME S6_OPTIONS
signal_service() {
    inside "$1" "s6-svc $3 /run/service/drover-$2"
}

# kill_for_now NODE NAME: it stays down until `signal_service NODE NAME -u`.
kill_for_now() {
    inside "$1" "s6-svc -Ok /run/service/drover-$2; s6-svwait -d -t 60000 /run/service/drover-$2"
}

cut_power() {
    drover local fail "$(cluster_id "$cluster")" "$1" off
}

restore_power() {
    drover local boot "$(cluster_id "$cluster")" "$1"
}

# runs_of JOB: the state of each of its runs, as accounting has them.
runs_of() {
    inside login "sacct --allocations --duplicates --noheader --parsable2 --jobs=$1 --format=State" | cut -d ' ' -f 1 | xargs
}

has_run_as() {
    [[ $(runs_of "$1" 2>/dev/null) == "$2"* ]]
}

works() {
    local id
    id=$(inside login 'timeout 60 srun --nodes=2 --gres=gpu:1 printenv SLURM_JOB_ID' | uniq) && [[ $id ]] &&
        wait_until 60 has_run_as "$id" COMPLETED
}

is_saved() {
    inside controller "grep -qa '$1' $STATE/slurmctld/job_state"
}

# await_saved JOB: until the controller's state on disk is as new as this call. It may have been saved while JOB waited.
await_saved() {
    inside login "scontrol update JobId=$1 Comment=mark-$1-set"
    wait_until 60 is_saved "mark-$1-set"
}

# runs_task JOB NODE...: on any of them. A job is RUNNING from its allocation, before srun has started its tasks.
runs_task() {
    local node
    for node in "${@:2}"; do
        inside "$node" "grep -qsxz SLURM_JOB_ID=$1 /proc/[0-9]*/environ" && return
    done
    return 1
}

# hold NAME COMMAND_LINE: runs it on the login node in a session of its own, and sets `job` once the job NAME runs.
hold() {
    inside login "setsid --fork bash -c '$2' </dev/null &>/dev/null"
    wait_until 60 find_job "$1"
}

find_job() {
    job=$(inside login "squeue --noheader --states=RUNNING --name=$1 --format=%A") && [[ $job ]]
}

queue_is_empty() {
    [[ $(inside login 'squeue --format=%i') == JOBID ]]
}

clear_queue() {
    inside login 'scancel --me'
    wait_until 120 queue_is_empty
}

@test "each service comes back from kill -9 on a cluster that is seconds old, and the running job goes on" {
    kill_services() {
        local service
        start_job "$cluster" --nodes=2
        await_saved "$job"
        for service in controller:{mariadb,slurmdbd,slurmctld,munge} worker-1:{slurmd,munge} login:munge; do
            signal_service "${service%:*}" "${service#*:}" -k
        done
        wait_until 90 works
        assert_undisturbed "$cluster" "$job"
        end_job "$cluster" "$job"
        wait_until 60 has_run_as "$job" COMPLETED
    }
    on_both kill_services
}

@test "a power cut that leaves a job's script empty fails that job alone, with the reason" {
    empty_files() {
        local whole lost held parts running
        start_job "$cluster"
        running=$job
        whole=$(inside login 'sbatch --parsable --hold --output=/dev/null --wrap true')
        lost=$(inside login 'sbatch --parsable --hold --output=/tmp/lost --wrap true')
        held=$(inside login 'sbatch --parsable --hold --wrap true')
        parts=$(inside login 'sbatch --parsable --hold --job-name=the-last -n1 : -n1 --wrap true')
        wait_until 60 is_saved the-last
        kill_for_now controller slurmctld
        inside controller "cd $STATE/slurmctld; truncate --size=0 hash.*/job.{$lost,$held,$parts,$running}/*"
        signal_service controller slurmctld -u
        wait_until 90 job_is "$cluster" "$lost" PENDING
        inside login "scontrol update JobId=$lost ReqNodeList=worker-1; scontrol release $whole,$lost,$parts"
        wait_until 90 has_run_as "$lost" FAILED
        assert_contains "$(inside worker-1 'cat /tmp/lost')" 'was lost when the controller lost power'
        wait_until 90 has_run_as "$parts" FAILED
        wait_until 90 has_run_as "$whole" COMPLETED
        wait_until 60 has_comment "$held" 'was lost'
        assert_undisturbed "$cluster" "$running"
        clear_queue
    }
    has_comment() {
        [[ $(inside login "scontrol show job $1") == *"Comment="*"$2"* ]]
    }
    on_both empty_files
}

@test "cutting the power of a node that does not exist, or failing it in an unknown way, is refused" {
    run drover local fail "$(cluster_id new)" worker-9 off
    assert_equal "$status" 1
    assert_contains "$output" 'has no node worker-9'
    run drover local fail "$(cluster_id new)" login melted
    assert_equal "$status" 1
    assert_contains "$output" '"melted" is no way to fail a node'
    assert_lacks "$(drover local list)" stopped
}

@test "the controller comes back from a power cut in the middle of writing its own files" {
    cut_controller() {
        start_job "$cluster"
        await_saved "$job"
        kill_for_now controller slurmctld
        kill_for_now controller mariadb
        inside controller "cd $STATE; truncate --size=0 slurmctld/clustername mariadb/tc.log
            cd slurmctld; mv job_state job_state.new; : >job_state.old"
        cut_power controller
        refute inside controller true 2>/dev/null
        restore_power controller
        wait_until 90 works
        assert_undisturbed "$cluster" "$job"
        clear_queue
    }
    on_both cut_controller
}

@test "a GPU job that is submitted the moment that slurmctld is back from a crash gets its GPUs, and gives them back" {
    start_at_once() {
        inside login 'scontrol create PartitionName=byhand Nodes=ALL'
        wait_until 60 inside controller "grep -qa byhand $STATE/slurmctld/part_state"
        kill_for_now controller slurmctld
        signal_service controller slurmctld -u
        assert_equal "$(inside login 'timeout 90 srun --quiet --partition=byhand --gres=gpu:2 printenv CUDA_VISIBLE_DEVICES')" 0,1
        inside login 'timeout 90 srun --quiet --nodes=2 --gres=gpu:8 true'
    }
    on_both start_at_once
}

@test "on Slurm 22.05, a worker whose job was completing at root's reconfigure takes jobs again" {
    local cluster=old running
    start_job old --nodelist=worker-2
    running=$job
    job=$(inside login "sbatch --parsable --chdir=/ --output=/dev/null --nodelist=worker-1 \
        --wrap 'trap \"\" TERM; touch /shared/linger; while [ -e /shared/linger ]; do sleep 0.2; done'")
    wait_until 60 inside login 'test -e /shared/linger'
    inside login "scancel $job; scontrol reconfigure"
    job_is old "$job" COMPLETING
    inside login 'rm /shared/linger'
    inside login 'for round in 1 2; do timeout 45 srun --quiet --nodelist=worker-1 --exclusive true; done'
    assert_undisturbed old "$running"
    clear_queue
}

@test "an allocation whose srun ended while slurmctld was away ends, and no other does" {
    abandon() {
        local brief kept=()
        hold idle 'salloc --job-name=idle sleep infinity'
        kept+=("$job")
        hold suspended 'exec srun --job-name=suspended sleep infinity'
        kept+=("$job")
        wait_until 60 runs_task "$job" worker-{1,2}
        inside login 'pkill -STOP -f "^srun --job-name=suspended"'
        hold detached 'salloc --job-name=detached --no-shell'
        kept+=("$job")
        inside login "echo 'while [ -e \$0 ]; do sleep 0.2; done' >/shared/brief-$cluster"
        hold sibling "srun --job-name=sibling sleep infinity & srun --job-name=brief sh /shared/brief-$cluster; wait"
        kept+=("$job")
        wait_until 60 find_job brief
        brief=$job
        wait_until 60 runs_task "$brief" worker-{1,2}
        wait_until 60 runs_task "${kept[-1]}" worker-{1,2}
        await_saved "$brief"
        kill_for_now controller slurmctld
        inside login "rm /shared/brief-$cluster"
        wait_until 180 inside login '! pgrep -f "^srun --job-name=brief" >/dev/null'
        signal_service controller slurmctld -u
        wait_until 90 has_run_as "$brief" CANCELLED
        for job in "${kept[@]}"; do
            assert_undisturbed "$cluster" "$job"
        done
    }
    on_both abandon
}

@test "a login node that boots ends the allocations that it held, and no batch job" {
    cut_login() {
        local batch
        start_job "$cluster" --job-name=batch
        batch=$job
        cut_power login
        restore_power login
        wait_until 90 only_left 'batch detached'
        assert_undisturbed "$cluster" "$batch"
        clear_queue
    }
    only_left() {
        [[ $(inside login 'squeue --noheader --sort=j --format=%j' | xargs) == "$1" ]]
    }
    on_both cut_login
}

@test "a worker that boots fails its jobs at once and keeps its drain, and the other worker's job goes on" {
    cut_worker() {
        local elsewhere again once
        start_job "$cluster" --nodelist=worker-2
        elsewhere=$job
        start_job "$cluster" --nodelist=worker-1
        again=$job
        start_job "$cluster" --nodelist=worker-1 --no-requeue
        once=$job
        wait_until 60 have_read_their_scripts
        inside login 'scontrol update NodeName=worker-1 State=DRAIN Reason="a noisy fan"'
        inside worker-1 "find $STATE/slurmd/spool -type f -exec truncate --size=0 {} +"
        cut_power worker-1
        restore_power worker-1
        wait_until 60 job_is "$cluster" "$once" NODE_FAIL
        assert_equal "$(job_field "$cluster" "$again" State,RestartCnt)" 'PENDING 1'
        assert_equal "$(reasons "$cluster")" 'worker-1 a noisy fan worker-2 none'
        inside login 'scontrol update NodeName=worker-1 State=RESUME'
        wait_until 90 works
        assert_undisturbed "$cluster" "$elsewhere"
        clear_queue
    }
    have_read_their_scripts() {
        [[ $(inside worker-1 'pgrep --count --parent "$(pgrep --delimiter , --exact slurm_script)"' 2>/dev/null) == 2 ]]
    }
    on_both cut_worker
}

@test "a job on two workers ends when the second boots" {
    cut_second() {
        hold pair 'srun --job-name=pair --nodes=2 --gres=gpu:8 sleep infinity'
        wait_until 60 runs_task "$job" worker-1
        wait_until 60 runs_task "$job" worker-2
        cut_power worker-2
        restore_power worker-2
        wait_until 90 has_run_as "$job" NODE_FAIL
        wait_until 90 works
    }
    on_both cut_second
}

@test "after a stop of the whole host, the jobs that died are requeued at once, and run again with their GPUs" {
    start_big_job() {
        start_job "$cluster" --nodes=2 --gres=gpu:8
        echo "$job" >"$CONSOLE/$cluster.job"
    }
    is_requeued() {
        job=$(<"$CONSOLE/$cluster.job")
        wait_until 90 job_is "$cluster" "$job" PENDING
        assert_equal "$(job_field "$cluster" "$job" RestartCnt)" 1
        wait_until 90 works
        inside login "scontrol update JobId=$job StartTime=now"
        wait_until 90 job_is "$cluster" "$job" RUNNING
        assert_contains "$(inside login "scontrol --details show job $job")" '(IDX:0-7)'
        clear_queue
    }
    on_both start_big_job
    stop_console
    drover local stop
    resume_console
    on_both is_requeued
    assert_equal "$(sql "select count(*) from operations where kind = 'kit'")" 0
}

# Its accounting database as a release left it that let the server make InnoDB's files, and then crashed. It gets the
# files that a real machine has: one for each table and, in MariaDB 11, three for undoing.
crash_young_database() {
    local client='--no-defaults --skip-ssl --socket=/run/drover-mariadb/socket'
    inside controller "cd $STATE; mariadb-dump $client --databases slurm_acct_db >/root/dump
        printf '#!/bin/sh\nexec mariadbd --defaults-file=$STATE/mariadb.cnf\n' >plain; chmod +x plain
        mv plain kit/services/mariadb.sh"
    kill_for_now controller slurmdbd
    inside controller "cd $STATE; s6-svc -d /run/service/drover-mariadb; s6-svwait -d /run/service/drover-mariadb
        sed -i '/undo_tablespaces\|file_per_table/d' mariadb.cnf; rm mariadb/ib* mariadb/slurm_acct_db/*.frm
        s6-svc -u /run/service/drover-mariadb"
    wait_until 60 inside controller "mariadb $client </root/dump 2>/dev/null"
    inside controller "mariadb $client --execute='flush engine logs'; cmp --bytes=16384 $STATE/mariadb/ibdata1 /dev/zero"
    signal_service controller mariadb -k
    signal_service controller slurmdbd -u
}

has_shipped_kit() {
    diff <(cd "$checkout/templates/node/kit" && find . -type f -exec md5sum {} + | sort) \
        <(inside "$1" "cd $STATE/kit; find . -type f -exec md5sum {} + | sort") >/dev/null
}

@test "an upgrade brings its kit to running clusters, and recovers a database that cannot start with all its records" {
    outdate() {
        start_job "$cluster" --nodes=2
        echo "$job" >"$CONSOLE/$cluster.job"
        inside login 'sacctmgr --immediate add qos byhand' >/dev/null
        inside worker-1 "rm $STATE/kit/slurm.sh"
        crash_young_database
    }
    is_mended() {
        wait_until 90 has_shipped_kit controller
        wait_until 90 has_shipped_kit worker-1
        wait_until 90 works
        assert_contains "$(inside login 'sacctmgr --noheader show qos format=name')" byhand
        assert_undisturbed "$cluster" "$(<"$CONSOLE/$cluster.job")"
        clear_queue
    }
    on_both outdate
    sql "update shipped_kit set digest = 'an earlier one'"
    stop_console
    resume_console
    on_both is_mended
}

kit_is_outdated_on() {
    [[ $(sql 'select name from nodes where kit_is_outdated') == "$1" ]]
}

@test "a worker that is off during the upgrade gets the kit when it is back, and its dead job is then requeued" {
    cluster=new
    start_job new --nodelist=worker-2
    inside worker-2 "cd $STATE; rm enabled/orphans kit/services/orphans.sh
        sed -i '/wait_until 60 fail_jobs_from_before_boot/d' kit/services/slurmd.sh"
    cut_power worker-2
    sql "update nodes set kit_is_outdated = true where cluster_id = $(cluster_id new)"
    wait_until 90 kit_is_outdated_on worker-2
    restore_power worker-2
    wait_until 120 has_shipped_kit worker-2
    wait_until 60 job_is new "$job" PENDING
    assert_equal "$(sql "select distinct state from operations where kind = 'kit' and finished_at is not null")" succeeded
}
