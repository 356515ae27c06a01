#!/usr/bin/env bats
# Reading and steering incidents, on rows that support/incidents.sql writes. There is no runner to repair anything.

load ../../support/all

CLUSTER=/projects/default/clusters/demo

setup_file() {
    export WHOLE_PROGRAM=$DROVER_PROGRAM
    DROVER_PROGRAM=$checkout/tests/support/web-only start_console
    sql "$(<"$checkout/tests/support/incidents.sql")"
    sql "insert into users (name) values ('viewer1');
         insert into project_roles (project_id, user_id, role)
         select p.id, u.id, 'viewer' from projects p, users u where u.name = 'viewer1'"
    VIEWER=$(drover token create --user viewer1)
    export VIEWER
    sign_in
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "the mode is set and shown, auto-drain follows it, and a clone gets it" {
    api GET /clusters/demo/auto-repair
    assert_json . '{"mode":"on"}'
    api PUT /clusters/demo/auto-drain '{"enabled": true}'
    api GET /clusters/demo
    assert_json .auto_repair on
    api PUT /clusters/demo/auto-repair '{"mode": "off"}'
    assert_json . '{"mode":"off"}'
    api GET /clusters/demo/nodes
    assert_json '[.auto_repair, .auto_drain]' '["off",false]'
    api PUT /clusters/demo/auto-drain '{"enabled": true}'
    browse $CLUSTER/actions/clone
    assert_equal "$(input_value auto_repair)" ask

    local refused
    for refused in '{}' '{"mode": "On!"}' '{"mode": true}'; do
        api PUT /clusters/demo/auto-repair "$refused"
        assert_code 422
    done
    TOKEN=$VIEWER api PUT /clusters/demo/auto-repair '{"mode": "on"}'
    assert_code 403
    submit_form $CLUSTER/auto-repair mode=on
    follow_redirect
    assert_contains "$(page_text)" 'Auto-repair: on'
}

@test "a new cluster takes its mode from the request" {
    ssh-keygen -q -t ed25519 -N '' -f "$CONSOLE/key"
    api POST /ssh-keys "$(jq -n --rawfile key "$CONSOLE/key.pub" '{name: "laptop", public_key: $key}')"
    local wanted='"plan": "local-cpu", "workers": 1, "ssh_keys": ["laptop"], "security_groups": ["ssh"],
        "volumes": [{"name": "shared", "mount_path": "/shared"}]'
    api POST '/clusters?dry_run=true' "{\"name\": \"new\", $wanted}"
    assert_json .auto_repair on
    api POST '/clusters?dry_run=true' "{\"name\": \"new\", $wanted, \"auto_repair\": \"off\"}"
    assert_json .auto_repair off
    api POST '/clusters?dry_run=true' "{\"name\": \"new\", $wanted, \"auto_repair\": \"sometimes\"}"
    assert_code 422
}

@test "incidents are listed newest first with the jobs that they hit, and are filtered" {
    api GET /clusters/demo/incidents
    assert_json '[.items[].id]' '[5,4,3,2,1]'
    assert_json '.items[4] | [.node, .state, .outcome, [.jobs[] | .id, .fate], .lost_gpu_hours * 60, .simulated_gpus]' \
        '["worker-1","resolved","rebooted",["7","restarted"],300,true]'
    local query
    for query in 'state=open [5,4,3,2]' 'state=waiting [4,3,2]' 'state=halted [4,3]' 'kind=silence [2]' 'node=worker-1 [1]' \
        'job=7 [1]' 'job=8 []' 'q=MLX5 [4,3]' 'limit=2&offset=2 [3,2]'; do
        api GET "/clusters/demo/incidents?${query% *}"
        assert_json '[.items[].id]' "${query#* }"
    done
    api GET '/clusters/demo/incidents?state=broken'
    assert_code 422
    api GET /clusters/demo/incidents/99
    assert_code 404
}

@test "an incident shows on its worker, its job, Overview and the metrics" {
    api GET /clusters/demo/nodes
    assert_json '[.items[].incident.id]' '[null,2,3,4,5,null]'
    api GET /clusters/demo/jobs/7
    assert_json '[.incidents[] | .id, .jobs[].fate]' '[1,"restarted"]'
    api GET "/clusters/demo/jobs/7?run=$(json '.incidents[0].jobs[0].run')"
    assert_json .name pretrain
    api GET /clusters/demo/overview
    assert_json '.faults | [.incidents, .open, (.lost_gpu_hours | floor), (.gpu_hours / 10 | floor)]' '[5,4,37,1152]'
    request /metrics --header "Authorization: Bearer $VIEWER"
    assert_contains "$body" 'drover_incidents_open{project="default",cluster="demo",state="halted"} 2'
    assert_contains "$body" 'drover_incidents_30d{project="default",cluster="demo",kind="hardware"} 2'
    assert_contains "$body" 'drover_lost_gpu_seconds_30d{project="default",cluster="demo",simulated="true"} 13'
}

@test "evidence is for admins, and a machine's record for operators" {
    api GET /clusters/demo/incidents/1
    assert_contains "$(json .evidence)" '<private-program>'
    assert_json '[.steps[] | .operation != null]' '[false,false,true,false]'
    browse $CLUSTER/incidents/1
    assert_contains "$body" '&lt;private-program&gt;'
    TOKEN=$VIEWER api GET /clusters/demo/incidents/1
    assert_json '[.evidence, (.steps | length)]' '[null,4]'
    BROWSER_NAME=viewer sign_in viewer1
    BROWSER_NAME=viewer browse $CLUSTER/incidents/1
    assert_contains "$(page_text)" 'Only admins see'
    assert_lacks "$body" private-program
    assert_lacks "$body" /approve

    api GET /api/v1/machines/gpu-17/incidents
    assert_json '[.items[] | .id, .project, .cluster]' '[1,"default","demo"]'
    TOKEN=$VIEWER api GET /api/v1/machines/gpu-17/incidents
    assert_code 403
}

@test "what an active check printed is for admins too" {
    sql "insert into check_results (cluster_id, node_id, occasion, level, test, verdict, was_tried, partners, detail, evidence, simulated, at)
         select cluster_id, id, 'demand', 1, 'dcgm', 'failed', true, '{}', 'Memory test', 'private-output', true, now()
         from nodes where name = 'worker-5'"
    api GET /clusters/demo/checks
    assert_json '.items[0].evidence' private-output
    browse $CLUSTER/checks/history
    assert_contains "$body" private-output
    TOKEN=$VIEWER api GET /clusters/demo/checks
    assert_json '.items[0] | [.detail, .evidence]' '["Memory test",null]'
    BROWSER_NAME=viewer browse $CLUSTER/checks/history
    assert_contains "$body" 'Memory test'
    assert_lacks "$body" private-output
}

@test "an approval is for the jobs and the power cut that its preview named" {
    TOKEN=$VIEWER api POST /clusters/demo/incidents/2/approve '{}'
    assert_code 403
    api POST '/clusters/demo/incidents/2/approve?dry_run=true' '{}'
    assert_json '[.power_cut, [.jobs[] | .id, .effect]]' '[["worker-2"],["7","requeued"]]'
    local preview
    preview=$(json .preview)
    open_form $CLUSTER/incidents/2/approve
    assert_contains "$(page_text)" 'The power of worker-2 is cut'

    sql "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, nodes, no_requeue, submitted_at)
         select id, '9', 'once', 'researcher2', 'main', 'RUNNING', 1, '{worker-2}', true, now() from clusters"
    api POST /clusters/demo/incidents/2/approve "{\"preview\": \"$preview\"}"
    assert_code 409
    post_form $CLUSTER/incidents/2/approve
    assert_code 409
    assert_contains "$(page_text)" 'Job 9 of researcher2 ends'
    assert_equal "$(sql 'select state from incidents where id = 2')" asking

    confirm_form $CLUSTER/incidents/2/approve
    assert_code 303
    api GET /clusters/demo/incidents/2
    assert_json '[.state, .note, .approved_at != null, .steps[].text]' '["repairing",null,true,"admin approved the repair"]'
    assert_equal "$(sql "select detail from audit_log where action = 'incident.approve'")" 'worker-2: incident 2'
    local id
    for id in 1 2; do
        api POST /clusters/demo/incidents/$id/approve '{}'
        assert_code 409
    done
    # No id may stand for all of them.
    for id in 99 -1 0; do
        api POST /clusters/demo/incidents/$id/approve '{}'
        assert_code 404
    done
}

@test "the preview of a hardware fault tells the jobs that are requeued from those that are waited for" {
    sql "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, nodes, output_pattern, submitted_at)
         select clusters.id, job, 'train', 'researcher1', 'main', state, 1, '{worker-3}', output, now() from clusters,
             (values ('20', 'RUNNING', 'out'), ('21', 'RUNNING', ''), ('22', 'FAILED', 'out'), ('23', 'RUNNING', 'out')) v (job, state, output);
         insert into incident_jobs select 3, id, now(), name, user_name, gpus, nodes, id <> '23',
             case state when 'FAILED' then 'ended' else 'running' end from live_jobs where id like '2_'"
    api POST '/clusters/demo/incidents/3/approve?dry_run=true' '{}'
    assert_json '[.power_cut, [.jobs[] | .id, .effect]]' '[[],["20","requeued","21","left","22","requeued"]]'
}

@test "the breaker's banner is on every tab until all that it halted are approved" {
    sql "update incidents set state = 'attention' where id = 5"
    browse $CLUSTER/jobs
    assert_contains "$(page_text)" 'Waiting: 2 workers, worker-[3-4].'
    assert_contains "$(page_text)" 'Drover could not repair worker-5'
    api POST /clusters/demo/repairs/approve '{}'
    assert_code 202
    assert_json .nodes '["worker-3","worker-4"]'
    api POST /clusters/demo/repairs/approve '{}'
    assert_code 409
    api POST /clusters/demo/incidents/5/approve '{}'
    assert_code 202
    browse $CLUSTER/jobs
    assert_lacks "$body" repair-banner
}

@test "Approve All takes the repairs that ask, but not a worker that a person has drained" {
    sql "update incidents set approved_at = null, state = case id when 5 then 'attention' else 'asking' end where id > 1;
         insert into slurm_nodes select id, 'worker-4', 'IDLE+DRAIN', 'new fans', 'root', now(), 1, 0, 1, 0, 8, 0, 0, null, '{}'
             from clusters where name = 'demo'"
    browse $CLUSTER/jobs
    assert_contains "$(page_text)" '4 repairs wait for an admin'
    assert_contains "$body" "$CLUSTER/repairs/approve"
    BROWSER_NAME=viewer browse $CLUSTER/jobs
    assert_lacks "$body" /approve
    open_form $CLUSTER/repairs/approve
    assert_contains "$(page_text)" 'taken it out of service: worker-4'
    api POST /clusters/demo/repairs/approve '{}'
    assert_json '[.nodes, .left_out]' '[["worker-2","worker-3"],["worker-4"]]'
    assert_equal "$(sql 'select state from incidents where id > 1 order by id' | xargs)" 'repairing repairing asking attention'
    api POST /clusters/demo/repairs/approve '{}'
    assert_code 409
    assert_contains "$body" 'A person has taken worker-4 out of service'
    api POST /clusters/demo/incidents/4/approve '{}'
    assert_code 202
}

@test "a held job has a banner until it is released, though its incident is resolved" {
    sql "update incident_jobs set fate = 'held' where job_id = '7';
         update live_jobs set state = 'PENDING', reason = 'JobHeldUser', started_at = null where id = '7'"
    browse $CLUSTER/overview
    assert_contains "$(page_text)" 'faults keep hitting them: job 7'
    sql "update live_jobs set reason = 'Resources' where id = '7'"
    browse $CLUSTER/overview
    assert_lacks "$body" held-jobs
}

@test "the record can be read after the cluster has ended" {
    sql "update clusters set status = 'terminated', terminated_at = now(); update incidents set state = 'asking' where id = 5"
    browse $CLUSTER/incidents
    assert_contains "$(page_text)" 'Incident 1 on worker-1'
    api POST /clusters/demo/incidents/5/approve '{}'
    assert_code 409
    assert_answers_match_openapi
}
