#include "providers/local/holdings.h"

#include "base/files.h"
#include "base/settings.h"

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
