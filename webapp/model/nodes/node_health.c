#include "model/nodes/node_health.h"

#include "db/db.h"
#include "model/nodes/worker.h"

#define FRESH "r.fault is null and r.read_at > $2"

// Each gives the nodes that have something the matter: `name`, `what`, and whether it is `grave`.
#define NODES_WHERE(what, grave, tables, condition)                                                                    \
    "select n.name, " what " as what, " grave " as grave from nodes n join node_readings r on r.node_id = n.id" tables \
    " where n.cluster_id = $1 and n.released_at is null and " FRESH " and " condition " order by grave desc, n.id"

static const struct {
    const char *name;
    const char *well;
    const char *sql;
} CHECKS[] = {
    {"Disks", "Under 90% full",
     NODES_WHERE("format('its disk is %s%% full', 100 * disk_used_mib / disk_total_mib)",
                 "100 * disk_used_mib >= 98 * disk_total_mib", "",
                 "disk_total_mib > 0 and 10 * disk_used_mib >= 9 * disk_total_mib")},
    // munge refuses messages from a clock that is five minutes off.
    {"Clocks", "Within 5 s of the console's",
     NODES_WHERE("format('its clock is %s s off', abs(clock_offset_ms) / 1000)", "abs(clock_offset_ms) >= 240000", "",
                 "abs(clock_offset_ms) > 5000")},
    {"Mounts", "Every volume answers",
     NODES_WHERE(
         "m.path || ' ' || coalesce(m.fault, format('is %s%% full', 100 * m.used_mib / nullif(m.total_mib, 0)))",
         "m.fault is not null", " join mount_readings m on m.node_id = n.id",
         "(m.fault is not null or m.total_mib > 0 and 10 * m.used_mib >= 9 * m.total_mib)")},
};

typedef struct {
    int64_t count;
    bool grave;
    const char *first;
} Findings;

static HealthCheck conclude(Arena *arena, const char *name, const char *well, Findings findings, int64_t silent) {
    if (findings.count > 1)
        findings.first = text_format(arena, "%s; %s more", findings.first, DB_INT(findings.count - 1));
    if (findings.count)
        return (HealthCheck){name, findings.grave ? "fault" : "warning", findings.first};
    if (silent)
        return (HealthCheck){name, "unknown", text_format(arena, "No data from %s", text_count(arena, silent, "node"))};
    return (HealthCheck){name, "ok", well};
}

static void check_own_checks(Arena *arena, WorkerList workers, HealthCheckList *checks) {
    Findings faults = {.grave = true};
    Findings failures = {0};
    int64_t silent = 0;
    FOR_EACH (worker, workers) {
        const OwnChecks *own = &worker->own_checks;
        silent += !worker->fresh || !own->ran_at;
        if (worker->fresh && worker->node_faults.count && !faults.count++)
            faults.first = text_format(arena, "%s: %s", worker->name, worker->node_faults.items[0].what);
        if (worker->fresh && own->failed.count && !failures.count++)
            failures.first =
                text_format(arena, "%s: could not check %s", worker->name, text_join(arena, own->failed, ", "));
    }
    if (workers.count)
        *LIST_PUSH(arena, checks) =
            conclude(arena, "Node checks", "No other fault found", faults.count ? faults : failures, silent);
}

static void check_gpus(Context *ctx, WorkerList workers, HealthCheckList *checks) {
    Findings findings = {.grave = true};
    int64_t silent = 0;
    FOR_EACH (worker, workers) {
        silent += !worker->gpus_are_sound;
        const char *fault = worker->gpu_fault;
        FOR_EACH (device, worker->gpus)
            fault = text_or(fault, device->problem);
        if (fault && !findings.count++)
            findings.first = text_format(ctx->arena, "%s: %s", worker->name, fault);
    }
    if (workers.count && workers.items[0].gpus_planned)
        *LIST_PUSH(ctx->arena, checks) =
            conclude(ctx->arena, "GPUs", "All there, with no hardware fault", findings, silent);
}

HealthCheckList node_health_checks(Context *ctx, Id cluster_id) {
    DbParams params = PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - READING_STALE_MS));
    int64_t silent = db_int(ctx,
                            "select count(*) from nodes n left join node_readings r on r.node_id = n.id"
                            " where n.cluster_id = $1 and n.released_at is null and (" FRESH ") is not true",
                            params);
    HealthCheckList checks = {0};
    WorkerList workers = worker_list(ctx, cluster_id);
    check_gpus(ctx, workers, &checks);
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        Rows rows = db_query(ctx, CHECKS[i].sql, params);
        Findings findings = {.count = (int64_t)rows.count};
        if (rows.count) {
            Row row = rows_at(rows, 0);
            findings.grave = row_bool(row, "grave");
            findings.first = text_format(ctx->arena, "%s: %s", row_text(row, "name"), row_text(row, "what"));
        }
        *LIST_PUSH(ctx->arena, &checks) = conclude(ctx->arena, CHECKS[i].name, CHECKS[i].well, findings, silent);
    }
    check_own_checks(ctx->arena, workers, &checks);
    return checks;
}
