#include "support/database.h"

#include "model/jobs/job.h"
#include "model/jobs/job_gpu_use.h"
#include "model/monitoring/slurm_store.h"
#include "model/monitoring/watch.h"
#include "model/nodes/gpu_slice.h"
#include "model/nodes/slurm_node.h"
#include "model/nodes/worker_slice.h"
#include "runner/collector/node_answer.h"

static Id add_cluster(Context *ctx) {
    return db_int(ctx,
                  "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
                  " select p.id, 'demo', 'running', plans.id, images.id, 1, users.id, now()"
                  " from projects p, plans, images, users limit 1 returning id",
                  NO_PARAMS);
}

// An hour on 8 GPUs, as sacct's line.
static const char *run_line(Context *ctx, const char *id, const char *state, int start) {
    return text_format(
        ctx->arena,
        "job\t%s\t%s\t%s\troot\t0\troot\tmain\tnormal\tNone\t0:0\tgres/gpu=8\t1\tworker-1\t90\t%d\t%d\t%d\ttrain\t\t/\t",
        id, id, state, start, start, start + 3600);
}

static const char *queue_line(Context *ctx, const char *id, const char *state) {
    return text_format(ctx->arena,
                       "%s\tout\t1\t\t\t\t\t1\t\t\t\t0\t\t\t1\t\t\t\t\t Nodes=worker-1 GRES=gpu:2(IDX:0,3)\n",
                       run_line(ctx, id, state, 1000));
}

static void store(Context *ctx, StorePlace place, TextList lines) {
    SlurmReport report = slurm_report_parse(ctx, bytes_of(text_join(ctx->arena, lines, "\n")));
    slurm_store_report(ctx, &place, &report);
    assert_not_failed(ctx);
}

#define LINES(...)                                                                                                     \
    ((TextList){.items = (const char *[]){__VA_ARGS__}, .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})

static void assert_queue(Context *ctx, Id cluster_id, const char *expected) {
    JobPage page = job_page(ctx, cluster_id, &(JobFilter){0}, &(Listing){0});
    JobList jobs = page.jobs;
    TextList ids = {0};
    for (size_t i = 0; i < jobs.count; i++)
        text_list_add(ctx->arena, &ids, jobs.items[i].id);
    assert_string_equal(text_join(ctx->arena, ids, " "), expected);
    assert_int_equal(page.total, jobs.count);
}

static void a_whole_queue_in_pieces_replaces_the_stored_one(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    store(ctx, (StorePlace){.cluster_id = id},
          LINES(queue_line(ctx, "1", "PENDING"), queue_line(ctx, "2", "PENDING"), queue_line(ctx, "3", "PENDING"),
                queue_line(ctx, "5", "PENDING")));
    store(ctx, (StorePlace){.cluster_id = id, .after = ""}, LINES(queue_line(ctx, "2", "PENDING"), "more"));
    assert_queue(ctx, id, "2 3 5");
    store(ctx, (StorePlace){.cluster_id = id, .after = "2"},
          LINES(queue_line(ctx, "3", "RUNNING"), queue_line(ctx, "4", "FAILED")));
    assert_queue(ctx, id, "3 2");
    store(ctx, (StorePlace){.cluster_id = id},
          LINES("gone\t2", "job\tshort", "node\t\xff\t", queue_line(ctx, "x", "PENDING"), "\\"));
    assert_queue(ctx, id, "3");
}

static void every_run_of_a_requeued_job_is_kept_once(void **state) {
    Context *ctx = *state;
    StorePlace place = {.cluster_id = add_cluster(ctx), .source = SOURCE_ACCOUNTING};
    const int february = 1769904000;
    for (int reading = 0; reading < 2; reading++)
        store(ctx, place,
              LINES(run_line(ctx, "7", "REQUEUED", february - 9000), run_line(ctx, "7", "REQUEUED", february - 1800),
                    run_line(ctx, "7", "COMPLETED", february + 9000)));
    assert_int_equal(
        db_int(ctx, "select extract(epoch from sum(gpus * (ended_at - started_at)))::int / 3600 from finished_jobs",
               NO_PARAMS),
        24);
    assert_int_equal(job_earlier_runs(ctx, place.cluster_id, job_find(ctx, place.cluster_id, "7")).count, 2);
}

