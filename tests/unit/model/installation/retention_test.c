#include "model/installation/retention.h"

#include "db/db.h"
#include "model/billing/usage.h"
#include "support/billed.h"
#include "support/database.h"

typedef struct {
    const Project *project;
    Id cluster_id;
} Used;

// 200 runs of 5 hours, one a day from 20 January, so some cross the end of a month. Every other one was measured.
static Used use_a_cluster(Context *ctx) {
    const Project *project = billed_set_up(ctx, "2030-01-20T00:00:00Z", "1000000", "8");
    Id cluster_id = billed_run(ctx, "trainer", (OrderRequest){.workers = 1})->id;
    db_run_script(
        ctx,
        "insert into finished_jobs (cluster_id, id, name, user_name, account, partition, state, gpus, submitted_at,"
        "  started_at, ended_at) select c.id, n, 'train', 'member' || n % 3, nullif('group' || n % 4, 'group0'), 'main',"
        "  'COMPLETED', n % 9, at, at, at + '5 hours' from clusters c, generate_series(0, 199) n,"
        "  lateral (select timestamptz '2030-01-20 21:00Z' + n * interval '1 day') _ (at);"
        "insert into job_gpu_use (cluster_id, job_id, started_at, node, utilisation, watched_gpu_seconds,"
        "  busy_gpu_seconds, read_at) select cluster_id, id, started_at, 'worker-1', 25, gpus * 7001, gpus * 1777, ended_at"
        "  from finished_jobs where id::integer % 2 = 0;"
        "insert into accounting_marks select id, '2040-01-01Z' from clusters");
    billed_set_clock(ctx, "2031-06-01T00:00:00Z");
    assert_not_failed(ctx);
    return (Used){project, cluster_id};
}

static const char *all_usage(Context *ctx, const Project *project) {
    static const char *const MONTHS[] = {NULL, "2030-01", "2030-02", "2030-04", "2030-05", "2031-01"};
    Buffer all = {.arena = ctx->arena};
    for (UsageBy by = 0; by < USAGE_BY_COUNT; by++)
        for (size_t i = 0; i < COUNT_OF(MONTHS); i++) {
            UsageQuery query;
            usage_query(ctx, usage_by_name(by), MONTHS[i], &query);
            buffer_add(&all, usage_csv(ctx, &query, usage_rows(ctx, project->id, &query)));
        }
    assert_not_failed(ctx);
    return buffer_text(&all);
}

static int64_t count_of(Context *ctx, const char *rows) {
    int64_t count = db_int(ctx, text_format(ctx->arena, "select count(*) from %s", rows), NO_PARAMS);
    assert_not_failed(ctx);
    return count;
}

static void old_runs_leave_and_no_total_changes(void **state) {
    Context *ctx = *state;
    Used used = use_a_cluster(ctx);
    const char *usage = all_usage(ctx, used.project);
    const char *charged = billed_total(ctx);
    assert_true(retention_sweep(ctx));
    // 400 days back is 27 April 2030.
    assert_int_equal(count_of(ctx, "finished_jobs"), 104);
    assert_int_equal(count_of(ctx, "job_gpu_use"), 52);
    assert_int_equal(db_int(ctx, "select sum(rows) from finished_job_counts", NO_PARAMS), 104);
    assert_string_equal(all_usage(ctx, used.project), usage);
    assert_string_equal(billed_total(ctx), charged);

    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 10), 94);
    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 10), 0);
    assert_int_equal(count_of(ctx, "finished_jobs where id::integer >= 190"), 10);
    assert_string_equal(all_usage(ctx, used.project), usage);
    assert_true(usage_lacks_jobs(ctx, used.project->id, &(UsageQuery){.month = "2030-02"}));
    assert_false(usage_lacks_jobs(ctx, used.project->id, &(UsageQuery){.month = "2030-08"}));
}

static void a_run_stays_while_slurm_may_report_it_again(void **state) {
    Context *ctx = *state;
    Used used = use_a_cluster(ctx);
    db_run_script(ctx, "delete from accounting_marks");
    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 0), 0);
    db_run_script(ctx, "insert into accounting_marks select id, '2030-01-25 02:30Z' from clusters");
    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 0), 4);
    db_run_script(ctx, "update accounting_marks set read_until = '2040-01-01Z';"
                       "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, submitted_at,"
                       "  started_at, ended_at) select cluster_id, id, name, user_name, partition, state, gpus,"
                       "  submitted_at, started_at, ended_at from finished_jobs where id = '7'");
    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 0), 3);
}

