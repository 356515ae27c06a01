#include "model/jobs/array_history.h"

#include "db/db.h"
#include "slurm/job.h"
#include "slurm/task_list.h"

// With the parameters of `settle`. A row that is the same record of Slurm's, and ended with it, only repeats it.
#define OF_THE_ARRAY "cluster_id = $1 and number = $2 and strpos(id, '_') > 0 and submitted_at = $3"
#define REPEATS "started_at is null and raw_id = $4 and ended_at >= $5"

static void settle(Context *ctx, const char *cluster, Row shared) {
    Arena *arena = ctx->arena;
    TaskList tasks = task_list_parse(arena, row_text(shared, "task_list"));
    const char *number = row_text(shared, "number");
    const char *submitted_at = row_text(shared, "submitted_at");
    Rows singles =
        db_query(ctx,
                 "select part, id, " REPEATS " as repeats from finished_jobs"
                 " where " OF_THE_ARRAY " and task_list is null union all"
                 " select part, id, false from live_jobs"
                 " where " OF_THE_ARRAY " and ended_at is null and raw_id <> $4 order by part",
                 PARAMS(cluster, number, submitted_at, row_text(shared, "raw_id"), row_text(shared, "ended_at")));
    TextList repeated = {0};
    IndexList apart = {0};
    FOR_EACH_ROW (single, singles) {
        if (!task_list_has(tasks, row_int(single, "part")))
            continue;
        if (row_bool(single, "repeats"))
            text_list_add(arena, &repeated, row_text(single, "id"));
        else
            *LIST_PUSH(arena, &apart) = (int)row_int(single, "part");
    }
    TaskList left = task_list_without(arena, tasks, apart);
    if (!left.count)
        text_list_add(arena, &repeated, row_text(shared, "id"));
    if (repeated.count)
        db_run(ctx, "delete from finished_jobs where cluster_id = $1 and submitted_at = $2 and id = any($3)",
               PARAMS(cluster, submitted_at, db_array(arena, repeated)));
    if (apart.count && left.count)
        db_run(
            ctx,
            "update finished_jobs set id = left(number || '_[' || $4 || ']', $7), task_list = $4, tasks = $5, part = $6"
            " where cluster_id = $1 and submitted_at = $2 and id = $3 and not exists (select from finished_jobs other"
            "  where other.cluster_id = $1 and other.submitted_at = $2 and other.id <> $3"
            "   and other.id = left(finished_jobs.number || '_[' || $4 || ']', $7))",
            PARAMS(cluster, submitted_at, row_text(shared, "id"), task_list_text(arena, left),
                   DB_INT(task_list_size(left)), DB_INT(left.items[0].first), DB_INT(JOB_ID_LIMIT)));
}

void array_history_settle(Context *ctx, const char *cluster, TextList numbers) {
    if (!numbers.count)
        return;
    // An array whose last waiting tasks are cancelled by their ids leaves a record of no task, under its bare number.
    db_run(ctx,
           "delete from finished_jobs f where cluster_id = $1 and id = any($2) and started_at is null"
           " and exists (select from finished_jobs task where task.cluster_id = $1 and task.number = f.number"
           "  and strpos(task.id, '_') > 0 and task.submitted_at = f.submitted_at)",
           PARAMS(cluster, db_array(ctx->arena, numbers)));
    Rows rows = db_query(ctx,
                         "select distinct on (number) id, number, raw_id, submitted_at, ended_at, task_list"
                         " from finished_jobs where cluster_id = $1 and number = any($2) and task_list is not null"
                         " order by number, submitted_at desc",
                         PARAMS(cluster, db_array(ctx->arena, numbers)));
    FOR_EACH_ROW (row, rows)
        settle(ctx, cluster, row);
}
