# shellcheck disable=SC2154,SC2016
# Which job is meant, and what is kept of it, against real Slurm: the cluster "old" has 22.05, and "new" has 24.11.
load ../support/all
load ../support/jobs

PAGES=/projects/default/clusters

setup_file() {
    start_old_and_new
    sign_in
}

teardown_file() { remove_console; }

teardown() {
    show_console_log
    on_both tidy_up
}

queue_is_empty() { [[ $(slurm squeue --format=%i) == JOBID ]]; }

# Accounting has a cancelled job at once, while the queue keeps it until its processes are gone.
has_left_queue() { ! slurm squeue --array --format=%i | grep -Fx "$1" >/dev/null; }

tidy_up() {
    [[ $(cluster_status "$cluster") == Running ]] || return 0
    slurm rm -f /usr/local/bin/{squeue,scontrol,sacct,sacctmgr}
    slurm scancel --user=root
    wait_until 60 queue_is_empty
}

is_before_26() { [[ $(slurm sinfo --version) == *' 2'[2-4].* ]]; }

# The controller forgets every job, and numbers them from 1 again. Slurm 26.05 starts without its jobs only if the
# cluster's name is gone too, which it then gets from accounting.
lose_queue() {
    is_before_26 || slurm rm /var/lib/drover/slurmctld/clustername
    slurm sh -c 'state=$(sed -n "s/^StateSaveLocation=//p" /etc/slurm/slurm.conf)
        s6-svc -wD -d "$0" && rm "$state"/job_state* && s6-svc -u "$0"' /run/service/drover-slurmctld
    wait_until 60 queue_is_empty
}

# assert_queue NUMBER FORMAT ROWS: as Slurm has them, by id.
assert_queue() {
    assert_equal "$(slurm squeue --noheader --array --jobs="$1" --format="$2" | sort | paste -sd ,)" "$3"
}

control() {
    run_task "$jobs/${1/+/%2B}" "${@:2}"
    assert_json .state succeeded
}

# wait_for_history NAME RUNS: the ids and states of all runs of that name.
wait_for_history() {
    wait_for_answer "$jobs?view=history&q=$1&sort=id" "[.items[] | .id + \" \" + .state] | join(\",\") == \"$2\""
}

# The link of the last page's row for a job.
link_to_job() {
    grep -oE "href=\"[^\"]*/jobs/$1[^\"]*\"" <<<"$body" | head -n 1 | cut -d '"' -f 2
}

id_used_twice() {
    local id first
    lose_queue
    id=$(submit 'sleep 900' --job-name=first-holder --comment=one)
    wait_for_answer "$jobs/$id" '.name == "first-holder" and .state == "RUNNING"'
    first=$(json '.submitted_at | @uri')
    slurm scancel "$id"
    wait_for_history first-holder "$id CANCELLED"
    lose_queue
    assert_equal "$(submit 'sleep 900' --job-name=second-holder)" "$id"
    wait_for_answer "$jobs/$id" '.name == "second-holder" and .state == "RUNNING"'
    control "$id/requeue"
    wait_for_answer "$jobs/$id" '.state == "PENDING"'
    control "$id/cancel"
    wait_for_answer "$jobs/$id" '.state == "CANCELLED"'
    wait_for_history -holder "$id CANCELLED,$id REQUEUED,$id CANCELLED"
    assert_json '[.items[].name]' '["first-holder","second-holder","second-holder"]'

    api GET "$jobs/$id?submitted_at=$(json '.items[1].submitted_at | @uri')"
    assert_json '[.name, .state, [.earlier_runs[].state]]' '["second-holder","CANCELLED",["REQUEUED"]]'
    api GET "$jobs/$id?submitted_at=$first"
    assert_json '[.name, .comment, .earlier_runs]' '["first-holder","one",[]]'
    api GET "$jobs/$id?submitted_at=yesterday"
    assert_code 422
    browse "$PAGES/$cluster/jobs?view=history&q=first-holder"
    browse "$(link_to_job "$id")"
    assert_contains "$(page_text)" first-holder
}

@test "two jobs with one id keep their own names, runs and pages" {
    on_both id_used_twice
}

