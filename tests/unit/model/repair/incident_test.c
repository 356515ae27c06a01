#include "support/database.h"

#include "model/installation/retention.h"
#include "model/repair/incident.h"
#include "support/billed.h"

static const Cluster *cluster;

static void run(Context *ctx, const char *sql) {
    db_run_script(ctx, sql);
    assert_not_failed(ctx);
}

// Four workers with 8 GPUs each since hour 0. It is hour 10. In SQL, hour(N) is that time.
static Context *set_up(void **state) {
    Context *ctx = *state;
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "1000", "1");
    cluster = billed_run(ctx, "gpus", (OrderRequest){.workers = 4});
    billed_set_clock(ctx, "2030-01-01T10:00:00Z");
    run(ctx,
        "create function hour(float) returns timestamptz language sql"
        " return '2030-01-01Z'::timestamptz + $1 * interval '1 hour';"
        "insert into nodes (cluster_id, name, is_worker) select id, 'w' || i, true from clusters, generate_series(1, 4) i");
    return ctx;
}

// The times are hours, or NULL.
static void add_incident(Context *ctx, const char *node, const char *began, const char *drained, const char *resolved) {
    db_run(
        ctx,
        "insert into incidents (cluster_id, node_id, gpus, kind, cause, began_at, opened_at, drained_at, resolved_at,"
        " state, outcome) select cluster_id, id, 8, 'gpu', 'It broke', hour($2), hour($2), hour($3), hour($4),"
        " case when $4 is null then 'repairing' else 'resolved' end, case when $4 is not null then 'rebooted' end"
        " from nodes where name = $1",
        PARAMS(node, began, drained, resolved));
    assert_not_failed(ctx);
}

// To the newest incident. `values` are: id, GPUs, nodes, whether it was hit, its fate, and the hours of its start, its
// stop and its restart.
static void add_job(Context *ctx, const char *values) {
    run(ctx, text_format(ctx->arena,
                         "insert into incident_jobs select (select max(id) from incidents), id, hour(started), 'train',"
                         " 'ada', gpus, nodes::text[], is_hit, fate, null, hour(stopped::float), hour(restarted::float)"
                         " from (values (%s)) v (id, gpus, nodes, is_hit, fate, started, stopped, restarted)",
                         values));
}

// Of each incident, oldest first. Alone, in the list and on Overview they must agree.
static const char *losses(Context *ctx) {
    int64_t total;
    IncidentList all = incident_list(ctx, &(IncidentFilter){.cluster_id = cluster->id}, &(Listing){0}, &total);
    TextList hours = {0};
    double sum = 0;
    for (size_t i = all.count; i-- > 0;) {
        assert_float_equal(incident_find(ctx, cluster->id, all.items[i].id)->lost_gpu_hours,
                           all.items[i].lost_gpu_hours, 1e-6);
        text_list_format(ctx->arena, &hours, "%g", all.items[i].lost_gpu_hours);
        sum += all.items[i].lost_gpu_hours;
    }
    assert_float_equal(incidents_lost_time(ctx, cluster->id).lost_gpu_hours, sum, 1e-6);
    assert_not_failed(ctx);
    return text_join(ctx->arena, hours, " ");
}

static void a_worker_counts_while_it_is_out_of_service_less_what_spared_jobs_use(void **state) {
    Context *ctx = set_up(state);
    add_incident(ctx, "w1", "1", "2", "4");
    assert_string_equal(losses(ctx), "16");
    add_job(ctx, "'1', 4, '{w1,w2}', false, 'ended', 0, 3, null");
    assert_string_equal(losses(ctx), "14");
    add_incident(ctx, "w2", "9", "9", NULL);
    add_job(ctx, "'2', 3, '{w2}', false, 'running', 5, null, null");
    add_incident(ctx, "w3", "5", NULL, NULL);
    assert_string_equal(losses(ctx), "14 5 0");
}

static void a_job_that_was_hit_counts_on_all_its_nodes_from_the_fault_until_it_stops(void **state) {
    Context *ctx = set_up(state);
    // On w1, 4 GPUs for the hour before the drain and 8 for the two after it. On w2, 4 GPUs for two hours.
    add_incident(ctx, "w1", "1", "2", "4");
    add_job(ctx, "'1', 8, '{w1,w2}', true, 'restarted', 0, 3, 3");
    // With repairs off, a job may start on the broken worker.
    add_incident(ctx, "w3", "5", NULL, NULL);
    add_job(ctx, "'2', 2, '{w3}', true, 'ended', 6, 7, null");
    assert_string_equal(losses(ctx), "28 2");
}

static void no_second_of_a_gpu_counts_twice(void **state) {
    Context *ctx = set_up(state);
    // One job on all 32 GPUs hangs for an hour, and two of its workers are out for two.
    add_incident(ctx, "w1", "1", "1", "3");
    add_job(ctx, "'1', 32, '{w1,w2,w3,w4}', true, 'requeued', 0, 2, null");
    add_incident(ctx, "w2", "1", "1", "3");
    add_job(ctx, "'1', 32, '{w1,w2,w3,w4}', true, 'requeued', 0, 2, null");
    assert_string_equal(losses(ctx), "32 16");
    // The drain is older than the worker's next incident.
    add_incident(ctx, "w1", "3", "1", "4");
    assert_string_equal(losses(ctx), "32 16 8");
    // A job that w3 spared hangs because of w4.
    add_incident(ctx, "w3", "5", "5", "6");
    add_job(ctx, "'2', 8, '{w3,w4}', false, 'requeued', 4, 6, null");
    add_incident(ctx, "w4", "5", "5", "6");
    add_job(ctx, "'2', 8, '{w3,w4}', true, 'requeued', 4, 6, null");
    assert_string_equal(losses(ctx), "32 16 8 8 8");
}

