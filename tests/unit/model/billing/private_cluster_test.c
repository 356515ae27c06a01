#include "model/billing/private_cluster.h"

#include "model/billing/ledger.h"
#include "model/clusters/cluster_outcome.h"
#include "support/billed.h"
#include "support/database.h"

static const OrderRequest THREE_ON_IT = {.workers = 3, .private_cluster = "ours"};

static PrivateCluster *reserve_four(Context *ctx, const char *ends_at) {
    const Project *project = billed_set_up(ctx, "2030-04-01T00:00:00Z", "10000", "10");
    PrivateCluster *reserved =
        private_cluster_reserve(ctx, project->id, &(PrivateClusterRequest){"ours", "local-gpu8", 4, "2.50", ends_at});
    assert_not_failed(ctx);
    return reserved;
}

static int64_t on_demand_nodes(Context *ctx, const PrivateCluster *reserved) {
    return plan_get(ctx, reserved->plan_id)->free_nodes;
}

static void it_is_billed_whole_and_its_clusters_are_not(void **state) {
    Context *ctx = *state;
    const PrivateCluster *reserved = reserve_four(ctx, NULL);
    const Cluster *cluster = billed_run(ctx, "train", THREE_ON_IT);
    assert_int_equal(on_demand_nodes(ctx, reserved), 124);
    assert_string_equal(billing_of_cluster(ctx, cluster).private_cluster, "ours");
    assert_null(billed_submit(ctx, "more", THREE_ON_IT));
    assert_fault(ctx, "workers", "ours has only 1 free node");
    assert_false(billing_resize(ctx, cluster, 5));
    assert_fault(ctx, "workers", "ours has only 1 free node");
    assert_null(billed_submit(ctx, "more", (OrderRequest){.workers = 1, .private_cluster = "ours", .term = "1m"}));
    assert_fault(ctx, "term", "no rate of its own");

    ctx->now += DAY_MS;
    billed_set_price(ctx, "99");
    assert_non_null(private_cluster_change(ctx, reserved->id, &(PrivateClusterRequest){.nodes = 6}));
    ctx->now += DAY_MS;
    assert_string_equal(billed_total(ctx), "600.00");
    assert_int_equal(on_demand_nodes(ctx, reserved), 122);
}

static void it_never_takes_a_node_from_a_cluster(void **state) {
    Context *ctx = *state;
    const PrivateCluster *reserved = reserve_four(ctx, NULL);
    const Cluster *cluster = billed_run(ctx, "train", THREE_ON_IT);
    assert_null(private_cluster_change(ctx, reserved->id, &(PrivateClusterRequest){.nodes = 2}));
    assert_fault(ctx, "nodes", "use 3 nodes: train");
    assert_false(private_cluster_end(ctx, reserved->id));
    assert_conflict(ctx, "train");

    ctx->now += HOUR_MS;
    cluster_mark_terminated(ctx, cluster->id);
    assert_true(private_cluster_end(ctx, reserved->id));
    ctx->now += DAY_MS;
    assert_string_equal(billed_total(ctx), "10.00");
    assert_int_equal(on_demand_nodes(ctx, reserved), 128);
}

static void nodes_that_the_plan_has_lost_are_not_free(void **state) {
    Context *ctx = *state;
    const PrivateCluster *reserved = reserve_four(ctx, NULL);
    billed_run(ctx, "other", (OrderRequest){.workers = 2});
    db_run(ctx, "update plans set node_limit = 3", NO_PARAMS);
    reserved = private_cluster_get(ctx, reserved->id);
    assert_int_equal(reserved->free_nodes, 1);
    assert_int_equal(reserved->missing_nodes, 3);
    assert_int_equal(on_demand_nodes(ctx, reserved), 0);
    assert_null(billed_submit(ctx, "train", THREE_ON_IT));
    assert_fault(ctx, "workers", "ours has only 1 free node");
}

static void its_clusters_go_on_as_on_demand_when_it_runs_out(void **state) {
    Context *ctx = *state;
    const PrivateCluster *reserved = reserve_four(ctx, "2030-04-02");
    const Cluster *cluster = billed_run(ctx, "train", THREE_ON_IT);
    ctx->now += HOUR_MS;
    assert_non_null(
        private_cluster_change(ctx, reserved->id, &(PrivateClusterRequest){.nodes = 4, .ends_at = "2030-04-03"}));
    billed_set_clock(ctx, "2030-04-03T02:00:00Z");
    for (int ticks = 0; ticks < 2; ticks++) {
        assert_string_equal(billed_total(ctx), "540.00"); // 48 hours at 10, then 2 at 30
        assert_int_equal(billing_of_cluster(ctx, cluster).type, PLAN_ON_DEMAND);
        assert_int_equal(private_cluster_list(ctx, reserved->project_id).count, 0);
        ledger_settle_all(ctx);
    }
    assert_int_equal(on_demand_nodes(ctx, reserved), 125);
}

static void each_fault_is_named(void **state) {
    Context *ctx = *state;
    const PrivateCluster *reserved = reserve_four(ctx, NULL);
    static const struct {
        PrivateClusterRequest request;
        const char *field;
        const char *part;
    } CASES[] = {
        {{"ours", "local-gpu8", 1, NULL, NULL}, "name", "already has"},
        {{"more", "none", 1, NULL, NULL}, "plan", "select a plan"},
        {{"more", "local-gpu8", 0, NULL, NULL}, "nodes", "from 1"},
        {{"more", "local-gpu8", 125, "0", NULL}, "nodes", "124 free nodes"},
        {{"more", "local-gpu8", 100, NULL, NULL}, "credit", "needs 24,000.00 USD"},
        {{"more", "local-gpu8", 1, "cheap", NULL}, "hourly_price", "must be a number"},
        {{"more", "local-gpu8", 1, NULL, "2031-02-31"}, "ends_at", "must be a day"},
        {{"more", "local-gpu8", 1, NULL, "2030-03-01"}, "ends_at", "in the future"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_null(private_cluster_reserve(ctx, reserved->project_id, &CASES[i].request));
        assert_fault(ctx, CASES[i].field, CASES[i].part);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(it_is_billed_whole_and_its_clusters_are_not),
        DATABASE_TEST(it_never_takes_a_node_from_a_cluster),
        DATABASE_TEST(nodes_that_the_plan_has_lost_are_not_free),
        DATABASE_TEST(its_clusters_go_on_as_on_demand_when_it_runs_out),
        DATABASE_TEST(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