stale_control() {
    local id run
    lose_queue
    id=$(submit true --hold --job-name=meant)
    wait_for_answer "$jobs/$id" '.name == "meant"'
    open_form "$PAGES/$cluster/jobs/$id/cancel"
    run=$(input_value submitted_at)
    slurm scancel "$id"
    wait_for_history meant "$id CANCELLED"
    lose_queue
    submit true --hold --job-name=bystander
    wait_for_answer "$jobs/$id" '.name == "bystander"'
    post_form "$PAGES/$cluster/jobs/$id/cancel" "submitted_at=$run"
    assert_contains "$(page_text)" 'The job has ended.'

    # As if the collector had not yet heard of the second job.
    sql "update live_jobs set submitted_at = '$run' where cluster_id = $(cluster_id "$cluster")"
    run_task "$jobs/$id/cancel"
    assert_json .error "Job $id has ended or has been requeued meanwhile, so nothing was done"
    assert_queue "$id" '%j %T' 'bystander PENDING'
}

@test "a control never reaches a job that has got the id since" {
    on_both stale_control
}

last_task() {
    local id
    id=$(submit 'sleep 900' --job-name=three-tasks --array=1-3 --time=10)
    wait_for_answer "$jobs?q=three-tasks" '[.items[].state] == ["RUNNING", "RUNNING", "RUNNING"]'
    control "${id}_3/time-limit" '{"time_limit": "20"}'
    control "${id}_3/requeue"
    wait_for_answer "$jobs/${id}_3" '.state == "PENDING"'
    control "${id}_3/hold"
    assert_queue "$id" '%i %T %l' "${id}_1 RUNNING 10:00,${id}_2 RUNNING 10:00,${id}_3 PENDING 20:00"
    control "${id}_3/cancel"
    control "${id}_2/cancel"
    wait_for_history three-tasks "${id}_2 CANCELLED,${id}_3 REQUEUED,${id}_3 CANCELLED"
    wait_until 60 has_left_queue "${id}_2"
    assert_queue "$id" '%i %T' "${id}_1 RUNNING"
}

@test "controls on an array's last task leave the others alone, and History tells requeued from cancelled" {
    on_both last_task
}

submit_parts() {
    submit 'sleep 900' --job-name="$1" --time=10 --nodelist=worker-1 --gpus=1 : --job-name="$1" --time=10 --nodelist=worker-2 --gpus=2
}

parts() {
    local id cancelled_run=REQUEUED
    # Before 26.05, a requeue of the whole job rewrites the record of a part that had been cancelled.
    is_before_26 || cancelled_run=CANCELLED
    id=$(submit_parts two-parts)
    wait_for_answer "$jobs?q=two-parts" '[.items[].state] == ["RUNNING", "RUNNING"]'
    control "$id+0/time-limit" '{"time_limit": "20"}'
    assert_queue "$id" '%i %l' "$id+0 20:00,$id+1 10:00"
    control "$id+1/cancel"
    wait_for_answer "$jobs/$id%2B1" '.state == "CANCELLED"'
    wait_until 60 has_left_queue "$id+1"
    assert_queue "$id" '%i %T' "$id+0 RUNNING"

    control "$id+0/requeue"
    wait_for_answer "$jobs?q=two-parts" '[.items[].state] == ["PENDING", "PENDING"]'
    api POST "$jobs/$id%2B1/cancel"
    assert_code 409
    assert_contains "$body" 'only as a whole'
    browse "$PAGES/$cluster/jobs/$id%2B0/cancel"
    assert_contains "$(page_text)" 'Slurm does this to every part'
    api POST "$jobs/$id%2B0/cancel"
    assert_json .does "Cancel every part of job $id"
    wait_for_history two-parts "$id+0 REQUEUED,$id+0 CANCELLED,$id+1 $cancelled_run,$id+1 CANCELLED"
}

@test "a control on a heterogeneous job takes one part, or says that it takes them all" {
    on_both parts
}

