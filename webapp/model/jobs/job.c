#include "model/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "model/slurm_config/partition_info.h"

#define FROM_QUEUE "live_jobs where cluster_id = $1 and ended_at is null"
#define FROM_HISTORY "finished_jobs where cluster_id = $1"
#define AS_IN_QUEUE                                                                                                    \
    "*, null::timestamptz as expected_at, null::text as dependency, null::text as reservation,"                        \
    " null::text[] as required_nodes, null::text as features, false as no_requeue, false as is_preempted, 0 as restarts"

enum {
    CONDITIONS_MOST = 6
};

// Put together from constants, so that each set of filters has a plan of its own.
typedef struct {
    Buffer sql;
    const char *values[CONDITIONS_MOST];
    size_t count;
} Conditions;

static Job job_from(Row row) {
    return (Job){
        .id = row_text(row, "id"),
        .number = row_int(row, "number"),
        .part = row_int(row, "part"),
        .tasks = (int)row_int(row, "tasks"),
        .raw_id = row_int(row, "raw_id"),
        .name = row_text(row, "name"),
        .user = row_text(row, "user_name"),
        .uid = row_is_null(row, "uid") ? -1 : row_int(row, "uid"),
        .account = row_text(row, "account"),
        .partition = row_text(row, "partition"),
        .qos = row_text(row, "qos"),
        .state = row_text(row, "state"),
        .reason = row_text(row, "reason"),
        .exit_code = (int)row_int(row, "exit_code"),
        .exit_signal = (int)row_int(row, "exit_signal"),
        .gpus = (int)row_int(row, "gpus"),
        .cpus = (int)row_int(row, "cpus"),
        .memory_mib = row_int(row, "memory_mib"),
        .node_count = (int)row_int(row, "node_count"),
        .node_list = row_text(row, "node_list"),
        .nodes = row_texts(row, "nodes"),
        .limit_minutes = row_int(row, "limit_minutes"),
        .submitted_at = row_time(row, "submitted_at"),
        .started_at = row_time(row, "started_at"),
        .ended_at = row_time(row, "ended_at"),
        .expected_at = row_time(row, "expected_at"),
        .comment = row_text(row, "comment"),
        .work_dir = row_text(row, "work_dir"),
        .command = row_text(row, "command"),
        .output_pattern = row_text(row, "output_pattern"),
        .error_pattern = row_text(row, "error_pattern"),
        .batch_host = row_text(row, "batch_host"),
        .submitted_name = row_text(row, "submitted_name"),
        .name_at_start = row_text(row, "name_at_start"),
        .run_seconds = row_is_null(row, "run_seconds") ? -1 : row_int(row, "run_seconds"),
        .suspended_seconds = row_int(row, "suspended_seconds"),
        .no_requeue = row_bool(row, "no_requeue"),
        .is_preempted = row_bool(row, "is_preempted"),
        .restarts = (int)row_int(row, "restarts"),
        .dependency = row_text(row, "dependency"),
        .reservation = row_text(row, "reservation"),
        .required_nodes = row_texts(row, "required_nodes"),
        .features = row_text(row, "features"),
    };
}

static JobList jobs_from(Rows rows) {
    JobList jobs = {ARENA_ARRAY(rows.arena, Job, rows.count), rows.count, rows.count};
    for (size_t i = 0; i < rows.count; i++)
        jobs.items[i] = job_from(rows_at(rows, i));
    return jobs;
}

// The value goes between the two halves.
static void require(Conditions *conditions, const char *before, const char *value, const char *after) {
    if (!value)
        return;
    conditions->values[conditions->count++] = value;
    buffer_format(&conditions->sql, " and %s$%zu%s", before, conditions->count, after);
}

// Those that the counters can answer too. A pending job may have several partitions.
static Conditions counted_conditions(Arena *arena, Id cluster_id, const JobFilter *filter, const char *state) {
    Conditions conditions = {.sql = {.arena = arena}, .values = {text_copy(arena, DB_INT(cluster_id))}, .count = 1};
    require(&conditions, "state = upper(", state, ")");
    require(&conditions, "user_name = ", filter->user, "");
    require(&conditions, "", filter->partition, " = any(string_to_array(partition, ','))");
    return conditions;
}

static const char *counters_of(const JobFilter *filter) {
    return filter->history ? "finished_job_counts" : "live_job_counts";
}

