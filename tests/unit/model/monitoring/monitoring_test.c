#include "model/monitoring/monitoring.h"

#include "db/db.h"
#include "model/monitoring/node_log.h"
#include "model/monitoring/sampling.h"
#include "model/nodes/node.h"
#include "model/nodes/node_reading.h"
#include "support/billed.h"
#include "support/database.h"

static const Cluster *two_workers(Context *ctx) {
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "100000", "1");
    const Cluster *cluster = billed_run(ctx, "watched", (OrderRequest){.workers = 2});
    nodes_add_for_new_cluster(ctx, cluster->id, 2);
    return cluster;
}

// Only worker-1 reports.
static void sample_at(Context *ctx, const char *now, int utilisation) {
    billed_set_clock(ctx, now);
    db_run(ctx, "delete from node_readings", NO_PARAMS);
    db_run(ctx, "delete from gpus", NO_PARAMS);
    db_run(ctx, "insert into node_readings (node_id, read_at) select id, $1 from nodes where name = 'worker-1'",
           PARAMS(now));
    db_run(
        ctx,
        "insert into gpus (node_id, index, present, utilisation, temperature) select id, 0, true, $1, $1 from nodes where is_worker",
        PARAMS(DB_INT(utilisation)));
    samples_take(ctx);
    assert_not_failed(ctx);
}

static Monitoring read_as(Context *ctx, const Cluster *cluster, MonitoringRequest request) {
    Monitoring monitoring;
    monitoring_read(ctx, cluster, &request, &monitoring);
    assert_not_failed(ctx);
    return monitoring;
}

static double last(const Monitoring *monitoring, Series series, size_t back) {
    return monitoring->values[series][monitoring->count - 1 - back];
}

static void leaves_gaps_and_averages_into_coarser_tiers(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = two_workers(ctx);
    sample_at(ctx, "2030-01-01T01:00:01Z", 20);
    sample_at(ctx, "2030-01-01T01:00:31Z", 80);

    Monitoring hour = read_as(ctx, cluster, (MonitoringRequest){0});
    assert_float_equal(last(&hour, SERIES_UTILISATION, 2), 20, 0.01);
    assert_true(last(&hour, SERIES_UTILISATION, 1) < 0);
    assert_float_equal(last(&hour, SERIES_UTILISATION, 0), 80, 0.01);
    assert_true(last(&hour, SERIES_JOBS_RUNNING, 0) < 0);

    Monitoring month = read_as(ctx, cluster, (MonitoringRequest){.range = "30d"});
    assert_true(month.count <= hour.count);
    assert_float_equal(last(&month, SERIES_UTILISATION, 0), 50, 0.01);
    assert_float_equal(last(&month, SERIES_HOTTEST, 0), 80, 0.01);

    Monitoring silent = read_as(ctx, cluster, (MonitoringRequest){.node = "worker-2"});
    assert_true(last(&silent, SERIES_UTILISATION, 0) < 0);
}

static void expires_each_tier_in_its_time(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = two_workers(ctx);
    sample_at(ctx, "2030-01-01T01:00:01Z", 20);
    billed_set_clock(ctx, "2030-01-05T00:00:00Z");
    samples_expire(ctx);
    assert_int_equal(db_int(ctx, "select min(step) from samples", NO_PARAMS), 3600);
    Monitoring chosen =
        read_as(ctx, cluster, (MonitoringRequest){.from = "2030-01-01T01:00", .to = "2030-01-01T01:05"});
    assert_float_equal(last(&chosen, SERIES_UTILISATION, 0), 20, 0.01);
    billed_set_clock(ctx, "2031-06-01T00:00:00Z");
    samples_expire(ctx);
    assert_false(db_exists(ctx, "select from samples", NO_PARAMS));
}

static void names_a_bad_range(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = two_workers(ctx);
    assert_false(monitoring_read(ctx, cluster, &(MonitoringRequest){.from = "2020-01-01"}, &(Monitoring){0}));
    assert_fault(ctx, "from", "at most 400 days");
    assert_false(monitoring_read(ctx, cluster, &(MonitoringRequest){.from = "2029-01-02", .to = "2029-01-01"},
                                 &(Monitoring){0}));
    assert_fault(ctx, "to", "after the start");
}

static void marks_each_reboot_once_though_no_sample_came_between(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = two_workers(ctx);
    Id node_id = db_int(ctx, "select id from nodes where name = 'worker-1'", NO_PARAMS);
    billed_set_clock(ctx, "2030-01-01T03:00:00Z");
    NodeReading first = {.boot = "first", .booted_at = ctx->now - 2 * MINUTE_MS};
    NodeReading second = {.boot = "second", .booted_at = ctx->now - MINUTE_MS};
    node_reading_store(ctx, node_id, &first);
    node_reading_store(ctx, node_id, &second);
    node_reading_store(ctx, node_id, &second);

    Monitoring hour = read_as(ctx, cluster, (MonitoringRequest){.node = "worker-1"});
    assert_int_equal(hour.events.count, 1);
    assert_string_equal(hour.events.items[0].text, "worker-1 booted");
    assert_int_equal(hour.events.items[0].at, second.booted_at);
}

static void old_output_is_kept_only_for_a_clusters_last_failure(void **state) {
    Context *ctx = *state;
    two_workers(ctx);
    db_run_script(ctx,
                  "insert into operations (cluster_id, kind, title, state, cancellable, created_at, finished_at)"
                  " select case when title <> 'of a machine' then id end, 'scale', title, 'failed', false,"
                  "  '2029-01-01', '2029-01-01' from clusters, unnest('{earlier,last,of a machine}'::text[]) title;"
                  "insert into operation_steps select id, 0, 'step', 'Step' from operations;"
                  "insert into step_outputs (operation_id, position, node, exit_code, sealed_output, finished_at)"
                  " select id, 0, '', 1, 'sealed', finished_at from operations");
    assert_true(log_sweep(ctx));
    TextList kept = db_texts(
        ctx, "select title from operations join step_outputs on operation_id = id where sealed_output is not null",
        NO_PARAMS);
    assert_string_equal(text_join(ctx->arena, kept, ", "), "last");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(leaves_gaps_and_averages_into_coarser_tiers),
        DATABASE_TEST(expires_each_tier_in_its_time),
        DATABASE_TEST(names_a_bad_range),
        DATABASE_TEST(old_output_is_kept_only_for_a_clusters_last_failure),
        DATABASE_TEST(marks_each_reboot_once_though_no_sample_came_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
