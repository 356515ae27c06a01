#include "model/clusters/cluster_outcome.h"

#include "db/db.h"
#include "model/billing/billing.h"
#include "model/clusters/controller_copy.h"
#include "model/network/address_use.h"

typedef bool BillingChange(Context *ctx, const Cluster *cluster);

// The status is checked under the lock, since Terminate may have come first. A late result of the creation must not
// bring such a cluster back, or start its charges.
static bool move_creation(Context *ctx, Id id, ClusterStatus status, BillingChange *change_billing) {
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, id);
    if (cluster && (cluster->status == STATUS_CREATING || cluster->status == STATUS_INITIALIZING)) {
        cluster_set_status(ctx, id, status);
        if (change_billing)
            change_billing(ctx, cluster);
    }
    return db_end(ctx);
}

bool cluster_mark_initializing(Context *ctx, Id id) {
    return move_creation(ctx, id, STATUS_INITIALIZING, NULL);
}

bool cluster_mark_running(Context *ctx, Id id) {
    return move_creation(ctx, id, STATUS_RUNNING, billing_confirm);
}

bool cluster_mark_failed(Context *ctx, Id id) {
    return move_creation(ctx, id, STATUS_FAILED, billing_stop);
}

static bool end(Context *ctx, Id id, ClusterStatus status) {
    db_begin(ctx);
    db_run(ctx,
           "update clusters set terminated_at = coalesce(terminated_at, now()), sealed_munge_key = null,"
           " ssh_host = null, ssh_port = null, host_key_fingerprint = null where id = $1",
           PARAMS(DB_INT(id)));
    db_run(ctx, "update nodes set released_at = now(), ssh_route = null where cluster_id = $1 and released_at is null",
           PARAMS(DB_INT(id)));
    db_run(ctx, "delete from login_host_keys where cluster_id = $1", PARAMS(DB_INT(id)));
    db_run(ctx, "delete from workers_host_keys where cluster_id = $1", PARAMS(DB_INT(id)));
    addresses_end_cluster(ctx, id);
    controller_copy_delete(ctx, id);
    cluster_set_status(ctx, id, status);
    return db_end(ctx);
}

bool cluster_mark_terminated(Context *ctx, Id id) {
    return end(ctx, id, STATUS_TERMINATED);
}

bool cluster_mark_deleted(Context *ctx, Id id) {
    return end(ctx, id, STATUS_DELETED);
}
