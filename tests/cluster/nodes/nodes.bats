# shellcheck disable=SC2154 # `code` is from the support files
load ../../support/all

setup_file() {
    start_console
    create_cluster gpus '{"workers": 4, "auto_repair": "ask"}'
    # It takes two time limits to be sure of a hang, so that starts now and is looked at last.
    wait_until 60 node_is worker-4 '.health == "Healthy"'
    on_node gpus worker-4 simulate-gpu-fault hang
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

# node_is NAME CONDITION
node_is() {
    api POST /clusters/gpus/refresh
    api GET "/clusters/gpus/nodes/$1"
    json --exit-status "$2" >/dev/null
}

slurm_reason() {
    on_node gpus controller sinfo --noheader --Node --nodes="$1" --format=%E
}

has_fault_as_reason() {
    api POST /clusters/gpus/refresh
    [[ $(slurm_reason "$1") == 'Drover: GPU fault: '* ]]
}

reboot_node() {
    api POST "/clusters/gpus/nodes/$1/reboot" "${2:-{\}}"
    assert_code 202
    operation=$(json .operation)
}

start_job() {
    on_login gpus "sbatch --parsable --output=/dev/null $* --wrap 'sleep 600'"
}

@test "a GPU shows load while a job holds it, and XID 31 is one event that drains nothing" {
    job=$(start_job --nodelist=worker-1 --gres=gpu:2)
    on_node gpus worker-1 simulate-gpu-fault xid 31 1
    wait_until 60 node_is worker-1 '.devices[1].metrics.utilisation > 50 and .jobs[0].gpu_indices == [0, 1] and .xids != [] and .state == "Mixed"'
    read_at=$(json .read_at)
    wait_until 60 node_is worker-1 ".read_at > \"$read_at\""
    assert_json '[.state, .health, .devices[2].metrics.utilisation, .simulated_gpus] | join(" ")' 'Mixed Healthy 0 true'
    assert_json '[.xids[] | "\(.xid) \(.gpu) \(.severity)"] | join(",")' '31 1 application'
    assert_json '.jobs[0].id' "$job"
    assert_equal "$(slurm_reason worker-1)" none
}

@test "XID 79 drains its node and names GPU and job; the next job lands elsewhere" {
    on_node gpus worker-1 simulate-gpu-fault xid 79 1
    wait_until 60 node_is worker-1 '.flags == ["DRAIN"] and (.reason | test("GPU 1 .*XID 79.*hit job [0-9]+$"))'
    assert_json .health 'XID Error'
    [[ $(on_login gpus 'srun --gres=gpu:1 hostname') == worker-[234] ]]
    api GET '/clusters/gpus/nodes?health=xid+error'
    assert_json '[.items[].name] | join(",")' worker-1
    api POST /clusters/gpus/nodes/worker-1/resume
    assert_code 409

    # What Slurm does when the job on a broken GPU cannot be killed.
    on_node gpus controller scontrol update NodeName=worker-1 State=DRAIN Reason='Kill task failed'
    wait_until 60 has_fault_as_reason worker-1
}

@test "Reboot Node waits for the job unless told not to, and brings the node back" {
    api POST '/clusters/gpus/nodes/worker-1/reboot?dry_run=true'
    job=$(json '.jobs[0].id')
    reboot_node worker-1
    wait_until 60 operation_is "$operation" waiting
    api POST "/operations/$operation/cancel"
    wait_for_operation "$operation" cancelled
    assert_equal "$(on_login gpus "squeue -h -j $job -o %T")" RUNNING

    reboot_node worker-1 '{"when": "now"}'
    wait_for_operation "$operation"
    [[ $(on_login gpus "scontrol show job $job") == *Restarts=1* ]]
    on_login gpus "scancel $job"
    wait_until 60 node_is worker-1 '.health == "Healthy" and (.xids | length) == 2'
    assert_equal "$(on_login gpus 'srun --nodelist=worker-1 --gres=gpu:8 hostname')" worker-1
}

operation_is() {
    api GET "/operations/$1"
    [[ $(json .state) == "$2" ]]
}

@test "a person's drain outlasts a fault and a reboot, until it is resumed" {
    api POST /clusters/gpus/nodes/worker-2/drain '{"reason": "fan <b> $(id) \"x\" rattles"}'
    wait_until 60 node_is worker-2 '.health == "Unavailable"'
    on_node gpus worker-2 simulate-gpu-fault xid 48
    wait_until 60 node_is worker-2 '.health == "XID Error"'
    reboot_node worker-2
    wait_for_operation "$operation"
    # shellcheck disable=SC2016 # it must not have been expanded
    assert_equal "$(slurm_reason worker-2)" 'admin: fan <b> $(id) "x" rattles'

    # sinfo prints the same word for a node that has no reason.
    on_node gpus controller scontrol update NodeName=worker-2 State=DRAIN Reason=none
    reboot_node worker-2
    wait_for_operation "$operation"
    wait_until 60 node_is worker-2 '.health == "Unavailable" and .reason == "none"'
    api POST /clusters/gpus/nodes/worker-2/resume
    assert_code 202
    wait_until 60 node_is worker-2 '.health == "Healthy"'
}

@test "a lost GPU is named and drained, and a reboot that does not mend it fails" {
    on_node gpus worker-3 simulate-gpu-fault lose 5 lasting
    wait_until 60 node_is worker-3 '.reason // "" | test("GPU 5 .* is missing, 7 of 8 found")'
    assert_json '[.health, .devices[5].present, .devices[5].metrics.utilisation] | tojson' '["Missing GPU",false,null]'
    reboot_node worker-3
    wait_for_operation "$operation" failed
    [[ $(json .error) == *'7 of 8 found'* && $(slurm_reason worker-3) == *'is missing'* ]]
}

@test "a hanging nvidia-smi is named and drained, never 0%" {
    wait_until 90 node_is worker-4 '.reason // "" | test("nvidia-smi hangs")'
    assert_json '[.health, .gpu_metrics.utilisation] | tojson' '["GPU Error",null]'
}

job_runs_on() {
    [[ $(on_login gpus "squeue -h -j $1 -t running -o %N") == "$2" ]]
}

@test "a job that meets a fault at its start runs elsewhere at once, and the worker says why" {
    wait_until 60 node_is worker-1 '.health == "Healthy" and .own_checks.ran_at != null'
    on_node gpus worker-1 simulate-gpu-fault disk
    job=$(start_job --gres=gpu:1)
    wait_until 60 job_runs_on "$job" worker-2
    on_login gpus "scancel $job"
    wait_until 60 node_is worker-1 '.health == "Node Fault" and .faults[0].check == "disk" and (.reason // "" | startswith("Drover: health: "))'
    api POST /clusters/gpus/nodes/worker-1/resume
    assert_code 409
    on_node gpus worker-1 simulate-gpu-fault clear
    on_node gpus worker-1 /var/lib/drover/kit/health/periodic.sh
    wait_until 60 node_is worker-1 '.faults == []'
    api POST /clusters/gpus/nodes/worker-1/resume
    assert_code 202
}

@test "with auto-drain off a fault is shown and drains nothing" {
    api PUT /clusters/gpus/auto-drain '{"enabled": false}'
    wait_until 60 node_is worker-2 '.own_checks.drain == false'
    on_node gpus worker-2 simulate-gpu-fault xid 79
    wait_until 60 node_is worker-2 '.health == "XID Error"'
    read_at=$(json .read_at)
    wait_until 60 node_is worker-2 ".read_at > \"$read_at\""
    assert_equal "$(slurm_reason worker-2)" none
}

# answer_has PATH CONDITION
answer_has() {
    api POST /clusters/gpus/refresh
    api GET "$1"
    json --exit-status "$2" >/dev/null
}

@test "the job, its XIDs and the reboot are in the charts" {
    answer_has '/clusters/gpus/monitoring?node=worker-1' '[.events[].kind] | unique == ["operation", "reboot", "xid"]'
    job=$(start_job --nodelist=worker-1 --gres=gpu:8)
    wait_until 90 answer_has '/clusters/gpus/monitoring?node=worker-1' \
        '.series | map_values(max) | .utilisation > 50 and .gpus_allocated > 2 and .jobs_running > 0'
    assert_json '.series.utilisation[0]' null
    on_login gpus "scancel $job"
}

usage_equals_sacct() {
    local seconds
    seconds=$(on_login gpus 'sacct -a -X -D -n -P -S now-1day -o ElapsedRaw,AllocTRES' |
        awk -F '|' 'match($2, /gres\/gpu=[0-9]+/) { sum += $1 * substr($2, RSTART + 9, RLENGTH - 9) } END { print sum }')
    ((seconds > 0)) && answer_has /usage ".items[0] | (.gpu_hours_allocated * 3600 | round) == $seconds and .gpu_hours_busy > 0"
}

@test "GPU-hours in Usage equal sacct's, the requeued job's runs included" {
    wait_until 90 usage_equals_sacct
}

@test "/metrics needs a token and passes promtool" {
    assert_equal "$(curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code}' "$URL/metrics")" 401
    metrics=$(curl --silent --fail --noproxy '*' --header "Authorization: Bearer $TOKEN" "$URL/metrics")
    promtool check metrics <<<"$metrics"
    grep -Fx 'drover_gpu_present{project="default",cluster="gpus",node="worker-3",gpu="5",simulated="true"} 0' <<<"$metrics"
    grep -Fx 'drover_cluster_gpus{project="default",cluster="gpus"} 32' <<<"$metrics"
}

@test "dcgm-exporter is read where there is one" {
    # shellcheck disable=SC2016 # the node's shell expands it
    on_node gpus worker-1 bash -c 'mkdir /tmp/exporter && cd /tmp/exporter
        for gpu in {0..7}; do echo "DCGM_FI_DEV_GPU_TEMP{gpu=\"$gpu\"} 7$gpu"; done >metrics
        setsid python3 -m http.server --bind 127.0.0.1 9400 </dev/null >/dev/null 2>&1 &'
    wait_until 60 node_is worker-1 '.gpu_source == "dcgm-exporter"'
    assert_json '[.gpu_metrics.temperature, .gpu_metrics.utilisation] | tojson' '[77,null]'
    assert_answers_match_openapi
}
