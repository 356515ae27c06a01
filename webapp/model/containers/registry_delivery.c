#include "model/containers/registry_delivery.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/operations/operation.h"

#define LACKING_NODES "from nodes n where n.cluster_id = c.id and " LACKS_REGISTRIES
#define LACKING_NAMES(condition) "array(select n.name " LACKING_NODES condition " order by length(n.name), n.name)"

// A cluster that is being checked after a restore takes no operation. The follow-up finds it afterwards.
#define TAKES_OPERATIONS "not exists (select from restore_checks where cluster_id = c.id)"

NodePart registries_part(Context *ctx, Id project_id) {
    TextList marks = db_texts(ctx, "select coalesce(wanted_registries($1), '')", PARAMS(DB_INT(project_id)));
    return (NodePart){PART_REGISTRIES, marks.count ? text_or(marks.items[0], NULL) : NULL};
}

bool registries_are_used(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from registries join clusters c using (project_id) where c.id = $1"
                     " union all select from node_parts join nodes n on n.id = node_id"
                     " where n.cluster_id = $1 and n.released_at is null and part = '" PART_REGISTRIES "'",
                     PARAMS(DB_INT(cluster_id)));
}

// clang-format off
static const char LACKING[] =
    "select unnest(" LACKING_NAMES(" and (not $2 or n.is_login"
    "  or not exists (select from node_readings where node_id = n.id and fault is not null))") ")"
    " from clusters c where c.id = $1";

// While other work has the cluster's turn, it may be about to send them itself. An attempt that failed waits 15 minutes.
static const char DUE_AGAIN[] =
    "select c.id, c.project_id from clusters c where c.status = 'running' and " TAKES_OPERATIONS
    " and exists (select " LACKING_NODES " and exists (select from node_readings where node_id = n.id and fault is null"
    "  and read_at > all (select finished_at from operations where cluster_id = c.id and kind = 'registries')))"
    " and not exists (select from operations where cluster_id = c.id and (state in ('queued', 'running')"
    "  or kind = 'registries' and state = 'failed' and finished_at > now() - interval '15 minutes'))"
    " order by c.id for no key update";

static const char DELIVERIES[] =
    "select c.name, " LACKING_NAMES("") " as lacking, exists (select from operations where cluster_id = c.id"
    "  and kind = 'registries' and finished_at is null) as under_way"
    " from clusters c where c.project_id = $1 and c.status = 'running' order by c.name";
// clang-format on

TextList registries_lacking_nodes(Context *ctx, Id cluster_id, bool only_answering) {
    return db_texts(ctx, LACKING, PARAMS(DB_INT(cluster_id), DB_BOOL(only_answering)));
}

// One that is still queued cannot begin while this transaction holds its cluster, so it will read the new entries.
static bool queue_for(Context *ctx, Rows clusters) {
    FOR_EACH_ROW (cluster, clusters) {
        Id queued =
            db_int(ctx, "select id from operations where cluster_id = $1 and kind = 'registries' and state = 'queued'",
                   PARAMS(row_text(cluster, "id")));
        if (queued)
            audit_await_operation(ctx, queued);
        else
            operation_queue(ctx, &(OperationRequest){.kind = "registries",
                                                     .title = "Update the registries on the nodes",
                                                     .project_id = row_int(cluster, "project_id"),
                                                     .cluster_id = row_int(cluster, "id")});
    }
    return !failed(ctx);
}

bool registries_queue_for_project(Context *ctx, Id project_id) {
    return queue_for(ctx, db_query(ctx,
                                   "select id, project_id from clusters c where project_id = $1"
                                   " and status in ('creating', 'initializing', 'running', 'failed')"
                                   " and " TAKES_OPERATIONS " order by id for no key update",
                                   PARAMS(DB_INT(project_id))));
}

bool registries_follow_up(Context *ctx) {
    db_begin(ctx);
    queue_for(ctx, db_query(ctx, DUE_AGAIN, NO_PARAMS));
    return db_end(ctx);
}

RegistryDeliveryList registry_deliveries(Context *ctx, Id project_id) {
    Rows rows = db_query(ctx, DELIVERIES, PARAMS(DB_INT(project_id)));
    RegistryDeliveryList deliveries = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &deliveries) =
            (RegistryDelivery){row_text(row, "name"), row_texts(row, "lacking"), row_bool(row, "under_way")};
    return deliveries;
}