@test "a preview names every job at risk, with the parts that are on other workers" {
    local mixed array
    mixed=$(submit_job new 'sleep 900' --nodelist=worker-1 : --nodelist=worker-2)
    array=$(submit_job new 'sleep 900' --array=1-11 --nodelist=worker-2 --mem=1G)
    submit_job new 'sleep 900' --nodelist=worker-1
    wait_for_answer /clusters/new/jobs '.counts.RUNNING == 14'
    api POST '/clusters/new/actions/scale?dry_run=true' '{"workers": 1, "remove": ["worker-2"], "when": "now"}'
    assert_json '[.. | .jobs? // empty | .[].id] | sort' "$(jq -cn '$ARGS.positional | sort' --args "$mixed"+{0,1} "$array"_{1..11})"
}

# time_out COMMAND [HEADING]
time_out() {
    slurm sh -c 'printf "#!/bin/sh\nprintf \"$1\"\necho \"$0: error: Socket timed out on send/recv operation\" >&2\n" >"/tmp/$0" &&
        install "/tmp/$0" /usr/local/bin' "$1" "${2:-}"
}

# is_noticed COMMAND PATH: once it is, the command works again.
is_noticed() {
    wait_for_answer "$2" ".snapshot.fault == \"$1: error: Socket timed out on send/recv operation\""
    assert_json '.items | length > 0' true
    assert_equal "$(sql "select count(*) > 0 from slurm_limits l, slurm_nodes n, slurm_partitions p
                         where $(cluster_id "$cluster") = all (array[l.cluster_id, n.cluster_id, p.cluster_id])")" t
    slurm rm "/usr/local/bin/$1"
    wait_for_answer "$2" .snapshot.answering
}

silence() {
    local id
    id=$(submit true --hold --job-name=still-there)
    wait_for_answer "$jobs/$id" '.name == "still-there"'
    time_out squeue
    run_task "$jobs/$id/cancel"
    assert_json .error 'The controller does not answer'
    is_noticed squeue "$jobs"
    time_out scontrol
    is_noticed scontrol "$jobs"
    time_out sacctmgr
    is_noticed sacctmgr "$jobs?view=history"
    time_out sacct 'JobID|State\\n' # it prints its heading before it asks
    is_noticed sacct "$jobs?view=history"
}

@test "a command that times out and exits with 0 is not answering, and empties nothing" {
    on_both silence
}

accounting_returns() {
    local id array since
    slurm s6-svc -wD -d /run/service/drover-slurmdbd
    id=$(submit 'sleep 900' --job-name=in-the-gap)
    array=$(submit true --job-name=in-the-gap --hold --array=1-2)
    wait_for_answer "$jobs?q=in-the-gap" '[.items[].state] == ["RUNNING", "PENDING", "PENDING"]'
    slurm scontrol requeue "$id"
    wait_for_answer "$jobs/$id" '.state == "PENDING"'
    slurm scancel "$id" "$array"
    wait_for_answer "$jobs?q=in-the-gap" '.total == 0'
    lose_queue
    wait_for_history in-the-gap "$id REQUEUED,$id CANCELLED,${array}_1 CANCELLED,${array}_2 CANCELLED"
    since=$(json '.items[0].submitted_at')

    slurm s6-svc -u /run/service/drover-slurmdbd
    submit true --job-name=after-the-gap
    wait_for_history after-the-gap '1 COMPLETED'
    api GET "$jobs?view=history"
    assert_json "[.items[] | select(.submitted_at >= \"$since\" and .name != \"after-the-gap\")] | [(map(.name) | unique), (map(.tasks) | add)]" '[["in-the-gap"],4]'
}

@test "what ends while accounting is down is in History, and only once when accounting is back" {
    cluster=new is_before_26 || skip 'Slurm 26.05 cannot lose its queue while accounting is down'
    on_both accounting_returns
}

terminate_without_accounting() {
    local quick cancelled
    slurm s6-svc -wD -d /run/service/drover-slurmdbd
    cancelled=$(submit true --job-name=last-minute --hold)
    slurm scancel "$cancelled"
    quick=$(submit true --job-name=last-minute --wait)
    api POST "/clusters/$cluster/actions/terminate"
    wait_for_status "$cluster" Terminated
    wait_for_history last-minute "$cancelled CANCELLED,$quick COMPLETED"
}

@test "Terminate while accounting is down keeps the last jobs" {
    on_both terminate_without_accounting
}

@test "the answers match the OpenAPI description" {
    assert_answers_match_openapi
}
