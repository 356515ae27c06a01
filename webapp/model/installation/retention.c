#include "model/installation/retention.h"

#include <inttypes.h>

#include "base/settings.h"
#include "db/db.h"
#include "model/jobs/job_mail.h"
#include "model/repair/incident.h"

enum {
    BATCH = 20000, // short enough that the collector, which takes the same lock, is not held up
    // A controller that invents users could make the totals grow without end. Past this its runs stay in the history,
    // which has a limit of its own.
    TOTALS_LIMIT = 1000000,
};

static Time days_ago(const Context *ctx, int64_t days) {
    return ctx->now - days * DAY_MS;
}

// The end of the newest run that may go in this batch, or NULL. A run must stay for as long as Slurm may tell of it
// again, or it would come back and count twice: while the queue has it, and while accounting is still read that far
// back.
static const char *last_end_to_fold(Context *ctx, const char *cluster, int64_t most) {
    Row row;
    return db_find(ctx,
                   "with oldest as (select ended_at, row_number() over (order by ended_at) as place from ("
                   "  select ended_at from finished_jobs where cluster_id = $1 order by ended_at limit $4) batch),"
                   " told_again as (select least("
                   "  (select coalesce(m.read_until - interval '1 hour', '-infinity') from clusters c"
                   "    left join accounting_marks m on m.cluster_id = c.id"
                   "    where c.id = $1 and c.status not in ('terminated', 'deleted')),"
                   "  (select min(ended_at) from live_jobs where cluster_id = $1),"
                   "  (select taken_at from snapshots where cluster_id = $1 and source = 'controller'),"
                   "  'infinity') as since)"
                   " select max(ended_at) as at from oldest, told_again where ended_at < since and (ended_at < $2"
                   "  or place <= (select sum(rows) from finished_job_counts where cluster_id = $1) - $3)",
                   PARAMS(cluster, DB_TIME(days_ago(ctx, ctx->settings->history_days)), DB_INT(most), DB_INT(BATCH)),
                   &row)
               ? row_text(row, "at")
               : NULL;
}

static int64_t fold_until(Context *ctx, const char *cluster, const char *last_end) {
    DbParams params = PARAMS(cluster, last_end);
    // As far back as the usage pages read.
    db_run(
        ctx,
        "insert into usage_totals as old"
        " select $1, month, user_name, coalesce(account, ''), sum(allocated), sum(measured), sum(busy)"
        " from (select project_id, (select min(created_at) - interval '1 year' from clusters"
        "   where project_id = c.project_id) as since from clusters c where id = $1) owner,"
        "  gpu_runs(project_id, since, $2) run where run.cluster_id = $1 and run.ended_at <= $2 group by 2, 3, 4"
        " on conflict (cluster_id, month, user_name, account) do update set allocated = old.allocated + excluded.allocated,"
        "  measured = old.measured + excluded.measured, busy = old.busy + excluded.busy",
        params);
    int64_t moved = db_change(ctx, "delete from finished_jobs where cluster_id = $1 and ended_at <= $2", params);
    db_run(ctx,
           "delete from job_gpu_use u where cluster_id = $1 and read_at <= $2::timestamptz + interval '1 hour'"
           " and started_at <= $2 and not exists (select from finished_jobs f"
           "  where (f.cluster_id, f.id, f.started_at) = (u.cluster_id, u.job_id, u.started_at))"
           " and not exists (select from live_jobs l where (l.cluster_id, l.id) = (u.cluster_id, u.job_id)"
           "  and l.started_at <= u.started_at)",
           params);
    db_run(ctx, "delete from finished_job_counts where cluster_id = $1 and rows = 0", PARAMS(cluster));
    return moved;
}

int64_t retention_fold_runs(Context *ctx, Id cluster_id, int64_t most) {
    const char *cluster = DB_INT(cluster_id);
    int64_t moved = 0;
    db_begin(ctx);
    db_lock(ctx, text_format(ctx->arena, "slurm of %" PRId64, cluster_id));
    const char *last_end = last_end_to_fold(ctx, cluster, most);
    if (last_end && !db_exists(ctx, "select from usage_totals where cluster_id = $1 offset $2 limit 1",
                               PARAMS(cluster, DB_INT(TOTALS_LIMIT))))
        moved = fold_until(ctx, cluster, last_end);
    return db_end(ctx) ? moved : 0;
}

static void fold_all_runs(Context *ctx, const char *oldest) {
    Rows due = db_query(ctx,
                        "select id from clusters c"
                        " where exists (select from finished_jobs where cluster_id = c.id and ended_at < $1)"
                        "  or (select sum(rows) from finished_job_counts where cluster_id = c.id) > $2",
                        PARAMS(oldest, DB_INT(RETAINED_RUNS)));
    FOR_EACH_ROW (row, due)
        while (retention_fold_runs(ctx, row_int(row, "id"), RETAINED_RUNS))
            continue;
}

// A cluster's newest operation of each kind stays, since pages and chores tell from it how that change stands.
static void drop_operations(Context *ctx, const char *oldest) {
    db_run(ctx,
           "with old as (select id from operations o where finished_at < $1"
           "  and (cluster_id is null or cluster_id in (select id from clusters where status = 'deleted')"
           "   or exists (select from operations later where later.cluster_id = o.cluster_id and later.id > o.id"
           "    and later.kind = o.kind and later.parameters -> 'node' is not distinct from o.parameters -> 'node'))"
           "  and not exists (select from machines where o.id in (check_id, work_id))"
           "  and not exists (select from mount_changes where operation_id = o.id)),"
           " steps as (delete from operation_steps where operation_id in (table old))"
           " delete from operations where id in (table old)",
           PARAMS(oldest));
}

static void drop_readings_of_released_nodes(Context *ctx, const char *oldest) {
    static const char *const TABLES[] = {"node_readings", "mount_readings", "gpus",          "xids",
                                         "node_boots",    "log_lines",      "node_logs",     "log_reads",
                                         "node_holds",    "node_parts",     "node_runtimes", "gpu_slices"};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        db_run(ctx,
               text_format(ctx->arena, "delete from %s where node_id in (select id from nodes where released_at < $1)",
                           TABLES[i]),
               PARAMS(oldest));
}

bool retention_sweep(Context *ctx) {
    const char *oldest = DB_TIME(days_ago(ctx, ctx->settings->history_days));
    fold_all_runs(ctx, oldest);
    drop_operations(ctx, oldest);
    incidents_drop_old(ctx, days_ago(ctx, ctx->settings->history_days));
    drop_readings_of_released_nodes(ctx, oldest);
    job_mail_sweep(ctx);
    return db_run(ctx, "delete from audit_log where at < $1",
                  PARAMS(DB_TIME(days_ago(ctx, ctx->settings->audit_days))));
}
