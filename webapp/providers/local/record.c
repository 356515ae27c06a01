#include "providers/local/record.h"

#include <inttypes.h>

#include "base/files.h"

enum {
    RECORD_LIMIT = 16 * 1024 * 1024
};

static const char RECORD_FILE[] = "cluster.json";

static json_t *rules_to_json(LocalRuleList rules) {
    json_t *items = json_array();
    FOR_EACH (rule, rules)
        json_array_append_new(items, json_pack("{ss* si si ss*}", "protocol", rule->protocol, "first_port",
                                               rule->first_port, "last_port", rule->last_port, "source", rule->source));
    return items;
}

static json_t *node_to_json(const LocalNode *node) {
    return json_pack("{ss* si si ss* si ss* so si so sb sI ss* ss* ss*}", "name", node->name, "number", node->number,
                     "gpus", node->gpus, "gpu_model", node->gpu_model, "gpu_memory_mib", node->gpu_memory_mib, "image",
                     node->image, "hosts", json_texts(node->endpoint.hosts), "port", node->endpoint.port, "rules",
                     rules_to_json(node->rules), "lost", node->is_lost, "renewed_at", (json_int_t)node->renewed_at,
                     "private_host_key", node->private_host_key, "host_key", node->host_key, "fault", node->fault);
}

json_t *record_to_json(Arena *arena, const LocalCluster *cluster) {
    json_t *volumes = json_array();
    FOR_EACH (volume, cluster->volumes)
        json_array_append_new(volumes, json_pack("{sI ss* sb}", "id", (json_int_t)volume->id, "mount_path",
                                                 volume->mount_path, "read_only", volume->read_only));
    json_t *nodes = json_array();
    for (size_t i = 0; i < cluster->nodes.count; i++)
        json_array_append_new(nodes, node_to_json(&cluster->nodes.items[i]));
    return JSON_MAKE(arena, "{sI sI ss* so so}", "id", (json_int_t)cluster->id, "fence", (json_int_t)cluster->fence,
                     "console_key", cluster->console_key, "volumes", volumes, "nodes", nodes);
}

static LocalNode node_from_json(Arena *arena, const json_t *json) {
    LocalNode node = {
        .name = json_get_text(json, "name"),
        .number = (int)json_get_int(json, "number"),
        .gpus = (int)json_get_int(json, "gpus"),
        .gpu_model = json_get_text(json, "gpu_model"),
        .gpu_memory_mib = (int)json_get_int(json, "gpu_memory_mib"),
        .image = json_get_text(json, "image"),
        .endpoint = {json_get_texts(arena, json, "hosts"), (int)json_get_int(json, "port")},
        .is_lost = json_get_bool(json, "lost"),
        .renewed_at = json_get_int(json, "renewed_at"),
        .private_host_key = json_get_text(json, "private_host_key"),
        .host_key = json_get_text(json, "host_key"),
        .fault = json_get_text(json, "fault"),
    };
    size_t i;
    const json_t *rule;
    json_array_foreach(json_object_get(json, "rules"), i, rule) {
        *LIST_PUSH(arena, &node.rules) =
            (LocalRule){json_get_text(rule, "protocol"), (int)json_get_int(rule, "first_port"),
                        (int)json_get_int(rule, "last_port"), json_get_text(rule, "source")};
    }
    return node;
}

LocalCluster record_from_json(Arena *arena, const json_t *json) {
    LocalCluster cluster = {.id = json_get_int(json, "id"),
                            .fence = json_get_int(json, "fence"),
                            .console_key = json_get_text(json, "console_key")};
    size_t i;
    const json_t *item;
    json_array_foreach(json_object_get(json, "volumes"), i, item) {
        *LIST_PUSH(arena, &cluster.volumes) = (LocalVolume){json_get_int(item, "id"), json_get_text(item, "mount_path"),
                                                            json_get_bool(item, "read_only")};
    }
    json_array_foreach(json_object_get(json, "nodes"), i, item) {
        *LIST_PUSH(arena, &cluster.nodes) = node_from_json(arena, item);
    }
    return cluster;
}

bool record_list(Context *ctx, ClusterIds *ids) {
    TextList names = {0};
    if (file_exists("clusters") && !folder_list(ctx, "clusters", &names))
        return false;
    FOR_EACH_TEXT (name, names) {
        Id id;
        if (text_to_int(name, 1, INT64_MAX, &id))
            *LIST_PUSH(ctx->arena, ids) = id;
    }
    return true;
}

bool record_load(Context *ctx, Id id, LocalCluster *cluster) {
    const char *path = record_path(ctx->arena, id, RECORD_FILE);
    *cluster = (LocalCluster){.id = id};
    if (!file_exists(path))
        return true;
    Bytes text;
    const json_t *json = file_read(ctx, path, RECORD_LIMIT, &text) ? json_parse(ctx, text) : NULL;
    if (!json) {
        const char *cause = error_take(ctx).message;
        return fail(ctx, ERROR_EXTERNAL, "Cannot use local/%s in the state folder: %s", path, cause);
    }
    *cluster = record_from_json(ctx->arena, json);
    return true;
}

bool record_save(Context *ctx, const LocalCluster *cluster) {
    const char *text = json_print(ctx->arena, record_to_json(ctx->arena, cluster));
    return file_write(ctx, record_path(ctx->arena, cluster->id, RECORD_FILE), bytes_of(text), 0600);
}

LocalNode *record_node(const LocalCluster *cluster, const char *name) {
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (text_equal(cluster->nodes.items[i].name, name))
            return &cluster->nodes.items[i];
    return NULL;
}

bool record_same_nodes(Arena *arena, const LocalNode *left, const LocalNode *right) {
    return json_equal(json_keep(arena, node_to_json(left)), json_keep(arena, node_to_json(right)));
}

const char *record_path(Arena *arena, Id id, const char *name) {
    return text_format(arena, "clusters/%" PRId64 "/%s", id, name);
}

const char *record_node_path(Arena *arena, Id id, const char *node) {
    return record_path(arena, id, text_format(arena, "nodes/%s", node));
}
