#!/usr/bin/env bats
# A cluster with a bit of everything, and one that was terminated after the same use: their links, and their old records.
# shellcheck disable=SC2154 # variables of the support files
load ../../support/all
load ../../support/changes
load ../../support/members
load ../../support/slurm_config

ROLES=(operator admin researcher viewer)

has_read() {
    api POST "/clusters/$1/refresh"
    has_rows "$2 and cluster_id = $(cluster_id "$1")"
}

use_cluster() {
    local MEMBERS_CLUSTER=$1
    create_cluster "$1" '{"auto_repair": "ask"}'
    configure "$1" '{"partitions": [{"name": "short"}]}'
    apply POST /groups '{"name": "vision"}'
    add_member "member-$1" '{"groups": ["vision"], "user": "researcher1"}'
    as_member "member-$1" 'sbatch --job-name=trains --nodelist=worker-1 --gres=gpu:2 --wrap "sleep 3600"
        sbatch --array=1-4%1 --partition=main,short --time=20 --wrap "sleep 3600"
        sbatch --hold --wrap true
        sbatch --hold --ntasks=1 : --ntasks=1 --wrap true
        ! srun --job-name=crashes false'
    api POST "/clusters/$1/alert-rules" '{"rules": ["gpu-fault"]}'
    wait_until 120 has_read "$1" 'job_gpu_use where watched_gpu_seconds > busy_gpu_seconds'
    wait_until 120 has_read "$1" "finished_jobs where name = 'crashes'"
    on_node "$1" worker-2 simulate-gpu-fault xid 79 3
    wait_until 120 has_read "$1" 'alerts where fired_at is not null'
}

setup_file() {
    local role first second
    start_console
    sql "insert into users (name, is_operator) values ('operator1', true)"
    for role in "${ROLES[@]:1}"; do
        add_user "${role}1" default "$role" >/dev/null
    done
    add_key laptop
    api PATCH /api/v1/plans/local-gpu8 '{"hourly_price": 20}'
    api POST /api/v1/private-clusters '{"project": "default", "name": "ours", "plan": "local-cpu", "nodes": 1}'
    api POST /addresses '{"site": "local"}'
    api POST /alert-channels '{"name": "hook", "kind": "webhook", "url": "https://hooks.example.org/drover"}'
    use_cluster used 3>&- &
    first=$!
    use_cluster retired 3>&- &
    second=$!
    wait "$first"
    wait "$second"
    change retired terminate
    configure_is_refused used
}
teardown_file() { remove_console; }
teardown() { show_console_log; }

@test "no link gives an error, for any role" {
    local role page
    for role in "${ROLES[@]}"; do
        BROWSER_NAME=$role sign_in "${role}1"
        node "$checkout/tests/support/crawl.js" "$CONSOLE/$role.cookies" >"$CONSOLE/$role.seen"
        for page in 'used/jobs/[0-9]' used/nodes/worker-2 used/volumes used/details retired/logs; do
            grep -qE "^200 /projects/default/clusters/$page" "$CONSOLE/$role.seen" || fail "$role never came to $page"
        done
    done
}

usage_tables() {
    local by
    for by in group member; do
        api GET "/usage?by=$by&month=$(date --utc --date '500 days ago' +%Y-%m)"
        json .items
    done
}

@test "old jobs and operations go, and usage and the ledger stay whole" {
    local id before ledger
    id=$(cluster_id retired)
    sql "update clusters set created_at = now() - interval '600 days' where id = $id;
         insert into finished_jobs (cluster_id, id, name, user_name, account, partition, state, gpus, submitted_at, started_at, ended_at)
         select $id, n, 'old', 'member' || n % 7, 'vision', 'main', 'COMPLETED', n % 9, at, at, at + '1 minute'
         from generate_series(1001, 31000) n, lateral (select now() - interval '500 days' + n * interval '1 ms') _ (at);
         insert into operations (kind, title, state, cancellable, created_at, finished_at)
         values ('preflight', 'old', 'failed', false, now() - interval '500 days', now() - interval '500 days')"
    before=$(usage_tables)
    assert_contains "$before" member6
    ledger=$(sql 'select count(*), sum(amount) from ledger')
    stop_console
    resume_console
    wait_until 60 refute has_rows "operations where title = 'old'"
    refute has_rows "finished_jobs where name = 'old'"
    has_rows "finished_jobs where name = 'crashes' and cluster_id = $id"
    assert_equal "$(usage_tables)" "$before"
    assert_equal "$(sql 'select count(*), sum(amount) from ledger')" "$ledger"
    assert_contains "$(on_node used controller sacctmgr show configuration | tr -s ' ')" 'PurgeJobAfter = 400 days'
}
