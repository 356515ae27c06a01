# shellcheck disable=SC2154,SC2016
# What the Jobs tab claims, against real Slurm: the cluster "old" has 22.05, and "new" has 24.11.
load ../../support/all
load ../../support/jobs
load ../../support/slurm_config

PAGES=/projects/default/clusters

setup_file() {
    start_old_and_new
    on_both schedule_often
    sign_in
}

teardown_file() { remove_console; }

teardown() {
    show_console_log
    on_both tidy_up
}

queue_is_empty() { [[ $(slurm squeue --states=PD,R --format=%i) == JOBID ]]; }
schedule_often() { configure "$cluster" "$(setting extra_conf SchedulerParameters=bf_interval=1,sched_interval=1)"; }

tidy_up() {
    [[ $(cluster_status "$cluster") == Running ]] || return 0
    slurm scancel --user=root
    wait_until 60 queue_is_empty
}

hopeless() {
    local first failed second third running next whole
    first=$(submit 'exit 1' --hold)
    failed=$(submit true --dependency="afterok:$first")
    second=$(submit true --dependency="afterok:$failed")
    third=$(submit true --dependency="afterany:$second")
    running=$(submit 'sleep 900')
    next=$(submit true --dependency="afterok:$third?afterok:$running")
    slurm scontrol release "$first"
    wait_for_answer "$jobs/$failed" '.reason == "DependencyNeverSatisfied"'
    api GET "$jobs/$third"
    assert_json '[.reason, .waiting_helps]' '["Dependency",false]'
    assert_contains "$(json .explanation)" "That needs job $failed, which cannot start"
    wait_for_answer "$jobs/$next" .waiting_helps

    whole=$(submit true --hold --exclusive --gpus=1)
    slurm sacctmgr --immediate modify qos normal set MaxTRESPerUser=gres/gpu=4
    slurm scontrol release "$whole"
    wait_for_answer "$jobs/$whole" '.explanation | contains("gres/gpu=4")'
    slurm sacctmgr --immediate modify qos normal set MaxTRESPerUser=gres/gpu=-1
    assert_json .waiting_helps false
    assert_contains "$(json .explanation)" 'It takes whole nodes'
}

@test "waiting is not said to help behind a failed dependency, or for whole nodes under a GPU cap" {
    on_both hopeless
}

