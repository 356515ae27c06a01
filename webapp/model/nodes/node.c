#include "model/nodes/node.h"

#include <string.h>

#include "db/db.h"
#include "model/clusters/cluster.h"
#include "model/machines/machine_use.h"

bool nodes_add_for_new_cluster(Context *ctx, Id cluster_id, int workers) {
    db_begin(ctx);
    bool one_head = machines_free_for(ctx, cluster_id, false) == 1;
    db_run(ctx, "insert into nodes (cluster_id, name, is_controller, is_login) values ($1, 'controller', true, $2)",
           PARAMS(DB_INT(cluster_id), DB_BOOL(one_head)));
    if (!one_head)
        db_run(ctx, "insert into nodes (cluster_id, name, is_login) values ($1, 'login', true)",
               PARAMS(DB_INT(cluster_id)));
    db_run(ctx,
           "insert into nodes (cluster_id, name, is_worker)"
           " select $1, 'worker-' || number, true from generate_series(1, $2::integer) number",
           PARAMS(DB_INT(cluster_id), DB_INT(workers)));
    machines_assign(ctx, cluster_id, "plan");
    return db_end(ctx);
}

static NodeList read_nodes(Context *ctx, Id cluster_id, const char *removal) {
    Rows rows = db_query(ctx,
                         "select * from nodes where cluster_id = $1 and removal is not distinct from $2"
                         " order by is_worker, not is_controller, length(name), name",
                         PARAMS(DB_INT(cluster_id), removal));
    NodeList nodes = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &nodes) = (Node){
            .id = row_int(row, "id"),
            .cluster_id = cluster_id,
            .name = row_text(row, "name"),
            .roles = (row_bool(row, "is_controller") ? NODE_CONTROLLER : 0U) |
                     (row_bool(row, "is_login") ? NODE_LOGIN : 0U) | (row_bool(row, "is_worker") ? NODE_WORKER : 0U),
            .address = row_text(row, "address"),
            .ssh_route = row_text(row, "ssh_route"),
            .joined_at = row_time(row, "joined_at"),
            .released_at = row_time(row, "released_at"),
            .old_image_id = row_int(row, "old_image_id"),
            .kept_reason = row_text(row, "kept_reason"),
        };
    }
    return nodes;
}

NodeList nodes_of_cluster(Context *ctx, Id cluster_id) {
    return read_nodes(ctx, cluster_id, NULL);
}

NodeList nodes_leaving(Context *ctx, Id cluster_id) {
    return read_nodes(ctx, cluster_id, "leaving");
}

TextList node_names(Arena *arena, NodeList nodes) {
    TextList names = {0};
    FOR_EACH (node, nodes)
        text_list_add(arena, &names, node->name);
    return names;
}

const Node *node_named(NodeList nodes, const char *name) {
    FOR_EACH (node, nodes)
        if (text_equal(node->name, name))
            return node;
    return NULL;
}

bool node_is_worker_name(const char *name) {
    int64_t number;
    return text_starts_with(name, "worker-") && strchr("123456789", name[strlen("worker-")]) &&
           text_to_int(name + strlen("worker-"), 1, 2 * (int64_t)WORKER_LIMIT, &number);
}
