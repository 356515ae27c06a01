# shellcheck disable=SC2154,SC2016
# A job's files, run time and controls against real Slurm: the cluster "old" has 22.05, and "new" has 24.11.
load ../../support/all
load ../../support/jobs

setup_file() {
    start_console
    submit_cluster old '{"workers": 1, "image": "v1-slurm22.05-debian12"}'
    create_cluster new '{"workers": 1}'
    wait_for_status old Running
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

# The clusters share a volume, and have the same job ids.
submit() {
    on_node "$cluster" login mkdir -p "/shared/$cluster"
    submit_job "$cluster" "$1" --chdir="/shared/$cluster" --mem=10 "${@:2}"
}

# Leaves out what comes before the output, since the job's command has the same words.
page_has() {
    browse "/projects/default$jobs/$1" && body=${body#*'class="card-title">Output'} && [[ $(page_text) == *"$2"* ]]
}

# wait_for_page JOB TEXT
wait_for_page() {
    wait_until 40 page_has "$@" || fail "the page lacks '$2': $(page_text)"
}

terminal() {
    local id
    id=$(submit 'printf "\033[32mgreen <b>\033[0m\n"; for i in $(seq 3000); do printf "\r%60s step %s" "" $i; done
                 printf "\r\033[Kfinished\n"')
    wait_for_page "$id" 'green <b> finished'
    assert_contains "$body" '<span class="ansi-green">green &lt;b&gt;</span>'
    assert_lacks "$body" 'step 2999'
    run_task "$jobs/$id/output"
    assert_json '.file.text == "green <b>\nfinished\n"' true
    assert_json '.output | [length, endswith("step 3000\r\u001b[Kfinished\n")]' '[65536,true]'
}

@test "output shows as on a terminal, and the API also has it as it was written" {
    on_both terminal
}

# The job prints the name of its own file, as the kernel knows it.
assert_finds_file() {
    wait_for_end_in_queue "$1"
    wait_for_page "$1" 'wrote /shared'
    run_task "$jobs/$1/output"
    assert_json '"wrote \(.file.path)\n" == .output' true
    assert_json .file.notes '[]'
}

patterns() {
    local says='echo "wrote $(readlink /proc/$$/fd/1)"' id ids=()
    ids+=("$(submit "$says" --job-name='a b*' --output='%%-%A-%a-%b-%J-%j-%N-%n-%s-%t-%u-%x-%4j-%12t-%3x-%q-%12q-%r-%3r-%S-%%r')")
    ids+=("$(submit "$says" --array=13 --output='%A-%3a-%b-%2b-%j')_13")
    ids+=("$(submit "$says" --array=4)_4")
    ids+=("$(submit "$says" --output='as\%j-%u\\is')")
    for id in "${ids[@]}"; do
        assert_finds_file "$id"
    done
}

@test "each of sbatch's filename patterns leads to the file that Slurm wrote" {
    on_both patterns
}

streams() {
    local id
    id=$(submit 'echo fine; echo broken >&2' --output=a.out --error=a.err)
    wait_for_page "$id" broken
    wait_for_page "$id" fine
    assert_contains "$(page_text)" "Errors /shared/$cluster/a.err on worker-1"
    run_task "$jobs/$id/output" '{"errors": true}'
    assert_json '[.output, .file.holds]' '["broken\n","errors"]'

    id=$(on_node "$cluster" login srun --mem=10 printenv SLURM_JOB_ID)
    wait_for_page "$id" 'no batch job, so Slurm keeps no file'
}

@test "errors show beside the output, and an interactive job says that it has no file" {
    on_both streams
}

renamed() {
    local seen unseen
    unseen=$(submit 'scontrol update JobId=$SLURM_JOB_ID JobName=other; echo "by $((1 + 1))"' --output=%x-%j.log)
    seen=$(submit 'echo "run $((1 + ${SLURM_RESTART_COUNT:-0}))"; sleep 900' --job-name=before --output=%x.log)
    wait_for_answer "$jobs/$seen" '.state == "RUNNING"'
    slurm scontrol update "JobId=$seen" JobName=after
    wait_for_answer "$jobs/$seen" '.name == "after"'
    wait_for_page "$seen" 'run 1'
    wait_for_page "$unseen" 'by 2'

    slurm scontrol requeuehold "$seen"
    wait_for_answer "$jobs/$seen" '.started_at == null'
    wait_for_page "$seen" 'run 1'
    assert_contains "$(page_text)" 'Previous run'
    slurm scontrol update "JobId=$seen" StartTime=now
    slurm scontrol release "$seen"
    wait_for_page "$seen" 'run 2'
    slurm scancel "$seen"
}

@test "a job that is renamed or requeued keeps its output" {
    on_both renamed
}

# Slurm's clock cannot be hurried, so the console's copy of the start is moved back.
suspended() {
    local id ran
    id=$(submit 'sleep 900' --time=60 --no-requeue)
    wait_for_answer "$jobs/$id" '.state == "RUNNING"'
    slurm scontrol suspend "$id"
    wait_for_answer "$jobs/$id" '.state == "SUSPENDED"'
    sql "update live_jobs set started_at = started_at - interval '1 hour' where cluster_id = $(cluster_id "$cluster") and id = '$id'"
    run_task "$jobs/$id/time-limit" '{"time_limit": "10"}'
    assert_json .state succeeded
    ran=$(slurm squeue --noheader --jobs="$id" --format=%M | awk -F : '{ print $1 * 60 + $2 }')
    wait_for_answer "$jobs/$id" ".time_limit_minutes == 10 and .run_seconds == $ran and now - (.started_at[:19] + \"Z\" | fromdate) > $ran + 5"

    slurm scontrol resume "$id"
    wait_for_answer "$jobs/$id" '.state == "RUNNING" and now - (.started_at[:19] + "Z" | fromdate) > .run_seconds + 3'
    api POST "$jobs/$id/requeue"
    assert_code 409
    api POST "$jobs/$id/time-limit" '{"time_limit": "0"}'
    assert_code 422
    assert_contains "$body" 'write UNLIMITED'
    slurm scancel "$id"
    wait_for_answer "$jobs?view=history" "any(.items[]; .id == \"$id\")"
    assert_json ".items[] | select(.id == \"$id\") | .run_seconds" \
        "$(slurm sacct --noheader --parsable2 --allocations --jobs="$id" --format=ElapsedRaw)"
}

@test "time spent suspended is no run time, and what Slurm would refuse or misread is refused first" {
    on_both suspended
}

accounted() {
    local id
    id=$(submit 'echo "gone $((1 + 1))"' --job-name=forgotten --output=forgotten-%j)
    wait_for_answer "$jobs?view=history&q=forgotten" '.total == 1'
    wait_for_page "$id" 'gone 2'
}

# The queue is kept from the console, as for a job that came and went while the console was down.
@test "a job that only accounting knows has its file" {
    sql "create function skip() returns trigger language plpgsql as 'begin return null; end';
         create trigger skip before insert on live_jobs for each row when (new.name = 'forgotten') execute function skip()"
    on_both accounted
    assert_equal "$(sql "select count(output_pattern) from finished_jobs where name = 'forgotten'")" 1
}

@test "the audit log says that a cancel failed while the controller was down" {
    local id cluster=new jobs=/clusters/new/jobs
    id=$(submit true --hold)
    wait_for_answer "$jobs/$id" .id
    slurm s6-svc -wD -d /run/service/drover-slurmctld
    run_task "$jobs/$id/cancel"
    sql 'delete from tasks'
    api GET '/audit-log?action=job.cancel'
    assert_json '.items[0] | [.outcome, .outcome_reason]' '["failed","The controller does not answer"]'
    browse '/projects/default/audit-log?outcome=failed'
    assert_contains "$(page_text)" "Cancel job $id Failed The controller does not answer"
    api GET '/audit-log?outcome=succeeded&action=cluster.create'
    assert_json .total 2
}

@test "the answers match the OpenAPI description" {
    assert_answers_match_openapi
}
