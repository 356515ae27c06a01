#include "model/nodes/node_change.h"

#include "model/billing/billing.h"
#include "model/billing/meter.h"
#include "model/machines/machine_use.h"
#include "model/operations/operation.h"

#define PRESENT_WORKERS " nodes where cluster_id = $1 and is_worker and removal is null"

static bool recount(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update clusters set workers = (select count(*) from" PRESENT_WORKERS ") where id = $1",
                  PARAMS(DB_INT(cluster_id)));
}

TextList workers_next_names(Context *ctx, Id cluster_id, int64_t count) {
    return db_texts(ctx,
                    "select 'worker-' || number from generate_series(1, $2 + (select count(*) from" PRESENT_WORKERS
                    ")) number"
                    " where 'worker-' || number not in (select name from" PRESENT_WORKERS ") order by number limit $2",
                    PARAMS(DB_INT(cluster_id), DB_INT(count)));
}

bool workers_add(Context *ctx, Id cluster_id, TextList names) {
    return db_run(ctx, "insert into nodes (cluster_id, name, is_worker) select $1, unnest($2::text[]), true",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, names))) &&
           recount(ctx, cluster_id) && machines_assign(ctx, cluster_id, "workers");
}

static bool mark_leaving(Context *ctx, Id cluster_id, TextList names) {
    return db_run(ctx,
                  "update nodes set removal = 'leaving', released_at = now()"
                  " where id in (select id from" PRESENT_WORKERS " and name = any($2))",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, names)));
}

bool workers_remove(Context *ctx, Id cluster_id, TextList names) {
    db_begin(ctx);
    if (cluster_lock(ctx, cluster_id) && mark_leaving(ctx, cluster_id, names) && recount(ctx, cluster_id))
        workers_settle_bill(ctx, cluster_id);
    return db_end(ctx);
}

bool workers_settle_bill(Context *ctx, Id cluster_id) {
    Meter meter;
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, cluster_id);
    if (cluster && meter_of_cluster(ctx, cluster_id, &meter) && meter.nodes != cluster->workers)
        billing_resize(ctx, cluster, cluster->workers);
    return db_end(ctx);
}

// False sorts first, so each term of the order keeps back the workers that it is true for, the strongest reason first.
// A worker that never joined goes before any other that is neither spared nor busy.
TextList workers_to_remove(Context *ctx, Id cluster_id, int64_t count, const RemovalOrder *order) {
    return db_texts(ctx,
                    "select name from (select name from" PRESENT_WORKERS " and not exists ("
                    "  select from operations o where o.cluster_id = $1 and kind = 'replace'"
                    "   and state in ('queued', 'running', 'waiting') and parameters ->> 'node' = nodes.name)"
                    " order by name = any($3), name = any($4), joined_at is not null, name = any($5), name = any($6),"
                    "  length(name) desc, name desc limit $2"
                    ") chosen order by length(name), name",
                    PARAMS(DB_INT(cluster_id), DB_INT(count), db_array(ctx->arena, order->spared),
                           db_array(ctx->arena, order->busy), db_array(ctx->arena, order->needed),
                           db_array(ctx->arena, order->held)));
}

bool worker_replace(Context *ctx, Id cluster_id, const Node *worker, const char *kept_reason) {
    db_begin(ctx);
    mark_leaving(ctx, cluster_id, text_words(ctx->arena, worker->name));
    db_run(ctx, "insert into nodes (cluster_id, name, is_worker, kept_reason) values ($1, $2, true, $3)",
           PARAMS(DB_INT(cluster_id), worker->name, text_or(kept_reason, worker->kept_reason)));
    machines_assign(ctx, cluster_id, "node");
    return db_end(ctx);
}

bool worker_forget_kept_reason(Context *ctx, Id node_id) {
    return db_run(ctx, "update nodes set kept_reason = null where id = $1", PARAMS(DB_INT(node_id)));
}

