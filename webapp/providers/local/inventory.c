#include "providers/local/inventory.h"

#include "base/files.h"
#include "base/settings.h"

// A node has a folder from when it is acquired until it is released.
static const char *nodes_folder(Context *ctx, Id cluster_id) {
    return home_path(ctx, text_format(ctx->arena, "local/%s", record_path(ctx->arena, cluster_id, "nodes")));
}

bool local_list_clusters(Context *ctx, ClusterIds *ids) {
    const char *folder = home_path(ctx, "local/clusters");
    TextList names = {0};
    *ids = (ClusterIds){0};
    if (file_exists(folder) && !folder_list(ctx, folder, &names))
        return false;
    FOR_EACH_TEXT (name, names) {
        Id id;
        TextList nodes;
        if (text_to_int(name, 1, INT64_MAX, &id) && file_exists(nodes_folder(ctx, id)) &&
            folder_list(ctx, nodes_folder(ctx, id), &nodes) && nodes.count)
            *LIST_PUSH(ctx->arena, ids) = id;
    }
    return !failed(ctx);
}

bool local_node_was_released(Context *ctx, Id cluster_id, const char *node) {
    const char *folder = nodes_folder(ctx, cluster_id);
    TextList nodes;
    return file_exists(folder) && folder_list(ctx, folder, &nodes) && !text_list_has(nodes, node);
}

enum {
    RECORD_LIMIT = 16 * 1024 * 1024
};

bool local_holdings(Context *ctx, Id cluster_id, LocalCluster *cluster) {
    const char *path =
        home_path(ctx, text_format(ctx->arena, "local/%s", record_path(ctx->arena, cluster_id, "cluster.json")));
    Bytes text = bytes_of("{}");
    const json_t *json = !file_exists(path) || file_read(ctx, path, RECORD_LIMIT, &text) ? json_parse(ctx, text) : NULL;
    *cluster = record_from_json(ctx->arena, json);
    return json != NULL;
}
