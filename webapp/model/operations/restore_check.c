#include "model/operations/restore_check.h"

#include "base/text.h"
#include "db/db.h"

bool restore_check_find(Context *ctx, Id cluster_id, RestoreCheck *check) {
    Row row;
    if (!db_find(ctx,
                 "select r.* from restore_checks r join clusters c on c.id = r.cluster_id"
                 " where c.id = $1 and c.status not in ('terminating', 'deleting', 'terminated', 'deleted')",
                 PARAMS(DB_INT(cluster_id)), &row))
        return false;
    *check = (RestoreCheck){row_int(row, "last_fence"), row_bool(row, "has_members")};
    return true;
}

bool restore_check_admit_members(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update restore_checks set has_members = true where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id)));
}

// Terminate and Delete have changed the status by now, so they find no check.
bool restore_check_admits(Context *ctx, Id cluster_id, const char *kind) {
    RestoreCheck check;
    Row row;
    if (!cluster_id || text_equal(kind, "recover") || !restore_check_find(ctx, cluster_id, &check) ||
        (check.has_members && text_equal(kind, "members")))
        return true;
    if (!ctx->actor.user_id ||
        !db_find(ctx,
                 "select c.name, o.error from operations o join clusters c on c.id = o.cluster_id"
                 " where c.id = $1 and o.kind = 'recover' order by o.id desc limit 1",
                 PARAMS(DB_INT(cluster_id)), &row))
        return false;
    if (row_is_null(row, "error"))
        return fail(ctx, ERROR_CONFLICT,
                    "The cluster %s is being checked after the console's restore. Try again when that has ended.",
                    row_text(row, "name"));
    return fail(ctx, ERROR_CONFLICT,
                "The cluster %s takes no change until its check after the console's restore is retried or given up, "
                "under Activity. %s",
                row_text(row, "name"), row_text(row, "error"));
}