static void a_task_that_accounting_first_shows_by_its_number_is_kept_once(void **state) {
    Context *ctx = *state;
    StorePlace place = {.cluster_id = add_cluster(ctx), .source = SOURCE_ACCOUNTING};
    const char *bare = run_line(ctx, "7", "CANCELLED", 1000);
    store(ctx, place, LINES(bare));
    store(ctx, place, LINES(text_format(ctx->arena, "job\t7_2%s", bare + sizeof "job\t7" - 1)));
    assert_string_equal(text_join(ctx->arena, db_texts(ctx, "select id from finished_jobs", NO_PARAMS), " "), "7_2");
}

// A job in the queue that was submitted, and has started, at these times.
static const char *requeued_line(Context *ctx, const char *state, int submit, int start, int restarts) {
    return text_format(
        ctx->arena,
        "job\t7\t7\t%s\troot\t0\troot\tmain\t\t\t0\t\t1\tworker-1\t90\t%d\t%d\t0\ttrain\t\t/\t\tout\t1\t\t\t\t\t1\t\t\t\t%d",
        state, submit, start, restarts);
}

static void a_requeue_is_kept_without_accounting_whichever_moment_is_seen(void **state) {
    Context *ctx = *state;
    StorePlace place = {.cluster_id = add_cluster(ctx)};
    store(ctx, place, LINES(requeued_line(ctx, "RUNNING", 1000, 1010, 0)));
    store(ctx, place, LINES(requeued_line(ctx, "COMPLETING", 1000, 1100, 1)));
    store(ctx, place, LINES(requeued_line(ctx, "RUNNING", 1105, 1200, 1)));
    store(ctx, place, LINES(requeued_line(ctx, "PENDING", 1250, 0, 2)));
    JobList runs = job_earlier_runs(ctx, place.cluster_id, job_find(ctx, place.cluster_id, "7"));
    assert_int_equal(runs.count, 2);
    assert_int_equal(runs.items[0].ended_at - runs.items[0].started_at, 90 * SECOND_MS);
    assert_int_equal(runs.items[1].ended_at - runs.items[1].started_at, 50 * SECOND_MS);
}

static const char *lately_suspended(Context *ctx, Id cluster_id) {
    return text_join(ctx->arena, slurm_store_lately_suspended(ctx, cluster_id), ",");
}

static void a_job_that_fails_while_suspended_is_asked_for_and_stays_linked_to_its_next_run(void **state) {
    Context *ctx = *state;
    StorePlace place = {.cluster_id = add_cluster(ctx)};
    store(ctx, place, LINES(requeued_line(ctx, "SUSPENDED", 1000, 1000, 0)));
    assert_string_equal(lately_suspended(ctx, place.cluster_id), "");
    store(ctx, place, LINES(requeued_line(ctx, "PENDING", 90000, 0, 1)));
    assert_string_equal(lately_suspended(ctx, place.cluster_id), "7@1000");

    place.source = SOURCE_ACCOUNTING;
    store(ctx, place, LINES(run_line(ctx, "7", "NODE_FAIL", 1000)));
    JobList runs = job_earlier_runs(ctx, place.cluster_id, job_find(ctx, place.cluster_id, "7"));
    assert_int_equal(runs.count, 1);
    assert_string_equal(runs.items[0].state, "NODE_FAIL");

    db_run_script(ctx, "insert into accounting_marks select id, now() + interval '1 s' from clusters");
    assert_string_equal(lately_suspended(ctx, place.cluster_id), "");
}

