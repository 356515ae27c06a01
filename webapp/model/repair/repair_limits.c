#include "model/repair/repair_limits.h"

#include "db/db.h"
#include "model/machines/machine_use.h"

enum {
    BREAKER_LEAST = 2,
    BREAKER_MOST = 8,
    REPLACEMENTS_LEAST = 2,
    WORKERS_FOR_A_REPLACEMENT = 16,
};

// Many faults at once point to something shared, such as a switch, a driver or a job, which no reboot mends. Workers
// that are falling silent count before they have their incidents, or the first would be repaired ahead of the rest.
// One that a person has drained and switched off is no fault.
const char *repair_breaker(Context *ctx, const Repair *repair) {
    Row row;
    if (!db_find(
            ctx,
            "select workers, exists (select from incidents where cluster_id = $1 and state = 'halted') as tripped,"
            " (select count(*) from nodes n where cluster_id = $1 and released_at is null and (exists ("
            "   select from incidents where node_id = n.id and resolved_at is null and approved_at is null"
            "    and kind <> 'boot' and opened_at between $2::timestamptz - interval '10 minutes'"
            "    and $2::timestamptz + interval '10 minutes')"
            "  or exists (select from worker_calls w join node_readings r using (node_id) where node_id = n.id"
            "   and r.fault is not null and unanswered_since > $2::timestamptz - interval '10 minutes'"
            "   and tried_at > now() - interval '20 s' and not exists (select from slurm_nodes s where s.cluster_id = $1"
            "    and s.name = n.name and s.reason !~ '^(Drover: |Not responding)')))) as failing"
            " from clusters where id = $1",
            PARAMS(DB_INT(repair->cluster_id), DB_TIME(repair->opened_at)), &row))
        return NULL;
    int64_t failing = row_int(row, "failing");
    int64_t workers = row_int(row, "workers");
    if (failing >= BREAKER_MOST || (failing >= BREAKER_LEAST && 2 * failing > workers))
        return text_format(ctx->arena, "Repairs are halted: %s of %s failed together", DB_INT(failing),
                           text_count(ctx->arena, workers, "worker"));
    return row_bool(row, "tripped") ? "Repairs are halted, since many workers failed together" : NULL;
}

#define EARLIER                                                                                                        \
    "select count(*) from incidents where node_id = $1 and id < $2 and resolved_at > now() - interval '3 days'"

int64_t repair_earlier_reboots(Context *ctx, const Repair *repair) {
    return db_int(ctx, EARLIER " and outcome = 'rebooted'", PARAMS(DB_INT(repair->node_id), DB_INT(repair->id)));
}

int64_t repair_earlier_boots(Context *ctx, const Repair *repair) {
    return db_int(ctx, EARLIER " and kind = 'boot'", PARAMS(DB_INT(repair->node_id), DB_INT(repair->id)));
}

// Each replacement holds a machine. Without a limit, a bad image or a tenant's root could empty the operator's pool.
const char *repair_obstacle_to_replacing(Context *ctx, const Repair *repair) {
    if (machines_free_for(ctx, repair->cluster_id, true) == 0)
        return "the pool has no free machine for it";
    Row row;
    if (repair->approved_at ||
        !db_find(ctx,
                 "select count(*) as done from operations where cluster_id = $1 and kind = 'replace'"
                 " and parameters ? 'incident' and created_at > now() - interval '1 day'"
                 " having count(*) >= greatest($2, (select workers from clusters where id = $1) / $3)",
                 PARAMS(DB_INT(repair->cluster_id), DB_INT(REPLACEMENTS_LEAST), DB_INT(WORKERS_FOR_A_REPLACEMENT)),
                 &row))
        return NULL;
    return text_format(ctx->arena, "Drover has replaced %s of this cluster in a day",
                       text_count(ctx->arena, row_int(row, "done"), "worker"));
}
