// One worker of 8 GPUs at 8.00 an hour, from 20:00 on the last day of January.
#include "model/billing/usage.h"

#include "base/csv.h"
#include "db/db.h"
#include "support/billed.h"
#include "support/database.h"

static const Project *run_one_job_three_times(Context *ctx) {
    const Project *project = billed_set_up(ctx, "2030-01-31T20:00:00Z", "100000", "8");
    const Cluster *cluster = billed_run(ctx, "trainer", (OrderRequest){.workers = 1});
    db_run(
        ctx,
        "insert into finished_jobs (cluster_id, id, name, user_name, account, partition, state, gpus, submitted_at,"
        " started_at, ended_at) select $1, '7', 'train', '=cmd()', 'vision', 'main', 'REQUEUED', 8, at, at, at + '1 hour'"
        " from unnest('{2030-01-31 21:00Z,2030-01-31 23:30Z,2030-02-01 02:00Z}'::timestamptz[]) at",
        PARAMS(DB_INT(cluster->id)));
    db_run(
        ctx,
        "insert into job_gpu_use (cluster_id, job_id, started_at, node, utilisation, watched_gpu_seconds,"
        " busy_gpu_seconds, read_at) values ($1, '7', '2030-01-31 23:30Z', 'worker-1', 25, 8 * 3600, 2 * 3600, now())",
        PARAMS(DB_INT(cluster->id)));
    billed_set_clock(ctx, "2030-02-01T06:00:00Z");
    return project;
}

// Without its heading.
static const char *csv_of(Context *ctx, const Project *project, const char *by, const char *month) {
    UsageQuery query;
    assert_true(usage_query(ctx, by, month, &query));
    TextList lines = text_words(ctx->arena, usage_csv(ctx, &query, usage_rows(ctx, project->id, &query)));
    assert_not_failed(ctx);
    return text_join(ctx->arena, (TextList){.items = lines.items + 1, .count = lines.count - 1}, " ");
}

static void a_second_job_with_the_same_id_wastes_its_own_hours(void **state) {
    Context *ctx = *state;
    const Project *project = run_one_job_three_times(ctx);
    db_run_script(ctx, "update finished_jobs set state = 'COMPLETED' where started_at = '2030-01-31 23:30Z';"
                       " update finished_jobs set name = 'another' where started_at = '2030-02-01 02:00Z'");
    UsageQuery query;
    usage_query(ctx, "", "", &query);
    WastefulJobList jobs = usage_wasteful_jobs(ctx, project->id, &query, 10);
    assert_int_equal(jobs.count, 1);
    assert_string_equal(jobs.items->name, "train");
    assert_int_equal((int)jobs.items->hours.allocated, 16);
}

static void splits_requeued_runs_between_months(void **state) {
    Context *ctx = *state;
    const Project *project = run_one_job_three_times(ctx);
    assert_string_equal(csv_of(ctx, project, "cluster", NULL),
                        "trainer,all,80.0000,24.0000,8.0000,2.0000,0.7000,80.00,USD,yes");
    assert_string_equal(csv_of(ctx, project, "month", NULL),
                        "2030-02,all,48.0000,12.0000,4.0000,1.0000,0.7500,48.00,USD,yes "
                        "2030-01,all,32.0000,12.0000,4.0000,1.0000,0.6250,32.00,USD,yes");
    assert_string_equal(csv_of(ctx, project, "group", "2030-01"),
                        "vision,2030-01,,12.0000,4.0000,1.0000,,12.00,USD,yes");
    assert_string_equal(csv_of(ctx, project, "member", "2030-02"),
                        "\"'=cmd()\",2030-02,,12.0000,4.0000,1.0000,,12.00,USD,yes");
    assert_string_equal(csv_of(ctx, project, "cluster", "2029-12"), "");
}

static void counts_as_wasted_only_what_was_measured(void **state) {
    Context *ctx = *state;
    const Project *project = run_one_job_three_times(ctx);
    UsageQuery query;
    usage_query(ctx, NULL, NULL, &query);
    WastefulJobList jobs = usage_wasteful_jobs(ctx, project->id, &query, 10);
    assert_int_equal(jobs.count, 1);
    assert_float_equal(jobs.items[0].hours.measured - jobs.items[0].hours.busy, 6, 1e-6);
}

static void refuses_a_bad_month(void **state) {
    Context *ctx = *state;
    assert_false(usage_query(ctx, NULL, "2030-13", &(UsageQuery){0}));
    assert_fault(ctx, "month", "2030-01");
}

static void writes_no_formula(void **state) {
    Buffer file = {.arena = ((Context *)*state)->arena};
    const char *cells[] = {" +1", "a;=b", "say \"x\"", "@x", "plain"};
    csv_write_row(&file, cells, COUNT_OF(cells));
    assert_string_equal(file.data, "\"' +1\",\"a;'=b\",\"say \"\"x\"\"\",\"'@x\",plain\r\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_second_job_with_the_same_id_wastes_its_own_hours),
        DATABASE_TEST(splits_requeued_runs_between_months),
        DATABASE_TEST(counts_as_wasted_only_what_was_measured),
        DATABASE_TEST(refuses_a_bad_month),
        SCRATCH_TEST(writes_no_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
