# shellcheck disable=SC2154,SC2016
# Jobs and Overview against real Slurm: the cluster "old" has 22.05, and "new" has 24.11.
load ../../support/all
load ../../support/jobs

PAGES=/projects/default/clusters

setup_file() {
    start_old_and_new
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

hostile_text() {
    local name=$'a|b "q" <i>x</i>\n99|0|RUNNING\t\\n' comment=$'one\njob\t77\t77\tRUNNING' id broken
    id=$(submit true --hold --job-name "$name" --comment "$comment")
    broken=$(submit true --hold --job-name $'bad\xff')
    wait_for_answer "$jobs" '.total == 2'
    assert_json '[.items[].id]' "[\"$id\",\"$broken\"]"
    assert_json '.items[0].name' "$name"
    assert_json '.items[1].name' 'bad�'
    api GET "$jobs/$id"
    assert_json .comment "$comment"
    browse "$PAGES/$cluster/jobs"
    assert_lacks "$body" '<i>x'
    assert_contains "$(page_text)" 'a|b "q" <i>x</i>'
    slurm scontrol release "$id,$broken"
    wait_for_answer "$jobs?view=history&q=%22q%22" '.total == 1'
    assert_json '.items[0].name' "$name"
}

@test "a name or comment with bars, markup and line breaks is one row of text, in the queue and in the history" {
    on_both hostile_text
}

# Under load the collector leaves some jobs' GPUs to its next round.
places_gpus() {
    [[ $(sql "select count(distinct (node, gpu)) from job_placements, unnest(gpus) gpu
              where cluster_id = $(cluster_id "$cluster")") == "$1" ]]
}

counts() {
    local array mixed
    submit true --hold --job-name=gpus --gres=gpu:2
    submit true --hold --job-name=gpus --gpus=2
    submit true --hold --job-name=gpus --gpus-per-node=2
    submit true --hold --job-name=gpus --gres=gpu:h100:2
    submit true --hold --job-name=gpus --ntasks=2 --gpus-per-task=1
    mixed=$(submit 'sleep 900' --hold --gpus=1 : --gpus=2)
    array=$(submit 'sleep 900' --array=1-100%4 --gres=gpu:1)
    wait_for_answer "$jobs" '.counts == {RUNNING: 4, PENDING: 103}'
    assert_json .total "$(slurm squeue --noheader --array --format=%i | wc -l)"
    api GET "$jobs?q=gpus"
    assert_json '[.items[].gpus]' '[2,2,2,2,2]'
    api GET "$jobs?state=pending&sort=id&order=desc&limit=2&offset=1"
    assert_json '[.items[].id]' "[\"${array}_99\",\"${array}_98\"]"
    api GET "$jobs/$mixed%2B1"
    assert_json '[.id, .gpus]' "[\"$mixed+1\",2]"
    api GET "$jobs?node=worker-1"
    assert_json .total "$(slurm squeue --noheader --nodelist=worker-1 --format=%i | wc -l)"
    wait_until 60 places_gpus 4

    slurm scontrol update NodeName=worker-2 State=drain Reason='a fan'
    wait_for_answer "/clusters/$cluster/overview" '.health[] | select(.name == "Workers") | .verdict == "warning"'
    assert_json '[.gpus.total, .gpus.allocated, .jobs.running, .jobs.pending]' '[16,4,4,103]'
    assert_json .gpus.unavailable $((8 - $(slurm sinfo -h -n worker-2 -O GresUsed:60 | cut -d : -f 3 | cut -d '(' -f 1)))
    slurm scontrol update NodeName=worker-2 State=resume

    # Accounting on 22.05 hears late which tasks have left the range, and would count those twice.
    wait_until 60 slurm sh -c "sacct --noheader --parsable2 --jobs=$array --format=JobID | grep -qF '_[5-'"
    run_task "$jobs/${array}_50/cancel" '{"whole_array": true}'
    assert_json .state succeeded
    wait_for_answer "$jobs?view=history" '.counts.CANCELLED == 100'
    slurm scancel --user=root
    wait_for_answer "$jobs" '.total == 0'
}

@test "arrays count by task, GPUs however they were asked for, and counts equal Slurm's" {
    on_both counts
}

controller_has_gpu_limit() {
    [[ $(slurm sbatch --test-only --gpus=8 --wrap true 2>&1) == *QOSMaxGRESPerUser* ]]
}

# sbatch would refuse these jobs, so the limits come after them.
reasons() {
    local long large
    slurm scontrol create PartitionName=short Nodes=ALL
    long=$(submit true --hold --partition=short --time=2:00:00)
    large=$(submit true --hold --gpus=8)
    slurm scontrol update PartitionName=short MaxTime=30
    slurm sacctmgr --immediate modify qos normal set MaxTRESPerUser=gres/gpu=4
    wait_until 30 controller_has_gpu_limit
    slurm scontrol release "$long,$large"
    wait_for_answer "$jobs/$long" '.explanation | contains("short has a limit of 30 minutes, and the job asks for 2 hours")'
    assert_json .waiting_helps false
    wait_for_answer "$jobs/$large" '.explanation | contains("QOS normal has MaxTRESPU gres/gpu=4")'
    assert_json .waiting_helps false
    browse "$PAGES/$cluster/jobs?partition=short"
    assert_contains "$(page_text)" 'Waiting will not help'
    browse "$PAGES/$cluster/overview"
    assert_contains "$(page_text)" 'main * Managed UP'
    assert_contains "$(page_text)" '∞'

    run_task "$jobs/$long/time-limit" '{"time_limit": "20:00"}'
    wait_for_answer "$jobs/$long" '.time_limit_minutes == 20'
    slurm scancel --user=root
    slurm sacctmgr --immediate modify qos normal set MaxTRESPerUser=gres/gpu=-1
}

@test "a pending job names the limit that it hit, and says that waiting will not help" {
    on_both reasons
}

control() {
    local id
    id=$(submit 'sleep 900' --gpus=8 --begin=now+1hour)
    wait_for_answer "$jobs/$id" '.waiting_helps'
    api POST "$jobs/$id/release"
    assert_code 409
    api POST "$jobs/$id/time-limit" '{"time_limit": "1; reboot"}'
    assert_code 422
    run_task "$jobs/$id/hold"
    wait_for_answer "$jobs/$id" '.reason == "JobHeldAdmin"'
    slurm scontrol update "JobId=$id" StartTime=now
    run_task "$jobs/$id/release"
    wait_for_answer "$jobs/$id" '.state == "RUNNING"'
    run_task "$jobs/$id/requeue"
    wait_for_answer "$jobs/$id" '.state == "PENDING" and (.earlier_runs | length) == 1'
    assert_json '.earlier_runs[0] | [.state, .gpus, .account]' '["REQUEUED",8,"root"]'
    run_task "$jobs/$id/cancel"
    wait_for_answer "$jobs/$id" '.state == "CANCELLED"'
    assert_equal "$(sql "select count(*) from audit_log where subject = '$cluster' and detail like '% job $id'")" 4
}

@test "Hold, Release, Requeue and Cancel reach Slurm and are audited, and each run is kept" {
    on_both control
}

read_output() {
    wait_for_end_in_queue "$1"
    run_task "$jobs/${1/+/%2B}/output"
}

output() {
    local node id array folder=/shared/output-$cluster
    for node in controller login worker-1 worker-2; do
        on_node "$cluster" "$node" useradd --uid 19000 --user-group researcher1
    done
    slurm sacctmgr --immediate add user researcher1 account=root
    on_node "$cluster" login install -d -o researcher1 "$folder"
    id=$(JOB_USER=researcher1 wait_until 30 submit 'seq 100000; exit 3' --output="$folder/%u-%5j.txt")
    array=$(submit 'echo task' --array=7 --chdir="$folder")
    wait_for_answer "$jobs/$id" '.exit_reason == "Exited with code 3"'
    read_output "$id"
    assert_json '.output | [length, endswith("100000\n")]' '[65536,true]'
    read_output "${array}_7"
    assert_json .output task

    local file
    printf -v file '%s/researcher1-%05d.txt' "$folder" "$id"
    on_node "$cluster" login ln -sf /etc/shadow "$file"
    read_output "$id"
    assert_json .error "The job's owner may not read this file"
    on_node "$cluster" login sh -c 'rm "$0" && mkfifo "$0"' "$file"
    read_output "$id"
    assert_json .error 'This is not a plain file, so it is not read'
}

@test "output is bounded, and read with the owner's rights alone" {
    on_both output
    TOKEN=$(add_user viewer1 default viewer) api POST /clusters/new/jobs/1/output
    assert_code 403
}

several_nodes() {
    local second mixed
    second=$(submit 'hostname' --nodes=2 --constraint='worker-1|worker-2' --batch=worker-2 --output=/tmp/%N.out)
    mixed=$(submit 'echo parts' --output="/shared/parts-$cluster-%j" --ntasks=1 : --ntasks=1)
    read_output "$second"
    assert_json '[.node, .file.path, .output]' '["worker-2","/tmp/worker-2.out","worker-2\n"]'
    read_output "$mixed+0"
    assert_json .output parts
}

@test "output is found on the node that ran the script, and for a heterogeneous job" {
    on_both several_nodes
}

refresh_has_come() {
    browse "$1"
    [[ $code == 303 ]]
}

@test "Refresh without scripts returns to the page once a newer snapshot has come" {
    local id
    id=$(submit_job new true --hold --job-name=just-now)
    browse "$PAGES/new/refresh?back=$PAGES/new/jobs"
    wait_until 30 refresh_has_come "$(header location | sed "s|^$URL||")"
    follow_redirect
    assert_contains "$(page_text)" "$id just-now"
}

@test "what happens while the console is down is read afterwards" {
    local id number
    number=$(cluster_id new)
    stop_console
    id=$(drover local enter "$number" login sbatch --parsable --wait --chdir=/shared --wrap true)
    drover local enter "$number" login scancel --name=just-now
    resume_console
    wait_for_answer /clusters/new/jobs?view=history "any(.items[]; .id == \"$id\")"
    wait_for_answer /clusters/new/jobs '.total == 0'
}

@test "with a controller that hangs, every tab says so and keeps the last data, and another cluster is not delayed" {
    local id other tab
    id=$(submit_job old true --hold --job-name=last-seen)
    wait_for_answer "/clusters/old/jobs/$id" .id
    on_node old controller s6-svc -p /run/service/drover-slurmctld
    other=$(submit_job new true --hold)
    wait_for_answer "/clusters/new/jobs/$other" .id
    wait_for_answer /clusters/old/jobs '.snapshot.answering == false'
    assert_json '[.items[].name]' '["last-seen"]'
    wait_for_answer /clusters/old/jobs '.snapshot.fault | endswith("s so far")'
    for tab in details overview nodes nodes/worker-1 jobs "jobs/$id" logs; do
        browse "$PAGES/old/$tab"
        assert_code 200
        assert_contains "$(page_text)" 'Controller not answering'
    done
    on_node old controller s6-svc -c /run/service/drover-slurmctld
    wait_for_answer /clusters/old/jobs .snapshot.answering
}

no_session_left() {
    ! pgrep --parent "$(pgrep --parent "$(pgrep -P "$(service_pid drover)" -x drover-runner)" --delimiter ,)" -x ssh
}

@test "the history outlives the cluster, with the jobs that Terminate ended, and no session stays" {
    local id cluster
    id=$(submit_job new 'sleep 900' --gpus=2)
    wait_for_answer "/clusters/new/jobs/$id" '.state == "RUNNING"'
    for cluster in "${CLUSTERS[@]}"; do
        api POST "/clusters/$cluster/actions/terminate"
        wait_for_status "$cluster" Terminated
    done
    api GET "/clusters/new/jobs/$id"
    assert_json '[.gpus, .exit_reason]' '[2,"Ended when the cluster was terminated"]'
    api GET /clusters/new/jobs
    assert_json .total 0
    api GET '/clusters/old/jobs?view=history&user=researcher1'
    assert_json '[.items[].exit_code]' '[3]'
    wait_until 30 no_session_left
}

@test "the answers match the OpenAPI description" {
    assert_answers_match_openapi
}
