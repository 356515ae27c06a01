// Arrays, dependencies and resized jobs, from the probe's lines to what the pages read.
#include "support/database.h"

#include "model/installation/retention.h"
#include "model/jobs/job.h"
#include "model/jobs/job_policy.h"
#include "model/monitoring/slurm_store.h"
#include "slurm/task_list.h"

// The cluster's id is 1. Times are in seconds, and every job was submitted at 1000 unless it says otherwise.
typedef struct {
    const char *id;
    const char *state;
    int raw_id; // the number in its id, unless it is set
    int submitted;
    int started;
    int ended;
    int nodes; // of 8 GPUs each
    const char *reason;
    const char *dependency;
} Line;

static Context *with_cluster(void **state) {
    Context *ctx = *state;
    assert_int_equal(
        db_int(ctx,
               "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
               " select p.id, 'demo', 'running', plans.id, images.id, 1, users.id, now()"
               " from projects p, plans, images, users limit 1 returning id",
               NO_PARAMS),
        1);
    return ctx;
}

static void store_text(Context *ctx, SnapshotSource source, const char *text) {
    SlurmReport report = slurm_report_parse(ctx, bytes_of(text));
    slurm_store_report(ctx, &(StorePlace){.cluster_id = 1, .source = source}, &report);
    assert_not_failed(ctx);
}

static void store(Context *ctx, SnapshotSource source, Line line) {
    const char *of_queue = text_format(ctx->arena, "\tout\t1\t%s\t\t\t\t1", text_or(line.dependency, ""));
    store_text(ctx, source,
               text_format(ctx->arena,
                           "job\t%s\t%d\t%s\troot\t0\troot\tmain\tnormal\t%s\t0:0\tgres/gpu=%d\t%d\t%s\t90\t%d\t%d\t%d"
                           "\ttrain\t\t/\t%s",
                           line.id, line.raw_id ? line.raw_id : (int)slurm_number(line.id, INT32_MAX), line.state,
                           text_or(line.reason, ""), 8 * line.nodes, line.nodes,
                           line.nodes ? text_format(ctx->arena, "worker-[1-%d]", line.nodes) : "",
                           line.submitted ? line.submitted : 1000, line.started, line.ended,
                           source == SOURCE_CONTROLLER ? of_queue : "\t100"));
}

#define QUEUED(...) store(ctx, SOURCE_CONTROLLER, (Line){.id = __VA_ARGS__})
#define ACCOUNTED(...) store(ctx, SOURCE_ACCOUNTING, (Line){.id = __VA_ARGS__})

// Each row's id, and for a folded one how many tasks it has in each state.
static const char *listed(Context *ctx, JobFilter filter, Listing listing) {
    JobPage page = job_page(ctx, 1, &filter, &listing);
    assert_not_failed(ctx);
    Buffer text = {.arena = ctx->arena};
    buffer_format(&text, "%d:", (int)page.total);
    FOR_EACH (job, page.jobs) {
        buffer_format(&text, " %s", job->id);
        FOR_EACH (count, job->folded)
            buffer_format(&text, "/%d%c", (int)count->jobs, *count->state);
    }
    return buffer_text(&text);
}

static void assert_history(Context *ctx, const char *expected) {
    assert_string_equal(listed(ctx, (JobFilter){.history = true}, (Listing){.sort = "id"}), expected);
}

