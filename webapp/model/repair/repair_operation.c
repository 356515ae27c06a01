#include "model/repair/repair_operation.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/clusters/cluster.h"

// A replacement that is tried again is for the machine that has the worker's name now.
static Id queue(Context *ctx, const Repair *repair, const char *kind, const char *verb) {
    Arena *arena = ctx->arena;
    const Cluster *cluster = cluster_lock(ctx, repair->cluster_id);
    const Node *node = node_named(nodes_of_cluster(ctx, repair->cluster_id), repair->node);
    if (!cluster || cluster->status != STATUS_RUNNING || !node)
        return 0;
    const char *why = text_format(arena, "incident %" PRId64 " of %s: %s", repair->id, cluster->name, repair->cause);
    Id id = operation_queue(ctx, &(OperationRequest){
                                     .kind = kind,
                                     .title = text_format(arena, "%s %s to repair it", verb, node->name),
                                     .project_id = cluster->project_id,
                                     .cluster_id = cluster->id,
                                     .parameters = JSON_MAKE(arena, "{s:s, s:I, s:[s], s:I, s:s}", "node", node->name,
                                                             "node_id", (json_int_t)node->id, "nodes", node->name,
                                                             "incident", (json_int_t)repair->id, "why", why),
                                     .cancellable = true,
                                 });
    if (id)
        audit_record(ctx, cluster->project_id, text_format(arena, "node.auto_%s", text_lower(arena, verb)),
                     text_format(arena, "%s/%s", cluster->name, node->name), repair->cause);
    return id;
}

Id repair_queue_reboot(Context *ctx, const Repair *repair) {
    return queue(ctx, repair, "repair", "Reboot");
}

Id repair_queue_replacement(Context *ctx, const Repair *repair) {
    return queue(ctx, repair, "replace", "Replace");
}

const Operation *repair_operation(Context *ctx, const Repair *repair) {
    return repair->operation_id ? operation_get(ctx, repair->operation_id) : NULL;
}

const char *repair_other_operation(Context *ctx, const Repair *repair) {
    TextList titles = db_texts(ctx,
                               "select title from operations where cluster_id = $1"
                               " and state in ('queued', 'running', 'waiting') and kind <> 'check'"
                               " and (parameters -> 'nodes' ? $2 or parameters ->> 'node' = $2) order by id",
                               PARAMS(DB_INT(repair->cluster_id), repair->node));
    return titles.count ? titles.items[0] : NULL;
}
