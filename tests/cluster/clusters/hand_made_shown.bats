# shellcheck disable=SC2154,SC2016
# What root makes by hand shows as such: the cluster "old" has Slurm 22.05, and "new" has 24.11.
load ../../support/all
load ../../support/jobs
load ../../support/members
load ../../support/slurm_config

PAGES=/projects/default/clusters

setup_file() {
    start_old_and_new
    make_key ada
    sign_in
}

teardown_file() { remove_console; }
teardown() { show_console_log; }

manage() { slurm sacctmgr --immediate "$@"; }

# wait_for_overview FILTER JSON
wait_for_overview() {
    wait_for_answer "/clusters/$cluster/overview" "($1) == $2"
}

has_limit() {
    api GET "/clusters/$cluster/overview"
    [[ $(sql "select count(*) from slurm_limits where cluster_id = $(cluster_id "$cluster") and name = '$1'") != 0 ]]
}

drovers_own() {
    export MEMBERS_CLUSTER=$cluster
    apply POST /groups '{"name": "vision", "gpu_cap": 4, "job_cap": 9, "fair_share": 3, "time_limit": "2-12"}'
    add_member ada '{"groups": ["vision"]}'
    configure "$cluster" '{"partitions": [{"name": "short", "max_time": "90", "nodes": ["worker-2"], "groups": ["vision"],
        "options": "Priority=7\nDefMemPerGPU=1000\nMaxNodes=1\nOverSubscribe=yes"}]}'
    apply POST /members/ada/disable '{"jobs": "cancel"}'
    wait_until 60 has_limit MaxSubmitJobs
    api POST "/clusters/$cluster/refresh"
    wait_for_overview '[.partitions[].name]' '["main", "short"]'
    assert_json .hand_made '[]'
    assert_json '[.partitions[] | [.by_hand, .changed_by_hand]]' '[[false,[]],[false,[]]]'
    browse "$PAGES/$cluster/overview"
    assert_lacks "$(page_text)" 'by hand'
    apply POST /members/ada/enable
}

@test "nothing of Drover's own is taken for hand-made" {
    on_both drovers_own
}

partitions() {
    slurm scontrol create PartitionName=byhand Nodes=worker-1 MaxTime=30 PriorityTier=5
    slurm scontrol update PartitionName=main MaxTime=60 RootOnly=yes
    slurm scontrol update PartitionName=short Nodes=worker-1,worker-2 MaxNodes=2
    wait_for_overview '[.partitions[] | [.name, .by_hand, .changed_by_hand, .max_minutes, .nodes]]' '[
        ["main", false, ["MaxTime", "RootOnly"], 60, "worker-[1-2]"], ["byhand", true, [], 30, "worker-1"],
        ["short", false, ["MaxNodes", "Nodes"], 90, "worker-[1-2]"]]'
    assert_json '[.partitions[:2][].settings]' '[{"RootOnly":"YES"},{"PriorityTier":"5"}]'
    browse "$PAGES/$cluster/overview"
    assert_contains "$(page_text)" 'byhand Made by hand PriorityTier= 5'
    assert_contains "$(page_text)" 'Changed by hand: MaxTime, RootOnly'
    browse "$PAGES/$cluster/partitions/short/edit"
    assert_contains "$(page_text)" 'Changed by hand: MaxNodes, Nodes.'
}

@test "partitions that root made or changed are marked, and show what Slurm has" {
    on_both partitions
}

others() {
    slurm scontrol create reservation 'ReservationName=<b>demo day' StartTime=now Duration=60 Users=root Nodes=worker-1
    slurm scontrol update NodeName=worker-2 AvailableFeatures=worker-2,fast
    manage add qos bare
    manage add qos high Priority=10 MaxSubmitJobsPerUser=5
    manage modify account members set GrpJobs=7 MaxWall=60
    manage modify account vision set GrpJobs=2 GrpTRES=cpu=64
    manage modify user ada where account=vision set MaxSubmitJobs=0
    wait_for_overview '[.hand_made[] | [.kind, .name, .settings]]' '[
        ["reservation", "<b>demo day", {Nodes: "worker-1", Users: "root", Flags: "SPEC_NODES"}],
        ["qos", "bare", {}], ["qos", "high", {MaxSubmitPU: "5", Priority: "10"}],
        ["account", "members", {GrpJobs: "7", MaxWall: "01:00:00"}], ["account", "vision", {GrpJobs: "2", GrpTRES: "cpu=64"}],
        ["user", "ada", {Account: "vision", MaxSubmitJobs: "0"}], ["feature", "fast", {Nodes: "worker-2"}]]'
    assert_json '.hand_made[0].active' true
    browse "$PAGES/$cluster/overview"
    assert_lacks "$body" '<b>demo'
    assert_contains "$(page_text)" '<b>demo day Reservation Active Nodes= worker-1'
    assert_contains "$(page_text)" 'members Account limits GrpJobs= 7 MaxWall= 01:00:00'
}

@test "root's reservations, QOS, limits and features are listed" {
    on_both others
}

@test "the answers match the OpenAPI description" {
    assert_answers_match_openapi
}
