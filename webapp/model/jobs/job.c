#include "model/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/jobs/job_row.h"
#include "slurm/task_list.h"

// A task that was cancelled together with others, before it started, has only the row that they share.
static JobList shared_row_of(Context *ctx, Id cluster_id, const char *id, Time from, Time before) {
    TextList parts = text_split(ctx->arena, id, '_');
    int64_t number;
    int64_t task;
    if (parts.count != 2 || !text_to_int(parts.items[0], 0, UINT32_MAX, &number) ||
        !text_to_int(parts.items[1], 0, UINT32_MAX, &task))
        return (JobList){0};
    Rows rows = db_query(ctx,
                         "select " AS_IN_QUEUE " from " FROM_HISTORY " and number = $2 and task_list is not null"
                         " and submitted_at <@ tstzrange($3, $4) order by submitted_at desc limit 1",
                         PARAMS(DB_INT(cluster_id), DB_INT(number), DB_TIME(from), DB_TIME(before)));
    if (!rows.count || !task_list_has(task_list_parse(ctx->arena, row_text(rows_at(rows, 0), "task_list")), task))
        return (JobList){0};
    JobList found = jobs_from(rows);
    found.items->id = text_format(ctx->arena, "%" PRId64 "_%" PRId64, number, task);
    found.items->part = task;
    found.items->tasks = 1;
    return found;
}

// The last run that was submitted in this stretch of time; 0 leaves an end open. To accounting, a job is submitted
// anew when it is resized.
static const Job *last_run(Context *ctx, Id cluster_id, const char *id, Time from, Time before) {
    DbParams params = PARAMS(DB_INT(cluster_id), id, DB_TIME(from), DB_TIME(before));
    JobList found = jobs_from(db_query(ctx,
                                       "select * from live_jobs where cluster_id = $1 and id = $2"
                                       " and (submitted_at <@ tstzrange($3, $4) or resized_at <@ tstzrange($3, $4))",
                                       params));
    if (found.count == 0)
        found = jobs_from(db_query(ctx,
                                   "select " AS_IN_QUEUE " from " FROM_HISTORY " and id = $2"
                                   " and submitted_at <@ tstzrange($3, $4) order by submitted_at desc limit 1",
                                   params));
    if (found.count == 0)
        found = shared_row_of(ctx, cluster_id, id, from, before);
    if (found.count == 0)
        fail(ctx, ERROR_NOT_FOUND, "There is no such job. A new one shows within seconds");
    return found.count ? found.items : NULL;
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

TextList job_cluster_silent_nodes(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select n.name from nodes n join node_readings r on r.node_id = n.id"
                    " where n.cluster_id = $1 and n.released_at is null and r.fault is not null union"
                    " select name from slurm_nodes where cluster_id = $1 and state like '%NOT_RESPONDING%'",
                    PARAMS(DB_INT(cluster_id)));
}

TextList job_nodes_among(Context *ctx, Id cluster_id, const Job *job, TextList nodes) {
    if (!nodes.count || job->ended_at)
        return (TextList){0};
    if (!job->folded.count)
        return job->started_at ? text_list_among(ctx->arena, job->nodes, nodes) : (TextList){0};
    return db_texts(ctx,
                    "select distinct node from unnest($3::text[]) node, " FROM_QUEUE " and " IS_TASK " and number = $2"
                    " and (state = 'PENDING') = false and started_at is not null and node = any(nodes) order by 1",
                    PARAMS(DB_INT(cluster_id), DB_INT(job->number), db_array(ctx->arena, nodes)));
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