static void arrays_fold_under_every_filter_order_and_page(void **state) {
    Context *ctx = with_cluster(state);
    QUEUED("1", .state = "PENDING");
    QUEUED("2_1", .state = "PENDING");
    QUEUED("2_2", .state = "RUNNING", .raw_id = 7, .started = 1100, .nodes = 1);
    QUEUED("2_3", .state = "PENDING");
    QUEUED("3", .state = "RUNNING", .started = 1100, .nodes = 2);
    QUEUED("4_1", .state = "PENDING");
    JobFilter filter = {.fold_arrays = true};
    assert_string_equal(listed(ctx, filter, (Listing){0}), "4: 2_2/1R/2P 3 1 4_1");
    assert_string_equal(listed(ctx, filter, (Listing){.limit = 1}), "4: 2_2/1R/2P");
    assert_string_equal(listed(ctx, filter, (Listing){.limit = 2, .offset = 2}), "4: 1 4_1");
    assert_string_equal(listed(ctx, filter, (Listing){.sort = "id", .limit = 2}), "4: 1 2_1/1R/2P");
    assert_string_equal(listed(ctx, filter, (Listing){.search = "2_"}), "1: 2_2/1R/2P");
    filter.state = "pending";
    assert_string_equal(listed(ctx, filter, (Listing){0}), "3: 1 2_1/2P 4_1");
    assert_string_equal(listed(ctx, (JobFilter){.fold_arrays = true, .node = "worker-1"}, (Listing){0}), "2: 2_2 3");
    assert_string_equal(listed(ctx, (JobFilter){.fold_arrays = true, .array = "2"}, (Listing){0}), "3: 2_2 2_1 2_3");

    ACCOUNTED("5_1", .state = "COMPLETED", .raw_id = 8, .started = 1100, .ended = 1200, .nodes = 1);
    ACCOUNTED("6", .state = "COMPLETED", .started = 1100, .ended = 1300, .nodes = 1);
    ACCOUNTED("5_2", .state = "FAILED", .started = 1100, .ended = 1400, .nodes = 1);
    assert_string_equal(listed(ctx, (JobFilter){.fold_arrays = true, .history = true}, (Listing){.limit = 5}),
                        "2: 5_2/1C/1F 6");
    db_run(ctx, "delete from finished_jobs", NO_PARAMS);
    assert_false(db_exists(ctx, "select from finished_array_counts", NO_PARAMS));
}

static void a_stale_list_of_tasks_loses_those_with_rows_of_their_own(void **state) {
    Context *ctx = with_cluster(state);
    ACCOUNTED("5_1", .state = "COMPLETED", .raw_id = 6, .started = 1100, .ended = 1200, .nodes = 1);
    QUEUED("5_7", .state = "RUNNING", .raw_id = 7, .started = 1100, .nodes = 1);
    for (int reading = 0; reading < 2; reading++) {
        ACCOUNTED("5_[1-13:2%2]", .state = "CANCELLED", .ended = 1300);
        assert_history(ctx, "2: 5_1 5_[3-5:2,9-13:2]");
    }
    ACCOUNTED("5_3", .state = "COMPLETED", .raw_id = 8, .started = 1100, .ended = 1200, .nodes = 1);
    assert_history(ctx, "3: 5_1 5_3 5_[5,9-13:2]");
    assert_int_equal(job_counts(ctx, 1, &(JobFilter){.history = true}).items[1].jobs, 4);
    assert_string_equal(job_find(ctx, 1, "5_11")->id, "5_11");
    assert_null(job_find(ctx, 1, "5_10"));
    assert_int_equal(error_take(ctx).kind, ERROR_NOT_FOUND);
}

static void a_waiting_task_that_leaves_the_queue_was_cancelled(void **state) {
    Context *ctx = with_cluster(state);
    int now = (int)(ctx->now / SECOND_MS);
    QUEUED("5_1", .state = "PENDING");
    QUEUED("5_2", .state = "PENDING");
    QUEUED("5_3", .state = "PENDING");
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5_2");
    assert_string_equal(job_find(ctx, 1, "5_2")->state, "CANCELLED");
    QUEUED("5_1", .state = "CANCELLED", .ended = now + 600);
    ACCOUNTED("5_[1-3]", .state = "CANCELLED", .ended = now + 600);
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5_1");
    assert_history(ctx, "2: 5_[1,3] 5_2");
}

static void an_array_that_is_emptied_leaves_only_its_tasks(void **state) {
    Context *ctx = with_cluster(state);
    QUEUED("5_1", .state = "PENDING");
    QUEUED("5", .state = "CANCELLED", .ended = 1300);
    ACCOUNTED("5", .state = "CANCELLED", .ended = 1300);
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5_1");
    assert_history(ctx, "1: 5_1");
    ACCOUNTED("5", .state = "CANCELLED", .ended = 1300);
    assert_history(ctx, "1: 5_1");
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5");
    assert_history(ctx, "1: 5_1");
}

static void after_a_long_gap_a_task_that_is_gone_may_have_run(void **state) {
    Context *ctx = with_cluster(state);
    QUEUED("5_1", .state = "PENDING");
    snapshot_record(ctx, 1, SOURCE_CONTROLLER, ctx->now - HOUR_MS, NULL);
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5_1");
    assert_history(ctx, "0:");
}

static int64_t gpu_seconds(Context *ctx) {
    return db_int(ctx, "select sum(allocated)::bigint from clusters c, gpu_use(c.project_id, 'epoch', now())",
                  NO_PARAMS);
}

