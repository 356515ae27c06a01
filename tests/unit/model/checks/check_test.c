#include "model/checks/check.h"

#include "model/checks/check_result.h"
#include "model/checks/check_schedule.h"
#include "model/operations/operation.h"
#include "support/billed.h"
#include "support/database.h"

static const Project *project;
static const Cluster *cluster;
static NodeList workers;

// Five idle workers that have just joined.
static Context *set_up(void **state) {
    Context *ctx = *state;
    project = billed_set_up(ctx, "2030-01-01T00:00:00Z", "100000", "1");
    cluster = billed_run(ctx, "gpus", (OrderRequest){.workers = 5});
    nodes_add_for_new_cluster(ctx, cluster->id, 5);
    db_run(
        ctx,
        "with answered as (insert into snapshots select id, 'controller', $1, $1 from clusters),"
        " joined as (update nodes set joined_at = $1)"
        " insert into slurm_nodes select cluster_id, name, 'IDLE+DYNAMIC_NORM', null, null, null, 1, 0, 1, 0, 8, 0, 0,"
        " null, '{}' from nodes where is_worker",
        PARAMS(DB_TIME(ctx->now)));
    workers = nodes_of_cluster(ctx, cluster->id);
    workers.items += 2;
    workers.count -= 2;
    return ctx;
}

static void end_operations(Context *ctx) {
    db_run(ctx, "update operations set state = 'succeeded', finished_at = $1 where finished_at is null",
           PARAMS(DB_TIME(ctx->now)));
}

// A letter for each of the first workers: f fails DCGM, and . passes.
static CheckOrders check(Context *ctx, const char *occasion, int64_t level, const char *outcomes) {
    ctx->now += SECOND_MS;
    NodeList checked = {workers.items, 0, 0};
    TrialList trials = {0};
    for (; outcomes[checked.count]; checked.count++)
        *LIST_PUSH(ctx->arena, &trials) =
            (Trial){workers.items[checked.count].name,
                    .of[TEST_DCGM] = outcomes[checked.count] == 'f'
                                         ? (Measurement){OUTCOME_FAULT, 0, "Bad\n\x1b cells", "lines"}
                                         : (Measurement){.outcome = OUTCOME_SOUND}};
    Id id = check_queue(ctx, cluster, node_names(ctx->arena, checked), level, occasion);
    Findings findings = check_findings(ctx, cluster, trials);
    for (int repeat = 0; repeat < 2; repeat++)
        check_record(ctx, &(CheckRun){cluster, id, occasion, level}, &findings, checked, false);
    CheckOrders orders = check_orders(ctx, id);
    end_operations(ctx);
    assert_not_failed(ctx);
    return orders;
}

static const char *joined(Context *ctx, TextList list) {
    return text_join(ctx->arena, list, "|");
}

static void a_failure_stands_until_a_pass_at_its_level(void **state) {
    Context *ctx = set_up(state);
    Id first = workers.items->id;
    TextList drains = check(ctx, "demand", 3, "f....").drains;
    assert_int_equal(drains.count, 1);
    assert_true(text_starts_with(drains.items[0], "worker-1 Drover: failed a check: Bad "));
    assert_true(text_ends_with(drains.items[0], " cells"));
    assert_int_equal(db_int(ctx, "select count(*) from check_results where detail ~ '[[:cntrl:]]'", NO_PARAMS), 0);
    assert_int_equal(db_int(ctx, "select count(*) from check_results", NO_PARAMS), 10);
    assert_string_equal(checks_failure_since(ctx, first, ctx->now)->evidence, "lines");
    assert_null(checks_failure_since(ctx, first, ctx->now + 1));

    assert_string_equal(joined(ctx, check(ctx, "demand", 1, ".").passed), "");
    assert_non_null(checks_failure_since(ctx, first, 0));
    const Operation *after_repair = operation_get(ctx, checks_queue_after_repair(ctx, cluster, "worker-1"));
    assert_string_equal(after_repair->title, "Check worker-1 at level 3");
    assert_true(checks_are_under_way(ctx, cluster->id, "worker-1"));
    assert_false(checks_are_under_way(ctx, cluster->id, "worker-2"));

    assert_string_equal(joined(ctx, check(ctx, "demand", 3, "..").passed), "worker-1");
    assert_null(checks_failure_since(ctx, first, 0));
}

static void a_repair_and_a_common_failure_drain_nothing(void **state) {
    Context *ctx = set_up(state);
    assert_int_equal(check(ctx, "repair", 1, "f").drains.count, 0);
    assert_int_equal(check(ctx, "demand", 1, "ff...").drains.count, 2);
    assert_int_equal(check(ctx, "demand", 1, "fff").drains.count, 0);
}

static const char *scheduled_after(Context *ctx, int64_t hours) {
    ctx->now += hours * HOUR_MS + MINUTE_MS;
    check_schedules_tend(ctx);
    check_schedules_tend(ctx);
    TextList titles = db_texts(ctx, "select title from operations where state = 'queued'", NO_PARAMS);
    end_operations(ctx);
    assert_not_failed(ctx);
    return joined(ctx, titles);
}

static void the_schedule_takes_idle_workers_that_are_due(void **state) {
    Context *ctx = set_up(state);
    end_operations(ctx);
    assert_string_equal(scheduled_after(ctx, 23), "");
    check(ctx, "demand", 3, ".");
    check(ctx, "demand", 1, "..");
    db_run(ctx,
           "update slurm_nodes set state = case name when 'worker-4' then 'MIXED' else 'IDLE+DRAIN' end"
           " where name > 'worker-3'",
           NO_PARAMS);
    assert_string_equal(scheduled_after(ctx, 1), "Check worker-2, worker-3 at level 2");
    assert_string_equal(scheduled_after(ctx, 0), "");
    assert_string_equal(scheduled_after(ctx, 1), "Check worker-2, worker-3 at level 2");
    check_schedule_set(ctx, project, cluster, (CheckSchedule){0, 2});
    assert_string_equal(scheduled_after(ctx, 100), "");
}

static void old_results_go_but_for_a_failure_that_stands(void **state) {
    Context *ctx = set_up(state);
    check(ctx, "demand", 1, "ff...");
    check(ctx, "demand", 1, "f.");
    ctx->now += 401 * (Time)DAY_MS;
    assert_true(check_results_expire(ctx));
    int64_t total;
    CheckResultList left =
        check_result_list(ctx, cluster->id, ROLE_ADMIN, &(CheckFilter){.latest = true}, &(Listing){0}, &total);
    assert_int_equal(db_int(ctx, "select count(*) from check_results", NO_PARAMS), 1);
    assert_string_equal(left.items->node, "worker-1");
    assert_string_equal(left.items->verdict, "failed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_failure_stands_until_a_pass_at_its_level),
        DATABASE_TEST(a_repair_and_a_common_failure_drain_nothing),
        DATABASE_TEST(the_schedule_takes_idle_workers_that_are_due),
        DATABASE_TEST(old_results_go_but_for_a_failure_that_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
