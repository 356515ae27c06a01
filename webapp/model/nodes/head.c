#include "model/nodes/head.h"

#include "db/db.h"
#include "model/monitoring/snapshot.h"
#include "model/nodes/worker.h"

enum {
    LEAST_FREE_MIB = 8 // as in templates/node/kit/common.sh
};

static const char SELECT_HEADS[] =
    "select n.id, n.name, n.is_controller, n.is_login, n.address, r.*, work.title as work, work.kind, work.has_begun,"
    " exists (select from head_swaps where node_id = n.id and finished_at is null) as is_unfinished,"
    " (select string_agg(path, ', ' order by path) from mount_readings"
    "  where node_id = n.id and fault is not null) as bad_mounts"
    " from nodes n left join node_readings r on r.node_id = n.id left join lateral ("
    "  select title, kind, exists (select from operation_steps"
    "   where operation_id = o.id and name = 'stop' and state <> 'pending') as has_begun"
    "  from operations o where cluster_id = n.cluster_id and state in ('queued', 'running', 'waiting')"
    "   and kind in ('reboot-head', 'replace-controller', 'replace-login') and parameters ->> 'node' = n.name"
    "  order by id desc limit 1) work on true"
    " where n.cluster_id = $1 and not n.is_worker and n.released_at is null order by not n.is_controller";

static void set_health(Head *head, Health health, const char *problem) {
    head->health = health;
    head->problem = problem;
}

// The machine answers, which says nothing of Slurm.
static void judge_services(Context *ctx, Id cluster_id, Head *head) {
    static const SnapshotSource SOURCES[] = {SOURCE_CONTROLLER, SOURCE_ACCOUNTING};
    static const char *const SERVICES[] = {"slurmctld", "Accounting"};
    for (size_t i = 0; i < COUNT_OF(SOURCES) && head->health == HEALTH_HEALTHY; i++) {
        Snapshot snapshot = snapshot_get(ctx, cluster_id, SOURCES[i]);
        if (snapshot.fault)
            set_health(head, HEALTH_UNAVAILABLE, text_format(ctx->arena, "%s does not answer", SERVICES[i]));
        else if (snapshot.trouble || (!snapshot.taken_at && SOURCES[i] == SOURCE_CONTROLLER))
            set_health(head, HEALTH_NO_DATA, text_format(ctx->arena, "%s has not been asked lately", SERVICES[i]));
    }
}

static void judge(Context *ctx, Id cluster_id, Head *head, Row row, bool fresh) {
    const char *bad_mounts = row_text(row, "bad_mounts");
    head->health = HEALTH_HEALTHY;
    if (head->is_unfinished)
        set_health(head, HEALTH_UNAVAILABLE,
                   head->work ? "It is being replaced" : "Its replacement is unfinished. Retry it under Activity");
    else if (text_equal(row_text(row, "kind"), "reboot-head") && row_bool(row, "has_begun"))
        set_health(head, HEALTH_REBOOTING, "Its reboot is under way");
    else if (!fresh)
        set_health(head, HEALTH_NO_DATA,
                   head->is_silent ? text_format(ctx->arena, "It does not answer: %s", row_text(row, "fault"))
                                   : "It has not been read lately");
    else if (head->disk.total_mib > 0 && head->disk.total_mib - head->disk.used_mib < LEAST_FREE_MIB)
        set_health(head, HEALTH_UNAVAILABLE, "Its disk is full");
    else if (head->roles & NODE_CONTROLLER)
        judge_services(ctx, cluster_id, head);
    if (head->health == HEALTH_HEALTHY && head->roles & NODE_LOGIN && bad_mounts)
        set_health(head, HEALTH_UNAVAILABLE, text_format(ctx->arena, "It cannot use %s", bad_mounts));
}

HeadList head_list(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx, SELECT_HEADS, PARAMS(DB_INT(cluster_id)));
    HeadList heads = {0};
    FOR_EACH_ROW (row, rows) {
        bool fresh = row_is_null(row, "fault") && ctx->now - row_time(row, "read_at") < READING_STALE_MS;
        Head *head = LIST_PUSH(ctx->arena, &heads);
        *head = (Head){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .roles =
                (row_bool(row, "is_controller") ? NODE_CONTROLLER : 0U) | (row_bool(row, "is_login") ? NODE_LOGIN : 0U),
            .address = row_text(row, "address"),
            .is_silent = !row_is_null(row, "fault"),
            .is_unfinished = row_bool(row, "is_unfinished"),
            .work = row_text(row, "work"),
            .people = fresh && !row_is_null(row, "people") ? row_texts(row, "people") : (TextList){0},
            .read_at = row_time(row, "read_at"),
            .booted_at = fresh ? row_time(row, "booted_at") : 0,
            .cpu_percent = (int)node_reading_figure(row, "cpu_percent", fresh),
            .memory = {node_reading_figure(row, "memory_used_mib", fresh),
                       node_reading_figure(row, "memory_total_mib", fresh)},
            .disk = {node_reading_figure(row, "disk_used_mib", fresh),
                     node_reading_figure(row, "disk_total_mib", fresh)},
        };
        judge(ctx, cluster_id, head, row, fresh);
    }
    return heads;
}

const Head *head_with_role(HeadList heads, unsigned role) {
    FOR_EACH (head, heads)
        if (head->roles & role)
            return head;
    return NULL;
}

const char *head_in_words(unsigned roles) {
    if (roles == NODE_LOGIN)
        return "the login node";
    return roles & NODE_LOGIN ? "the controller and login node" : "the controller";
}