static void report_for(Context *ctx, Id cluster_id, int minutes, int utilisation) {
    Gpu gpus[] = {{.index = 0, .utilisation = 0, .memory_used_mib = 100},
                  {.index = 1, .utilisation = 99, .memory_used_mib = 900},
                  {.index = 3, .utilisation = utilisation, .memory_used_mib = 200}};
    for (int minute = 0; minute < minutes; minute++) {
        ctx->now += MINUTE_MS;
        job_gpu_use_credit(ctx, cluster_id, "worker-1", (GpuList){.items = gpus, .count = COUNT_OF(gpus)});
    }
    assert_not_failed(ctx);
}

static void assert_idle(Context *ctx, Id cluster_id, const Job *job, bool idle) {
    assert_int_equal(job_gpu_use_get(ctx, cluster_id, job).idle_since != 0, idle);
    assert_int_equal(job_gpu_use_idle(ctx, cluster_id, (JobList){.items = (Job *)job, .count = 1}).count, idle);
}

static void a_job_is_marked_after_15_idle_minutes_but_not_for_missing_data(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    store(ctx, (StorePlace){.cluster_id = id}, LINES(queue_line(ctx, "1", "RUNNING")));
    const Job *job = job_find(ctx, id, "1");
    report_for(ctx, id, 20, 80);
    assert_int_equal((int)(job_gpu_use_get(ctx, id, job).mean_utilisation + 0.5), 40);
    assert_int_equal(job_gpu_use_get(ctx, id, job).peak_memory_mib, 200);
    report_for(ctx, id, 15, 0);
    assert_idle(ctx, id, job, false);
    report_for(ctx, id, 1, 0);
    assert_idle(ctx, id, job, true);
    ctx->now += HOUR_MS;
    assert_idle(ctx, id, job, false);
    report_for(ctx, id, 1, 0);
    assert_idle(ctx, id, job, false);
}

// Job 1 holds Slurm's devices 0 and 3: the whole GPU 1, and the last slice of GPU 0.
static void read_sliced_worker(Context *ctx, Id cluster_id, Id node_id, int activity) {
    GpuSlice slices[3];
    for (int i = 0; i < 3; i++)
        slices[i] = (GpuSlice){i + 1, i + 7, 0, "1g.10gb", "MIG-a", i == 2 ? activity : 90, 10, 100};
    Gpu gpus[] = {{.index = 0,
                   .slurm_index = 0,
                   .utilisation = 70,
                   .slices = {.items = slices, .count = 3},
                   .slices_are_known = true},
                  {.index = 1, .slurm_index = 0, .utilisation = 0, .slices_are_known = true}};
    NodeReading reading = {.boot = "a", .gpu_source = "dcgm-exporter", .gpus = {.items = gpus, .count = 2}};
    node_reading_store(ctx, node_id, &reading);
    job_gpu_use_credit(ctx, cluster_id, "worker-1", reading.gpus);
    assert_not_failed(ctx);
}

static void a_job_on_a_slice_is_judged_by_that_slice_alone(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    Id node_id =
        db_int(ctx, "insert into nodes (cluster_id, name, is_worker) values ($1, 'worker-1', true) returning id",
               PARAMS(DB_INT(id)));
    gpu_slice_layout_set(ctx, node_id, "whole:1:0 1g.10gb:0:1 1g.10gb:0:2 1g.10gb:0:3");
    store(ctx, (StorePlace){.cluster_id = id}, LINES(queue_line(ctx, "1", "RUNNING")));
    const Job *job = job_find(ctx, id, "1");

    read_sliced_worker(ctx, id, node_id, GPU_NO_DATA);
    assert_false(job_gpu_use_get(ctx, id, job).known);
    assert_int_equal(gpus_and_slices_busy(ctx, id), -1);
    assert_int_equal(slurm_node_placements(ctx, id, NULL).items[0].gpus.count, 2);
    WorkerSliceList held = gpu_slices_of_job(ctx, id, job);
    assert_int_equal(held.count, 1);
    assert_int_equal(held.items[0].slice.instance, 9);

    read_sliced_worker(ctx, id, node_id, 40);
    assert_int_equal((int)job_gpu_use_get(ctx, id, job).utilisation, 20);
    assert_int_equal(gpus_and_slices_busy(ctx, id), 3);
}