static void overview_counts_the_last_30_days_against_what_the_cluster_had(void **state) {
    Context *ctx = set_up(state);
    add_incident(ctx, "w1", "1", "1", "2");
    add_incident(ctx, "w2", "7", "7", "10");
    LostTime lost = incidents_lost_time(ctx, cluster->id);
    assert_float_equal(lost.gpu_hours, 320, 1e-6);
    assert_float_equal(lost.percent, 10, 1e-6);
    billed_set_clock(ctx, "2030-01-31T09:00:00Z");
    lost = incidents_lost_time(ctx, cluster->id);
    assert_int_equal(lost.incidents, 1);
    assert_float_equal(lost.lost_gpu_hours, 8, 1e-6);
    assert_float_equal(lost.gpu_hours, 32 * 24 * 30, 1e-6);
}

static void add_live_job(Context *ctx, const char *id, const char *submitted, const char *started) {
    db_run(ctx,
           "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, submitted_at, started_at)"
           " select id, $1, 'train', 'ada', 'main', 'RUNNING', 8, hour($2), hour($3) from clusters",
           PARAMS(id, submitted, started));
}

// "incident:job" for each.
static const char *hits_on(Context *ctx, const char *id) {
    IncidentList incidents = incidents_of_job(ctx, cluster->id, job_find(ctx, cluster->id, id));
    TextList hits = {0};
    FOR_EACH (incident, incidents)
        FOR_EACH (job, incident->jobs)
            text_list_format(ctx->arena, &hits, "%d:%s", (int)incident->id, job->id);
    assert_not_failed(ctx);
    return text_join(ctx->arena, hits, " ");
}

static void a_job_has_the_incidents_of_all_its_runs_and_none_of_another_with_its_id(void **state) {
    Context *ctx = set_up(state);
    add_incident(ctx, "w1", "1", "1", "2");
    add_job(ctx, "'7', 8, '{w1}', true, 'requeued', 0, 1, null");
    add_incident(ctx, "w1", "4", "4", "5");
    add_job(ctx, "'7', 8, '{w1}', true, 'restarted', 3, 4, 4.5");
    add_incident(ctx, "w2", "6", "6", "7");
    add_job(ctx, "'7', 8, '{w2}', true, 'restarted', 4.5, 6, 6.5");
    add_job(ctx, "'8', 1, '{w2}', false, 'running', 5, null, null");
    add_live_job(ctx, "7", "6.01", "6.5");
    add_live_job(ctx, "8", "5", "5");
    assert_string_equal(hits_on(ctx, "7"), "3:7 2:7");
    assert_string_equal(hits_on(ctx, "8"), "");
    assert_int_equal(incident_find(ctx, cluster->id, 3)->jobs.items[0].submitted_at,
                     job_find(ctx, cluster->id, "7")->submitted_at);
    assert_int_equal(incident_find(ctx, cluster->id, 1)->jobs.items[0].submitted_at, 0);
}

static void a_heterogeneous_job_is_hit_as_a_whole_and_an_array_task_by_task(void **state) {
    Context *ctx = set_up(state);
    add_incident(ctx, "w1", "2", "2", NULL);
    add_job(ctx, "'7+0', 4, '{w1}', true, 'running', 1, null, null");
    add_job(ctx, "'9_1', 4, '{w1}', true, 'running', 1, null, null");
    const char *const ids[] = {"7+0", "7+1", "70+1", "9_1", "9_10"};
    const char *const hits[] = {"1:7+0", "1:7+0", "", "1:9_1", ""};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        add_live_job(ctx, ids[i], "1", "1");
        assert_string_equal(hits_on(ctx, ids[i]), hits[i]);
    }
    int64_t total;
    incident_list(ctx, &(IncidentFilter){.cluster_id = cluster->id, .job = "9"}, &(Listing){0}, &total);
    assert_int_equal(total, 1);
}

static void old_incidents_go_unless_they_are_open_or_a_machines_record(void **state) {
    Context *ctx = set_up(state);
    add_incident(ctx, "w1", "1", "1", "2");
    add_job(ctx, "'7', 8, '{w1}', true, 'ended', 0, 1, null");
    add_incident(ctx, "w2", "1", "1", "2");
    add_incident(ctx, "w3", "1", "1", NULL);
    add_incident(ctx, "w4", "1", "1", "9000");
    run(ctx, "insert into machines (name, site_id, address, port, ssh_user, allow_console_host, created_at)"
             " select 'gpu-17', min(id), '127.0.0.1', 1, 'root', false, now() from sites;"
             "update incidents set machine_id = (select id from machines) where id = 2");
    billed_set_clock(ctx, "2031-06-01T00:00:00Z");
    assert_true(retention_sweep(ctx));
    assert_string_equal(text_join(ctx->arena, db_texts(ctx, "select id from incidents order by id", NO_PARAMS), " "),
                        "2 3 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_worker_counts_while_it_is_out_of_service_less_what_spared_jobs_use),
        DATABASE_TEST(a_job_that_was_hit_counts_on_all_its_nodes_from_the_fault_until_it_stops),
        DATABASE_TEST(no_second_of_a_gpu_counts_twice),
        DATABASE_TEST(overview_counts_the_last_30_days_against_what_the_cluster_had),
        DATABASE_TEST(a_job_has_the_incidents_of_all_its_runs_and_none_of_another_with_its_id),
        DATABASE_TEST(a_heterogeneous_job_is_hit_as_a_whole_and_an_array_task_by_task),
        DATABASE_TEST(old_incidents_go_unless_they_are_open_or_a_machines_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