static void an_ended_cluster_waits_for_no_reading(void **state) {
    Context *ctx = *state;
    Used used = use_a_cluster(ctx);
    db_run_script(ctx, "delete from accounting_marks; update clusters set status = 'terminated'");
    assert_int_equal(retention_fold_runs(ctx, used.cluster_id, 0), 200);
    assert_int_equal(count_of(ctx, "job_gpu_use"), 0);
}

static void the_newest_operation_of_each_kind_stays(void **state) {
    Context *ctx = *state;
    use_a_cluster(ctx);
    db_run_script(
        ctx, "insert into operations (cluster_id, kind, title, parameters, state, cancellable, created_at, finished_at)"
             " select c.id, kind, title, parameters::jsonb, state, false, '2030-01-21Z', finished::timestamptz"
             " from clusters c, (values ('members', 'goes', '{}', 'failed', '2030-01-21Z'),"
             "  ('members', 'stays', '{}', 'waiting', null), ('members', 'stays', '{}', 'succeeded', '2031-01-21Z'),"
             "  ('members', 'stays', '{}', 'succeeded', '2031-01-22Z'),"
             "  ('replace', 'stays', '{\"node\": \"worker-1\"}', 'failed', '2030-01-21Z'),"
             "  ('replace', 'goes', '{\"node\": \"worker-2\"}', 'failed', '2030-01-21Z'),"
             "  ('replace', 'stays', '{\"node\": \"worker-2\"}', 'succeeded', '2030-01-22Z'))"
             "  _ (kind, title, parameters, state, finished);"
             "insert into operations (kind, title, state, cancellable, created_at, finished_at)"
             " values ('preflight', 'goes', 'failed', false, '2030-01-21Z', '2030-01-21Z');"
             "insert into operation_steps (operation_id, position, name, title) select id, 1, 'a', title"
             " from operations where title in ('goes', 'stays')");
    assert_true(retention_sweep(ctx));
    assert_int_equal(count_of(ctx, "operations where title = 'goes'"), 0);
    assert_int_equal(count_of(ctx, "operations where title = 'stays'"), 5);
    assert_int_equal(count_of(ctx, "operation_steps where title in ('goes', 'stays')"), 5);
}

// One that the sweep does not know of would make it fail, more than a year after the change that added it.
static void knows_all_that_holds_on_to_an_operation(void **state) {
    Context *ctx = *state;
    TextList holders = db_texts(ctx,
                                "select conname from pg_constraint where confdeltype = 'a'"
                                " and confrelid in ('operations'::regclass, 'operation_steps'::regclass) order by 1",
                                NO_PARAMS);
    assert_string_equal(text_join(ctx->arena, holders, " "),
                        "machines_check_id_fkey machines_work_id_fkey mount_changes_operation_id_fkey "
                        "operation_steps_operation_id_fkey");
}

static void what_a_node_had_goes_once_it_is_long_gone(void **state) {
    Context *ctx = *state;
    use_a_cluster(ctx);
    db_run_script(ctx,
                  "insert into nodes (cluster_id, name, is_worker, released_at) select id, 'worker-' || n, true,"
                  "  released::timestamptz from clusters, (values (7, '2030-01-21Z'), (8, '2031-01-21Z'), (9, null))"
                  "  _ (n, released);"
                  "insert into node_parts (node_id, part, is_certain) select id, 'any', true from nodes"
                  " where name in ('worker-7', 'worker-8', 'worker-9')");
    assert_true(retention_sweep(ctx));
    assert_int_equal(count_of(ctx, "node_parts where part = 'any'"), 2);
    assert_int_equal(count_of(ctx, "node_parts join nodes on id = node_id where name = 'worker-7'"), 0);
}

static void the_audit_log_has_a_time_of_its_own(void **state) {
    Context *ctx = *state;
    use_a_cluster(ctx);
    int64_t entries = count_of(ctx, "audit_log where at >= '2030-01-01Z'");
    assert_true(retention_sweep(ctx) && entries > 0);
    assert_int_equal(count_of(ctx, "audit_log where at >= '2030-01-01Z'"), entries);
    billed_set_clock(ctx, "2037-06-01T00:00:00Z");
    assert_true(retention_sweep(ctx));
    assert_int_equal(count_of(ctx, "audit_log"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(old_runs_leave_and_no_total_changes),
        DATABASE_TEST(a_run_stays_while_slurm_may_report_it_again),
        DATABASE_TEST(an_ended_cluster_waits_for_no_reading),
        DATABASE_TEST(the_newest_operation_of_each_kind_stays),
        DATABASE_TEST(knows_all_that_holds_on_to_an_operation),
        DATABASE_TEST(what_a_node_had_goes_once_it_is_long_gone),
        DATABASE_TEST(the_audit_log_has_a_time_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