static void a_job_that_shrinks_counts_part_by_part(void **state) {
    Context *ctx = with_cluster(state);
    snapshot_record(ctx, 1, SOURCE_CONTROLLER, 1500 * (Time)SECOND_MS, NULL);
    ACCOUNTED("5", .state = "RESIZING", .started = 1100, .ended = 1200, .nodes = 3);
    QUEUED("5", .state = "RUNNING", .started = 1100, .nodes = 2);
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 300 * 16);
    QUEUED("5", .state = "RUNNING", .started = 1100, .nodes = 1);
    ACCOUNTED("5", .state = "RESIZING", .submitted = 1200, .started = 1200, .ended = 1300, .nodes = 2);
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 100 * 16 + 200 * 8);
    assert_string_equal(job_find_by_run(ctx, 1, "5", 1200 * (Time)SECOND_MS)->state, "RUNNING");

    QUEUED("5", .state = "COMPLETED", .started = 1100, .ended = 1400, .nodes = 1);
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5");
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 100 * 16 + 100 * 8);
    ACCOUNTED("5", .state = "COMPLETED", .submitted = 1300, .started = 1100, .ended = 1400, .nodes = 1);
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 100 * 16 + 100 * 8);
    assert_history(ctx, "3: 5 5 5");
}

static void the_first_part_of_a_running_job_may_leave_the_history(void **state) {
    Context *ctx = with_cluster(state);
    db_run_script(ctx, "update clusters set created_at = 'epoch'; insert into accounting_marks values (1, now())");
    snapshot_record(ctx, 1, SOURCE_CONTROLLER, 1500 * (Time)SECOND_MS, NULL);
    QUEUED("5", .state = "RUNNING", .started = 1100, .nodes = 2);
    ACCOUNTED("5", .state = "RESIZING", .started = 1100, .ended = 1200, .nodes = 3);
    assert_int_equal(retention_fold_runs(ctx, 1, 0), 1);
    QUEUED("5", .state = "RUNNING", .started = 1100, .nodes = 2);
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 300 * 16);
    QUEUED("5", .state = "COMPLETED", .started = 1100, .ended = 1400, .nodes = 2);
    store_text(ctx, SOURCE_CONTROLLER, "gone\t5");
    assert_int_equal(retention_fold_runs(ctx, 1, 0), 1);
    assert_int_equal(gpu_seconds(ctx), 100 * 24 + 200 * 16);
}

static void a_chain_is_read_through_arrays_and_parts(void **state) {
    Context *ctx = with_cluster(state);
    QUEUED("1+0", .state = "PENDING", .reason = "JobHeldUser");
    QUEUED("10", .state = "RUNNING", .started = 1100, .nodes = 1);
    QUEUED("2_4", .state = "PENDING", .reason = "Dependency", .dependency = "afterok:1(unfulfilled)");
    QUEUED("3", .state = "PENDING", .reason = "Dependency", .dependency = "afterany:2_*(unfulfilled)");
    const Job *job = job_find(ctx, 1, "3");
    Policy policy = job_policy(ctx, 1, (JobList){.items = (Job *)job, .count = 1});
    assert_not_failed(ctx);
    assert_int_equal(policy.awaited.count, 2);
    assert_string_equal(pending_explain(ctx->arena, job, &policy).text,
                        "It depends on another job: afterany:2_*(unfulfilled). That needs job 1+0, which cannot start. "
                        "It is held until its owner or an admin releases it. Waiting will not help.");
}

static void a_list_of_tasks_leaves_out_what_makes_no_sense(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_string_equal(task_list_text(arena, task_list_parse(arena, "x,3-1,2-9:0,4-9:4,6,99999999999")),
                        "4-8:4,4000001");
}

int main(void) {
    const struct CMUnitTest tests[] = {DATABASE_TEST(arrays_fold_under_every_filter_order_and_page),
                                       DATABASE_TEST(a_stale_list_of_tasks_loses_those_with_rows_of_their_own),
                                       DATABASE_TEST(a_waiting_task_that_leaves_the_queue_was_cancelled),
                                       DATABASE_TEST(an_array_that_is_emptied_leaves_only_its_tasks),
                                       DATABASE_TEST(after_a_long_gap_a_task_that_is_gone_may_have_run),
                                       DATABASE_TEST(a_job_that_shrinks_counts_part_by_part),
                                       DATABASE_TEST(the_first_part_of_a_running_job_may_leave_the_history),
                                       DATABASE_TEST(a_chain_is_read_through_arrays_and_parts),
                                       SCRATCH_TEST(a_list_of_tasks_leaves_out_what_makes_no_sense)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