static const char *order_of(Context *ctx, const JobFilter *filter, const Listing *listing) {
    const SortKey keys[] = {
        {"id", "number"},
        {"name", "name"},
        {"user", "user_name"},
        {"partition", "partition"},
        {"state", "state"},
        {"gpus", "gpus"},
        {"time", filter->history ? "ended_at" : "submitted_at"},
    };
    const char *usual = filter->history ? "ended_at desc, number desc, part desc"
                        : filter->state ? "number, part"
                                        : "state = 'PENDING', number, part";
    return listing_order(ctx, listing, keys, COUNT_OF(keys), usual,
                         listing->descending ? "number desc, part desc, submitted_at" : "number, part, submitted_at");
}

static bool check_filter(Context *ctx, const JobFilter *filter) {
    const char *const filters[][2] = {
        {"state", filter->state}, {"user", filter->user}, {"partition", filter->partition}, {"node", filter->node}};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (unicode_length(filters[i][1]) > LISTING_SEARCH_LIMIT)
            fail_field(ctx, filters[i][0], "A filter may have at most %d characters", LISTING_SEARCH_LIMIT);
    return !failed(ctx);
}

static JobList list_jobs(Context *ctx, Id cluster_id, const JobFilter *filter, const Listing *listing, int64_t *total) {
    Arena *arena = ctx->arena;
    const char *order = order_of(ctx, filter, listing);
    *total = 0;
    if (!check_filter(ctx, filter))
        return (JobList){0};
    Conditions conditions = counted_conditions(arena, cluster_id, filter, filter->state);
    require(&conditions, "", filter->node, " = any(nodes)");
    require(&conditions, "concat_ws(' ', id, name, user_name, comment) ilike ",
            listing->search ? db_containing(arena, listing->search) : NULL, "");
    const char *from =
        text_format(arena, "%s%s", filter->history ? FROM_HISTORY : FROM_QUEUE, buffer_text(&conditions.sql));
    DbParams params = {conditions.values, conditions.count};
    *total = db_int(ctx,
                    filter->node || listing->search
                        ? text_format(arena, "select count(*) from %s", from)
                        : text_format(arena, "select coalesce(sum(rows), 0) from %s where cluster_id = $1%s",
                                      counters_of(filter), buffer_text(&conditions.sql)),
                    params);
    if (*total == 0)
        return (JobList){0};
    const char *sql = text_format(arena, "select %s from %s%s", filter->history ? AS_IN_QUEUE : "*", from, order);
    return jobs_from(listing_query(ctx, listing, sql, params));
}

JobCountList job_counts(Context *ctx, Id cluster_id, const JobFilter *filter) {
    Conditions conditions = counted_conditions(ctx->arena, cluster_id, filter, NULL);
    Rows rows =
        db_query(ctx,
                 text_format(ctx->arena,
                             "select state, sum(tasks) as jobs from %s where cluster_id = $1 and rows > 0%s"
                             " group by state order by state <> 'RUNNING', state <> 'COMPLETED', state limit 30",
                             counters_of(filter), buffer_text(&conditions.sql)),
                 (DbParams){conditions.values, conditions.count});
    JobCountList counts = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &counts) = (JobCount){row_text(row, "state"), row_int(row, "jobs")};
    return counts;
}

JobPage job_page(Context *ctx, Id cluster_id, const JobFilter *filter, const Listing *listing) {
    JobPage page;
    db_begin_reading(ctx);
    page.jobs = list_jobs(ctx, cluster_id, filter, listing, &page.total);
    page.counts = job_counts(ctx, cluster_id, filter);
    db_end_reading(ctx);
    return page;
}

// The last run that was submitted in this stretch of time; 0 leaves an end open.
static const Job *last_run(Context *ctx, Id cluster_id, const char *id, Time from, Time before) {
#define OF_THE_JOB " and id = $2 and submitted_at <@ tstzrange($3, $4)"
    DbParams params = PARAMS(DB_INT(cluster_id), id, DB_TIME(from), DB_TIME(before));
    JobList found = jobs_from(db_query(ctx, "select * from live_jobs where cluster_id = $1" OF_THE_JOB, params));
    if (found.count == 0)
        found = jobs_from(db_query(
            ctx, "select " AS_IN_QUEUE " from " FROM_HISTORY OF_THE_JOB " order by submitted_at desc limit 1", params));
    if (found.count == 0)
        fail(ctx, ERROR_NOT_FOUND, "There is no such job. A new one shows within seconds");
    return found.count ? found.items : NULL;
#undef OF_THE_JOB
}

const Job *job_find(Context *ctx, Id cluster_id, const char *id) {
    return last_run(ctx, cluster_id, id, 0, 0);
}

