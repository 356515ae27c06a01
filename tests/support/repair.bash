# shellcheck disable=SC2154 # `code` and `body` are from request.bash
# Faults on the workers of the cluster in `cluster`, and their incidents.

# job_field JOB FORMAT
job_field() {
    slurm squeue --noheader --states=all --jobs="$1" --Format="$2:0"
}

# job_is JOB STATE RESTARTS
job_is() {
    [[ $(job_field "$1" 'State:0 ,RestartCnt') == "$2 $3" ]]
}

# A job whose tasks each hold a lock on the shared volume while they run. One that finds it taken has met an earlier
# run, and says so in /shared/twice. They end once /shared/finish-JOB exists.
# shellcheck disable=SC2016 # the job expands it
WATCHFUL_JOB='srun bash -c "flock --nonblock --conflict-exit-code 9 /shared/lock-\$SLURM_JOB_ID-\$SLURM_PROCID \
    bash -c \"echo \$SLURMD_NODENAME >>/shared/runs-\$SLURM_JOB_ID; until [ -e /shared/finish-\$SLURM_JOB_ID ]; do sleep 0.5; done\"
    [ \$? != 9 ] || echo \$SLURM_JOB_ID >>/shared/twice"'

# has_tasks JOB COUNT: so many of them have started, in all its runs.
has_tasks() {
    [[ $(slurm cat "/shared/runs-$1" 2>/dev/null | wc -l) == "$2" ]]
}

# start_watchful_job NODES [SBATCH_OPTION...]: sets `job`, and returns once it runs.
start_watchful_job() {
    job=$(submit_job "$cluster" "$WATCHFUL_JOB" --nodes="$1" --output=/dev/null "${@:2}")
    wait_until 60 has_tasks "$job" "$1"
}

finish_job() {
    slurm touch "/shared/finish-$1"
}

assert_nothing_ran_twice() {
    assert_equal "$(slurm cat /shared/twice 2>/dev/null)" ''
}

# incident_is WORKER CONDITION: its newest, which becomes the last answer.
incident_is() {
    api GET "/clusters/$cluster/incidents"
    local id
    id=$(json --arg node "$1" 'first(.items[] | select(.node == $node)).id')
    [[ $id ]] && api GET "/clusters/$cluster/incidents/$id" && json --exit-status "$2" >/dev/null
}

# wait_for_incident WORKER CONDITION [SECONDS]
wait_for_incident() {
    wait_until "${3:-120}" incident_is "$1" "$2" || fail "the last answer: ${body:0:4000}"
}

workers_are_in_service() {
    local states
    states=$(slurm sinfo --noheader --Node --format=%T) && ! grep -qvxE 'idle|mixed|allocated' <<<"$states"
}

set_repair_mode() {
    api PUT "/clusters/$cluster/auto-repair" "{\"mode\": \"$1\"}"
    assert_code 200
}

# cut_off WORKER [SOURCE]: it hears nothing more, or nothing from that address, until `reconnect` or its next boot.
cut_off() {
    on_node "$cluster" "$1" nft "table inet cut { chain input { type filter hook input priority -10; iif lo accept
        ${2:+ip saddr $2} drop; }; chain output { type filter hook output priority -10; oif lo accept; ${2:+ip daddr $2} drop; }; }"
}

reconnect() {
    on_node "$cluster" "$1" nft delete table inet cut
}

boot_of() {
    on_node "$cluster" "$1" cut -d ' ' -f 22 /proc/1/stat
}

# For teardown.
show_repairs() {
    say '--- incidents, their steps and jobs, and the queue'
    sql "select id, node_id, kind, state, phase, note from incidents; select incident_id, at::time(0), text from incident_steps order by id;
         select incident_id, job_id, is_hit, fate, note from incident_jobs"
    slurm squeue --all --states=all --format='%i %T %r %N %E' || true
    slurm sinfo --Node --format='%N %T %E' || true
}
