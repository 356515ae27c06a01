#include "db/db.h"
#include "model/adoption.h"
#include "model/cluster_create.h"
#include "model/machine.h"
#include "model/machine_check.h"
#include "model/node_change.h"
#include "model/operation.h"
#include "model/recovery.h"

// With the id that it had, if that is free: the node knows by it that its lifecycle script has run.
static Id add_worker(Context *ctx, Id cluster_id, const FoundWorker *worker) {
    return db_int(
        ctx,
        "insert into nodes (id, cluster_id, name, is_worker) overriding system value"
        " select case when $3 < fresh and not exists (select from nodes where id = $3) then $3 else fresh end,"
        "  $1, $2, true from nextval(pg_get_serial_sequence('nodes', 'id')) fresh returning id",
        PARAMS(DB_INT(cluster_id), worker->node.name, DB_ID(worker->earlier_id)));
}

static void take_machine(Context *ctx, const Cluster *cluster, const Node *node, Id machine_id) {
    const Machine *assigned = machine_of_node(ctx, node->id);
    Node copy = *node;
    if (assigned && assigned->id == machine_id)
        return;
    recovery_hold_machines(ctx, cluster, (NodeList){.items = &copy, .count = 1});
    if (db_change(
            ctx,
            "update machines set node_id = $2, held_reason = null where id = $1"
            " and (node_id is null or node_id in (select id from nodes where cluster_id = $3 and joined_at is null))",
            PARAMS(DB_INT(machine_id), DB_INT(node->id), DB_INT(cluster->id))))
        machine_queue_check(ctx, machine_id);
    else
        fail(ctx, ERROR_CONFLICT, "The machine of %s is in use elsewhere", node->name);
}

static void place_worker(Context *ctx, const Cluster *cluster, const FoundWorker *worker) {
    Node node = worker->node;
    node.id = node.id ? node.id : add_worker(ctx, cluster->id, worker);
    if (worker->machine_id) {
        take_machine(ctx, cluster, &node, worker->machine_id);
        provisioning_set_devices(ctx, node.id, worker->devices);
    }
    provisioning_set_machine(ctx, node.id, node.address, node.ssh_route);
    provisioning_set_node_facts(ctx, node.id, worker->facts);
    db_run(ctx, "update nodes set kit_is_outdated = true where id = $1", PARAMS(DB_INT(node.id)));
    if (worker->has_joined)
        provisioning_set_joined(ctx, node.id);
}

static void resize(Context *ctx, const Cluster *cluster) {
    int64_t workers = db_int(ctx, "select count(*) from nodes where cluster_id = $1 and is_worker and removal is null",
                             PARAMS(DB_INT(cluster->id)));
    if (workers != cluster->workers)
        operations_supersede(ctx, cluster->id, "scale-%",
                             json_keep(ctx->arena, json_pack("{sI}", "workers", (json_int_t)workers)));
    if (workers < 1 || workers > WORKER_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A cluster has 1 to %d workers, and would have none or more", WORKER_LIMIT);
    else if (db_run(ctx, "update clusters set workers = $2 where id = $1",
                    PARAMS(DB_INT(cluster->id), DB_INT(workers))) &&
             cluster->status == STATUS_RUNNING)
        workers_settle_bill(ctx, cluster->id);
}

void adopt_workers(Context *ctx, Adoption *adoption, FoundWorkerList found, NodeList gone) {
    const Cluster *cluster = adoption->cluster;
    TextList names = {0};
    if (!found.count && !gone.count)
        return;
    db_begin(ctx);
    cluster_lock(ctx, cluster->id);
    db_lock(ctx, "machines");
    recovery_hold_machines(ctx, cluster, gone);
    for (size_t i = 0; i < gone.count; i++) {
        db_run(ctx, "update nodes set released_at = coalesce(released_at, now()) where id = $1",
               PARAMS(DB_INT(gone.items[i].id)));
        node_mark_gone(ctx, gone.items[i].id);
    }
    for (size_t i = 0; i < found.count; i++) {
        place_worker(ctx, cluster, &found.items[i]);
        text_list_add(ctx->arena, &names, found.items[i].node.name);
    }
    resize(ctx, cluster);
    if (db_end(ctx)) {
        adoption_tell(ctx, adoption, "Workers that have left, and are no longer billed", node_names(ctx->arena, gone));
        adoption_tell(ctx, adoption, "New workers, which are billed from now on", names);
    }
    adoption_take_failure(ctx, adoption, "The workers");
}

void adopt_images(Context *ctx, Adoption *adoption, Id image_id, FoundImageList found) {
    const Cluster *cluster = adoption->cluster;
    db_begin(ctx);
    if (image_id != cluster->image_id && nodes_begin_image(ctx, cluster->id, image_id)) {
        TextList name = db_texts(ctx, "select name from images where id = $1", PARAMS(DB_INT(image_id)));
        adoption_tell(ctx, adoption, "The image is now", name);
        operations_supersede(ctx, cluster->id, "update-image",
                             json_keep(ctx->arena, json_pack("{ss}", "image", text_join(ctx->arena, name, ""))));
    }
    for (size_t i = 0; i < found.count; i++)
        db_run(
            ctx,
            "update nodes set old_image_id = nullif($3::bigint, $4) where cluster_id = $1 and name = $2 and removal is null",
            PARAMS(DB_INT(cluster->id), found.items[i].node, DB_INT(found.items[i].image_id), DB_INT(image_id)));
    db_end(ctx);
}