// A link names a job by its id and one run's submit time, since Slurm may reuse the id. This finds the first later run
// that belongs to another job, and gives the last run before it.
const Job *job_find_by_run(Context *ctx, Id cluster_id, const char *id, Time submitted_at) {
    Row next_job;
    db_find(
        ctx,
        "with runs as (select distinct on (submitted_at) * from ("
        "  select submitted_at, state, user_name, ended_at, false as is_live from " FROM_HISTORY
        " and id = $2 union all"
        "  select submitted_at, state, user_name, ended_at, true from live_jobs where cluster_id = $1 and id = $2) known"
        "  where submitted_at >= $3 order by submitted_at, is_live)"
        " select min(submitted_at) as submitted_at from (select submitted_at, run_continues(lag(state) over in_turn,"
        "  lag(user_name) over in_turn, lag(ended_at) over in_turn, user_name, submitted_at) as continues"
        "  from runs window in_turn as (order by submitted_at)) linked where submitted_at > $3 and not continues",
        PARAMS(DB_INT(cluster_id), id, DB_TIME(submitted_at)), &next_job);
    return failed(ctx) ? NULL : last_run(ctx, cluster_id, id, submitted_at, row_time(next_job, "submitted_at"));
}

// Walks back through the runs with this id, and stops at the first one that the next does not continue. That run and
// all before it belong to older jobs that had the same id.
JobList job_earlier_runs(Context *ctx, Id cluster_id, const Job *job) {
    return jobs_from(db_query(
        ctx,
        "with runs as (select " AS_IN_QUEUE
        ", run_continues(state, user_name, ended_at, lag(user_name, 1, $5) over back,"
        "   lag(submitted_at, 1, $3) over back) as continues from " FROM_HISTORY " and id = $2 and submitted_at < $3"
        "  window back as (order by submitted_at desc) order by submitted_at desc limit $4)"
        " select * from runs where submitted_at > all (select submitted_at from runs where not continues)"
        " order by submitted_at",
        PARAMS(DB_INT(cluster_id), job->id, DB_TIME(job->submitted_at), DB_INT(JOB_RUNS_SHOWN), job->user)));
}

JobList job_list_at_risk(Context *ctx, Id cluster_id, TextList nodes, int64_t limit, int64_t *total) {
    Rows rows =
        db_query(ctx,
                 "with running as (select * from " FROM_QUEUE
                 "  and state in ('RUNNING', 'SUSPENDED', 'CONFIGURING', 'STOPPED', 'SIGNALING', 'RESIZING'))"
                 " select *, count(*) over () as total from running where $2::text[] = '{}' or nodes && $2"
                 "  or id like '%+%' and number in (select number from running where id like '%+%' and nodes && $2)"
                 " order by started_at, number, part limit nullif($3, 0)",
                 PARAMS(DB_INT(cluster_id), db_array(ctx->arena, nodes), DB_INT(limit)));
    *total = rows.count ? row_int(rows_at(rows, 0), "total") : 0;
    return jobs_from(rows);
}

Policy job_policy(Context *ctx, Id cluster_id, JobList jobs) {
    Policy policy = {0};
    TextList users = {0};
    FOR_EACH (job, jobs)
        if (pending_needs_policy(job))
            text_list_add(ctx->arena, &users, job->user);
    if (users.count == 0)
        return policy;
    policy.partitions = partition_info_reported(ctx, cluster_id);
    Rows rows =
        db_query(ctx, "select * from slurm_limits where cluster_id = $1 and (user_name = '' or user_name = any($2))",
                 PARAMS(DB_INT(cluster_id), db_array(ctx->arena, users)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &policy.limits) =
            (Limit){row_bool(row, "is_qos"), row_text(row, "holder"), row_text(row, "user_name"),
                    row_text(row, "name"),   row_text(row, "value"),  row_text(row, "partition")};
    return policy;
}

static int compare_numbers(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

TextList job_numbers(Arena *arena, JobList jobs) {
    int64_t *numbers = ARENA_ARRAY(arena, int64_t, jobs.count);
    for (size_t i = 0; i < jobs.count; i++)
        numbers[i] = jobs.items[i].number;
    qsort(numbers, jobs.count, sizeof *numbers, compare_numbers);
    TextList distinct = {0};
    for (size_t i = 0; i < jobs.count; i++)
        if (i == 0 || numbers[i] != numbers[i - 1])
            text_list_format(arena, &distinct, "%" PRId64, numbers[i]);
    return distinct;
}