is_planned_in_a_year() {
    api GET "$jobs" # as a viewer, for fresh snapshots
    [[ $(sql "select expected_at > now() + interval '300 days' from live_jobs
              where cluster_id = $(cluster_id "$cluster") and id = '$1'") == t ]]
}

estimates() {
    local running waiting
    running=$(submit 'sleep 900' --nodes=2 --gpus-per-node=8)
    wait_for_answer "$jobs/$running" '.state == "RUNNING"'
    waiting=$(submit true --gpus=8 --time=10)
    wait_until 60 is_planned_in_a_year "$waiting"
    # Backfill may plan a job before the main scheduler has given it a reason.
    wait_for_answer "$jobs/$waiting" '.reason == "Resources" or .reason == "Priority"'
    assert_json .expected_start null
    assert_contains "$(json .explanation)" 'no start estimate, since jobs ahead of it have no time limit'
    browse "$PAGES/$cluster/jobs"
    assert_lacks "$(page_text)" 'expects it to start'
    browse "$PAGES/$cluster/jobs/$waiting"
    assert_lacks "$(page_text)" 'Expected start'

    slurm scontrol update "JobId=$running" TimeLimit=60
    wait_for_answer "$jobs/$waiting" '.expected_start != null'
    assert_json '.expected_start[:19] + "Z" | fromdate - now | . > 3000 and . < 4000' true
}

@test "a job behind jobs without a time limit has no start estimate, and says why" {
    on_both estimates
}

several_partitions() {
    local id
    slurm scontrol create PartitionName=short Nodes=ALL MaxTime=180
    slurm scontrol create PartitionName=long Nodes=ALL MaxTime=180
    id=$(submit true --hold --partition=short,long --time=120)
    slurm scontrol update PartitionName=short MaxTime=30
    slurm scontrol update PartitionName=long MaxTime=60
    slurm scontrol release "$id"
    wait_for_answer "$jobs/$id" '.reason == "PartitionTimeLimit"'
    assert_contains "$(json .explanation)" 'partition short has a limit of 30 minutes'
    assert_contains "$(json .explanation)" 'partition long has a limit of 1 hour'
    assert_json .waiting_helps false
    for partition in short long; do
        api GET "$jobs?partition=$partition"
        assert_json '[.total, .counts]' '[1,{"PENDING":1}]'
        curl --silent --fail --noproxy '*' --header "Authorization: Bearer $TOKEN" "$URL/metrics" |
            grep -E "^drover_queue_jobs.*\"$cluster\".*partition=\"$partition\",state=\"PENDING\"} 1$"
    done
}

@test "a job in two partitions names the limits of both, and counts in both" {
    on_both several_partitions
}

one_task() {
    local id
    id=$(submit true --hold --job-name=one-task --array=1-5)
    wait_for_answer "$jobs/${id}_3" .id
    run_task "$jobs/${id}_3/cancel"
    wait_for_answer "$jobs?q=one-task" '.total == 4'
    browse "$PAGES/$cluster/jobs/${id}_3"
    assert_code 200
    assert_contains "$(page_text)" 'Cancelled before it started'
    api GET "$jobs?view=history&q=one-task"
    assert_json '[.items[] | .id, .state]' "[\"${id}_3\",\"CANCELLED\"]"

    slurm scancel "${id}_[1,2,4,5]"
    wait_for_answer "$jobs?q=one-task" '.total == 0'
    is_accounted
    api GET "$jobs?view=history&q=one-task"
    assert_json .counts '{"CANCELLED":5}'
    for task in 1 2 3 4 5; do
        api GET "$jobs/${id}_$task"
        assert_json .state CANCELLED
    done
}

# Accounting's records come in order, so once a new job is in the history, all that ended before it is too.
is_accounted() {
    local id
    id=$(submit true --wait)
    wait_for_answer "$jobs?view=history" "any(.items[]; .id == \"$id\")"
}

@test "a waiting task that is cancelled alone keeps its page, and is in History once" {
    on_both one_task
}

folded() {
    local id link
    id=$(submit 'sleep 900' --job-name=sweep --array=1-39:2 --gpus=8)
    wait_for_answer "$jobs?q=sweep" '.counts.RUNNING == 2'
    assert_json .counts '{"RUNNING":2,"PENDING":18}'
    api GET "$jobs?node=worker-1"
    assert_json .counts '{"RUNNING":1}'
    api GET "$jobs?arrays=folded"
    assert_json '[.total, .items[].folded]' '[1,{"RUNNING":2,"PENDING":18}]'
    browse "$PAGES/$cluster/jobs"
    assert_equal "$(grep -c 'class="job-id"' <<<"$body")" 1
    link=$(grep -oE 'href="[^"]*array=[^"]*"' <<<"$body" | head -n 1 | cut -d '"' -f 2)
    browse "$link"
    assert_equal "$(grep -c 'class="job-id"' <<<"$body")" 20
    assert_contains "$(page_text)" "${id}_39"

    slurm scancel "$id"
    wait_for_answer "$jobs" '.total == 0'
    is_accounted
    api GET "$jobs?view=history&q=sweep&arrays=folded"
    assert_json '[.total, .counts, .items[].folded]' '[1,{"CANCELLED":20},{"CANCELLED":20}]'
}

@test "an array is one row that opens, with every task of a range with a step, and counters follow the node" {
    on_both folded
}

# usage_equals_sacct SECONDS_OFF: without the overlap that accounting may give the records of a resized job.
usage_equals_sacct() {
    local seconds
    seconds=$(slurm env SLURM_TIME_FORMAT=%s sacct -a -X -D -n -P -S now-1day -o ElapsedRaw,AllocTRES,Submit,Start |
        awk -F '|' 'match($2, /gres\/gpu=[0-9]+/) {
            overlap = $3 > $4 ? $3 - $4 : 0
            sum += ($1 - overlap) * substr($2, RSTART + 9, RLENGTH - 9)
        } END { print sum }')
    api GET "$jobs" # as a viewer, for fresh snapshots
    answer_has /usage ".items[] | select(.name == \"$cluster\") | (.gpu_hours_allocated * 3600 | round) - $seconds | fabs <= $1"
}

wait_for_usage() {
    wait_until 30 usage_equals_sacct "$1" ||
        fail "$cluster: $body $(slurm sacct -a -X -D -P -S now-1day -o JobID,State,Submit,Start,End,ElapsedRaw,AllocTRES)"
}

shrinking() {
    local id
    id=$(submit 'sleep 900' --job-name=shrinks --nodes=2 --gpus-per-node=8)
    wait_for_answer "$jobs/$id" '.gpu_use.utilisation != null'
    slurm env --chdir=/tmp scontrol update "JobId=$id" NumNodes=1
    wait_for_answer "$jobs?view=history&q=shrinks" '[.items[] | .state, .gpus] == ["RESIZING", 16]'
    wait_for_answer "$jobs/$id" ".run_seconds >= $(json '.items[0].run_seconds') + 8"
    wait_for_usage 32 # the snapshot may be 4 s old
    wait_for_answer "$jobs/$id" '.gpus == 8 and .gpu_use.utilisation != null'
    browse "$PAGES/$cluster/jobs?view=history&q=shrinks"
    assert_lacks "$(page_text)" RESIZING
    slurm scancel "$id"
    wait_for_answer "$jobs?view=history&q=shrinks" '.total == 2'
    wait_for_usage 0
}

@test "a job that shrinks keeps its GPUs on the pages, and its usage equals sacct's" {
    on_both shrinking
}

@test "a running job names a node that has gone silent, and shows no present figure" {
    local id
    id=$(submit_job new 'sleep 900' --no-kill --nodes=2 --gpus-per-node=8)
    wait_for_answer "/clusters/new/jobs/$id" '.gpu_use.utilisation != null'
    on_node new worker-2 sh -c 's6-svc -d -wD /run/service/sshd; pkill sshd || true'
    wait_for_answer /clusters/new/overview 'any(.health[]; .detail == "No data from 1 node")'
    api GET "/clusters/new/jobs/$id"
    assert_json '[.state, .gpu_use.utilisation, .silent_nodes]' '["RUNNING",null,["worker-2"]]'
    browse "$PAGES/new/jobs"
    assert_contains "$(page_text)" 'worker-2 does not answer'
    browse "$PAGES/new/jobs/$id"
    assert_contains "$(page_text)" 'worker-2 does not answer'

    on_node new controller scontrol update NodeName=worker-2 State=down Reason=silent
    wait_for_answer "/clusters/new/jobs/$id" '.nodes == ["worker-1"] and .silent_nodes == [] and .gpu_use.utilisation != null'
}

@test "after Terminate, a wasteful job's link and History still open, with all of a job that had shrunk" {
    local id link
    id=$(submit_job old 'sleep 900' --job-name=to-the-end --nodes=2 --gpus-per-node=8)
    wait_for_answer "/clusters/old/jobs/$id" '.gpu_use.utilisation != null'
    on_node old controller env --chdir=/tmp scontrol update "JobId=$id" NumNodes=1
    wait_for_answer '/clusters/old/jobs?view=history&q=to-the-end' '.total == 1'
    api POST /clusters/old/actions/terminate
    wait_for_status old Terminated
    api GET '/clusters/old/jobs?view=history&q=to-the-end&sort=gpus'
    assert_json '[.items[] | .state, .gpus]' '["CANCELLED",8,"RESIZING",16]'

    browse /projects/default/billing/usage
    link=$(grep -oE 'href="[^"]*/old/jobs/[^"]*"' <<<"$body" | head -n 1 | cut -d '"' -f 2)
    browse "$link"
    assert_code 200
    assert_contains "$(page_text)" Timeline
    assert_lacks "$body" /nodes/worker
    browse "$PAGES/old/jobs"
    assert_contains "$(page_text)" to-the-end
}

@test "the answers match the OpenAPI description" {
    assert_answers_match_openapi
}