bool node_mark_gone(Context *ctx, Id node_id) {
    return db_run(ctx, "update nodes set removal = 'gone', ssh_route = null where id = $1", PARAMS(DB_INT(node_id)));
}

bool worker_mark_lost(Context *ctx, Id node_id) {
    return db_run(ctx, "update nodes set joined_at = null where id = $1", PARAMS(DB_INT(node_id)));
}

bool node_record_peers(Context *ctx, Id node_id, bool was_told) {
    return db_run(ctx,
                  "update nodes set missed_peers_at = case when not $2 then now() end"
                  " where id = $1 and (not $2 or missed_peers_at is not null)",
                  PARAMS(DB_INT(node_id), DB_BOOL(was_told)));
}

TextList nodes_that_missed_peers(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select name from nodes where cluster_id = $1 and removal is null and missed_peers_at is not null",
                    PARAMS(DB_INT(cluster_id)));
}

// A worker that was out of reach while others came or went has old addresses in its firewall. This queues an update
// once it answers again. If that fails, or misses the worker again, the next waits 15 minutes.
bool workers_follow_up_peers(Context *ctx) {
    db_begin(ctx);
    db_lock(ctx, "workers_follow_up_peers");
    Rows rows =
        db_query(ctx,
                 "select id, project_id from clusters c where status = 'running' and exists ("
                 "  select from nodes n join node_readings r on r.node_id = n.id where n.cluster_id = c.id"
                 "   and n.removal is null and r.fault is null and r.read_at > n.missed_peers_at and not exists ("
                 "    select from operations where cluster_id = c.id and kind = 'peers' and (finished_at is null"
                 "     or finished_at > now() - interval '15 minutes' and (state <> 'succeeded'"
                 "      or n.missed_peers_at between started_at and finished_at))))"
                 " order by id for no key update",
                 NO_PARAMS);
    FOR_EACH_ROW (row, rows)
        operation_queue(ctx, &(OperationRequest){.kind = "peers",
                                                 .title = "Update workers that missed a change",
                                                 .project_id = row_int(row, "project_id"),
                                                 .cluster_id = row_int(row, "id")});
    return db_end(ctx);
}

// A node keeps the mark of an earlier, unfinished update, since that is the image it really has. The mark is cleared
// where the cluster goes back to that very image.
bool nodes_begin_image(Context *ctx, Id cluster_id, Id image_id) {
    return db_run(ctx,
                  "with marked as (update nodes n set old_image_id = nullif(coalesce(n.old_image_id, c.image_id), $2)"
                  "  from clusters c where c.id = $1 and c.image_id <> $2 and n.cluster_id = c.id"
                  "   and n.removal is null and n.address is not null)"
                  " update clusters set image_id = $2, earlier_image_id = case when exists ("
                  "  select from nodes where cluster_id = $1 and removal is null and old_image_id is not null)"
                  "  then earlier_image_id else image_id end where id = $1",
                  PARAMS(DB_INT(cluster_id), DB_INT(image_id)));
}

bool node_mark_changing_image(Context *ctx, Id node_id, bool retest) {
    return db_run(ctx,
                  "update nodes set old_image_id = (select image_id from clusters where id = cluster_id),"
                  " found_slurm = null, joined_at = case when not $2 then joined_at end where id = $1",
                  PARAMS(DB_INT(node_id), DB_BOOL(retest)));
}

bool node_mark_image_changed(Context *ctx, Id node_id) {
    return db_run(ctx, "update nodes set old_image_id = null where id = $1", PARAMS(DB_INT(node_id)));
}

NodeList nodes_named(Arena *arena, NodeList nodes, TextList names) {
    NodeList named = {0};
    FOR_EACH (node, nodes)
        if (text_list_has(names, node->name))
            *LIST_PUSH(arena, &named) = *node;
    return named;
}

NodeList nodes_behind(Arena *arena, NodeList nodes) {
    NodeList behind = {0};
    FOR_EACH (node, nodes)
        if (node->old_image_id)
            *LIST_PUSH(arena, &behind) = *node;
    return behind;
}
