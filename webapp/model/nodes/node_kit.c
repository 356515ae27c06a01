#include "model/nodes/node_kit.h"

#include "db/db.h"
#include "model/operations/operation.h"

#define CAN_BE_UPDATED                                                                                                 \
    "n.kit_is_outdated and n.released_at is null and n.hostname is not null"                                           \
    " and not exists (select from node_readings where node_id = n.id and fault is not null)"

// The clusters with a node to update. The next attempt waits 10 seconds after the last, or 15 minutes if that failed.
static const char DUE[] =
    "select id, project_id from clusters c where status = 'running'"
    " and exists (select from nodes n where n.cluster_id = c.id and " CAN_BE_UPDATED ")"
    " and not exists (select from operations where cluster_id = c.id and kind = 'kit' and (finished_at is null"
    "  or finished_at > now() - case state when 'failed' then interval '15 minutes' else interval '10 seconds' end))"
    " order by id for no key update";

bool node_kit_set_shipped(Context *ctx, const char *digest) {
    return db_run(ctx,
                  "with changed as (insert into shipped_kit (digest) values ($1) on conflict (only_row)"
                  "  do update set digest = $1 where shipped_kit.digest <> $1 returning 1)"
                  " update nodes set kit_is_outdated = true"
                  " where ssh_route is not null and released_at is null and exists (select from changed)",
                  PARAMS(digest));
}

bool node_kit_queue_updates(Context *ctx) {
    db_begin(ctx);
    db_lock(ctx, "node_kit_queue_updates");
    Rows rows = db_query(ctx, DUE, NO_PARAMS);
    FOR_EACH_ROW (row, rows)
        operation_queue(ctx, &(OperationRequest){.kind = "kit",
                                                 .title = "Update Drover's scripts on the nodes",
                                                 .project_id = row_int(row, "project_id"),
                                                 .cluster_id = row_int(row, "id")});
    return db_end(ctx);
}

TextList node_kit_outdated(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select name from nodes n where n.cluster_id = $1 and " CAN_BE_UPDATED,
                    PARAMS(DB_INT(cluster_id)));
}

bool node_kit_set_current(Context *ctx, Id node_id) {
    return db_run(ctx,
                  "with checked as (delete from workers_without_checks where node_id = $1)"
                  " update nodes set kit_is_outdated = false where id = $1",
                  PARAMS(DB_INT(node_id)));
}

bool node_kits_have_checks(Context *ctx, Id cluster_id) {
    return !db_exists(ctx,
                      "select from workers_without_checks join nodes n on n.id = node_id"
                      " where n.cluster_id = $1 and n.released_at is null",
                      PARAMS(DB_INT(cluster_id)));
}