static void a_job_is_shown_on_the_gpus_whose_files_slurm_gave_it(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    Id node_id =
        db_int(ctx, "insert into nodes (cluster_id, name, is_worker) values ($1, 'worker-1', true) returning id",
               PARAMS(DB_INT(id)));
    Buffer answer = {.arena = ctx->arena};
    buffer_add(&answer, "began 1\nboot ab-1 1 9\nended 2\nplace nonsense\n");
    for (int gpu = 0; gpu < 4; gpu++)
        buffer_format(&answer, "smi %d, 00000000:%dB:00.0, GPU-%d, 0, 0, 80, 30, 70, H100\nplace 0000:%db:00.0 %d\n",
                      gpu, gpu, gpu, gpu, (gpu + 2) % 4);
    NodeReading reading;
    assert_true(node_answer_parse(ctx->arena, &(NodeQuestion){.has_gpus = true}, buffer_text(&answer), &(CpuTicks){0},
                                  &reading));
    node_reading_store(ctx, node_id, &reading);
    store(ctx, (StorePlace){.cluster_id = id}, LINES(queue_line(ctx, "1", "STOPPED")));
    const Placement *placement = slurm_node_placements(ctx, id, "worker-1").items;
    assert_int_equal(placement->gpus.count, 2);
    assert_memory_equal(placement->gpus.items, ((int[]){1, 2}), 2 * sizeof(int));
}

static void data_that_nobody_has_renewed_does_not_pass_for_fresh(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    snapshot_record(ctx, id, SOURCE_CONTROLLER, ctx->now, NULL);
    watch_list_clusters(ctx, "controller");
    ctx->now += MINUTE_MS;
    assert_null(snapshot_get(ctx, id, SOURCE_CONTROLLER).trouble);
    ctx->now += HOUR_MS;
    assert_string_equal(snapshot_get(ctx, id, SOURCE_CONTROLLER).trouble, "No fresh data");
}

static void the_loss_of_the_runner_shows_within_seconds(void **state) {
    Context *ctx = *state;
    Id id = add_cluster(ctx);
    snapshot_record(ctx, id, SOURCE_CONTROLLER, ctx->now, NULL);
    snapshot_record(ctx, id, SOURCE_ACCOUNTING, ctx->now, NULL);
    assert_null(snapshot_get(ctx, id, SOURCE_CONTROLLER).trouble);
    ctx->now += 11 * (Time)SECOND_MS;
    watch_list_clusters(ctx, "accounting");
    assert_string_equal(snapshot_get(ctx, id, SOURCE_CONTROLLER).trouble, "No fresh data");
    assert_null(snapshot_get(ctx, id, SOURCE_ACCOUNTING).trouble);
    db_run(ctx, "select pg_advisory_unlock_all()", NO_PARAMS);
    assert_string_equal(snapshot_get(ctx, id, SOURCE_ACCOUNTING).trouble, "No fresh data");
    assert_not_failed(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_whole_queue_in_pieces_replaces_the_stored_one),
        DATABASE_TEST(every_run_of_a_requeued_job_is_kept_once),
        DATABASE_TEST(a_task_that_accounting_first_shows_by_its_number_is_kept_once),
        DATABASE_TEST(a_requeue_is_kept_without_accounting_whichever_moment_is_seen),
        DATABASE_TEST(a_job_that_fails_while_suspended_is_asked_for_and_stays_linked_to_its_next_run),
        DATABASE_TEST(a_job_is_shown_on_the_gpus_whose_files_slurm_gave_it),
        DATABASE_TEST(a_job_on_a_slice_is_judged_by_that_slice_alone),
        DATABASE_TEST(data_that_nobody_has_renewed_does_not_pass_for_fresh),
        DATABASE_TEST(the_loss_of_the_runner_shows_within_seconds),
        DATABASE_TEST(a_job_is_marked_after_15_idle_minutes_but_not_for_missing_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
