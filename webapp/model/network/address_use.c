#include "model/network/address_use.h"

#include "db/db.h"
#include "model/network/cluster_network.h"

bool addresses_begin_cluster(Context *ctx, const Cluster *cluster, const CatalogSite *site) {
    if (cluster->ssh_host)
        return true;
    db_begin(ctx);
    address_pool_lock(ctx);
    if (!db_exists(ctx, "select from addresses where cluster_id = $1 and state <> 'detaching'",
                   PARAMS(DB_INT(cluster->id))))
        address_pool_take(ctx, site, ADDRESS_PUBLIC, cluster->project_id, cluster->id);
    return db_end(ctx);
}

bool address_note_attempt(Context *ctx, const Address *address, Id machine_id) {
    return db_run(ctx, "update addresses set machine_id = $2 where id = $1",
                  PARAMS(DB_INT(address->id), DB_ID(machine_id)));
}

bool address_mark_attached(Context *ctx, const Address *address) {
    db_begin(ctx);
    address_pool_lock(ctx);
    db_run(
        ctx,
        "update addresses old set state = 'detaching', fault = null from addresses new where new.id = $1"
        " and new.state = 'attaching' and (old.cluster_id, old.kind, old.state) = (new.cluster_id, new.kind, 'attached')",
        PARAMS(DB_INT(address->id)));
    db_run(
        ctx,
        "update addresses set state = 'attached', fault = null, tried_at = $2 where id = $1 and state <> 'detaching'",
        PARAMS(DB_INT(address->id), DB_TIME(clock_now())));
    return db_end(ctx);
}

// It stays with its cluster, for another attempt.
static bool address_mark_fault(Context *ctx, const Address *address, const char *fault) {
    return db_run(ctx, "update addresses set fault = $2, tried_at = $3 where id = $1",
                  PARAMS(DB_INT(address->id), fault, DB_TIME(clock_now())));
}

bool address_mark_detached(Context *ctx, const Address *address) {
    db_begin(ctx);
    address_pool_lock(ctx);
    db_run(ctx,
           "with freed as (delete from addresses where id = $1 and cluster_id = $2 and not reserved)"
           " update addresses set state = 'idle', cluster_id = null, machine_id = null, fault = null, tried_at = null"
           " where id = $1 and cluster_id = $2 and reserved",
           PARAMS(DB_INT(address->id), DB_INT(address->cluster_id)));
    return db_end(ctx);
}

bool addresses_set_own(Context *ctx, Id cluster_id, TextList own) {
    return db_run(ctx, "update clusters set own_addresses = $2 where id = $1",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, own)));
}

bool addresses_end_cluster(Context *ctx, Id cluster_id) {
    db_begin(ctx);
    AddressList addresses = addresses_of_cluster(ctx, cluster_id);
    FOR_EACH (address, addresses)
        if (!address->machine_id)
            address_mark_detached(ctx, address);
    db_run(ctx, "update addresses set state = 'detaching' where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
    addresses_set_own(ctx, cluster_id, (TextList){0});
    return db_end(ctx);
}

bool addresses_queue_after_boots(Context *ctx) {
    Rows rows =
        db_query(ctx,
                 "select distinct cluster_id from addresses_rebooted a where not exists (select from operations"
                 "  where cluster_id = a.cluster_id and kind = 'addresses'"
                 "   and (finished_at is null or finished_at > now() - interval '1 minute' and state = 'failed'))",
                 NO_PARAMS);
    for (size_t i = 0; i < rows.count && !failed(ctx); i++) {
        db_begin(ctx);
        const Cluster *cluster = cluster_lock(ctx, row_int(rows_at(rows, i), "cluster_id"));
        if (cluster && cluster->status == STATUS_RUNNING)
            network_queue(ctx, cluster, "Attach the addresses again after a reboot");
        db_end(ctx);
    }
    return !failed(ctx);
}

const char *address_take_fault(Context *ctx, const Address *address) {
    if (failed_fatally(ctx))
        return NULL;
    const char *fault = error_take(ctx).message;
    address_mark_fault(ctx, address, fault);
    return text_format(ctx->arena, "%s: %s", address->address, fault);
}
