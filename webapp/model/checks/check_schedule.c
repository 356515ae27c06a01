#include "model/checks/check_schedule.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/checks/check.h"

#define SCHEDULES                                                                                                      \
    "select c.id, c.status, coalesce(s.every_hours, case when p.gpus > 0 then 24 else 0 end) as every_hours,"          \
    " coalesce(s.level, 2) as level from clusters c join plans p on p.id = c.plan_id"                                  \
    " left join check_schedules s on s.cluster_id = c.id"

CheckSchedule check_schedule_of(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(ctx, SCHEDULES " where c.id = $1", PARAMS(DB_INT(cluster_id)), &row))
        return (CheckSchedule){0};
    return (CheckSchedule){row_int(row, "every_hours"), row_int(row, "level")};
}

bool check_schedule_set(Context *ctx, const Project *project, const Cluster *cluster, CheckSchedule wanted) {
    if (wanted.every_hours < 0 || wanted.every_hours > CHECK_HOURS_LIMIT)
        fail_field(ctx, "every_hours", "Enter a whole number from 1 to %d, or 0 for never", CHECK_HOURS_LIMIT);
    if (wanted.level < CHECK_SHORT || wanted.level > CHECK_LONG)
        fail_field(ctx, "level", "Choose level 1, 2 or 3");
    const char *audited = wanted.every_hours ? text_format(ctx->arena, "level %" PRId64 " every %s", wanted.level,
                                                           text_count(ctx->arena, wanted.every_hours, "hour"))
                                             : "off";
    return project_require_role(ctx, project, ROLE_ADMIN) && !failed(ctx) &&
           db_run(ctx,
                  "insert into check_schedules values ($1, $2, $3)"
                  " on conflict (cluster_id) do update set every_hours = $2, level = $3",
                  PARAMS(DB_INT(cluster->id), DB_INT(wanted.every_hours), DB_INT(wanted.level))) &&
           audit_record(ctx, project->id, "cluster.check_schedule", cluster->name, audited);
}

// The snapshot only spares an operation that would find nothing to do: Slurm is asked again before each job.
static TextList due_workers(Context *ctx, Id cluster_id, CheckSchedule schedule) {
    return db_texts(
        ctx,
        "select n.name from nodes n join slurm_nodes s using (cluster_id, name)"
        " where n.cluster_id = $1 and n.is_worker and n.released_at is null and n.removal is null"
        " and n.joined_at < $2 and s.state ~ '^IDLE([+]DYNAMIC[A-Z_]*)?$' and not exists ("
        "  select from check_results where node_id = n.id and test = 'dcgm' and was_tried"
        "  and level >= $3 and at > $2) order by n.id",
        PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - schedule.every_hours * HOUR_MS), DB_INT(schedule.level)));
}

static bool is_quiet(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from snapshots where cluster_id = $1 and source = 'controller' and fault is null"
                     " and not exists (select from restore_checks where cluster_id = $1)"
                     " and not exists (select from operations where cluster_id = $1"
                     "  and (state in ('queued', 'running') or kind = '" CHECK_KIND "' and (state = 'waiting'"
                     "   or parameters ->> 'occasion' = 'schedule' and finished_at > $2)))",
                     PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - HOUR_MS)));
}

static void tend(Context *ctx, Id cluster_id) {
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, cluster_id);
    CheckSchedule schedule = check_schedule_of(ctx, cluster_id);
    if (cluster && cluster->status == STATUS_RUNNING && schedule.every_hours && is_quiet(ctx, cluster_id)) {
        TextList due = due_workers(ctx, cluster_id, schedule);
        if (due.count)
            check_queue(ctx, cluster, due, schedule.level, "schedule");
    }
    db_end(ctx);
}

bool check_schedules_tend(Context *ctx) {
    Rows rows =
        db_query(ctx, "select id from (" SCHEDULES ") s where status = 'running' and every_hours > 0", NO_PARAMS);
    FOR_EACH_ROW (row, rows)
        tend(ctx, row_int(row, "id"));
    return !failed(ctx);
}
