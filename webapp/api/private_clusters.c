#include "api/billing_input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/billing/private_cluster.h"

static json_t *to_json(Arena *arena, const PrivateCluster *reserved) {
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer(reserved->id));
    json_object_set_new(object, "name", json_text(reserved->name));
    json_object_set_new(object, "plan", json_text(reserved->plan));
    json_object_set_new(object, "simulated", json_boolean(reserved->simulated));
    json_object_set_new(object, "nodes", json_integer(reserved->nodes));
    json_object_set_new(object, "used_nodes", json_integer(reserved->used_nodes));
    json_object_set_new(object, "free_nodes", json_integer(reserved->free_nodes));
    json_object_set_new(object, "hourly_price", json_money(arena, reserved->node_hourly));
    json_object_set_new(object, "hourly_total", json_money(arena, reserved->hourly));
    json_object_set_new(object, "created_at", json_time(reserved->created_at));
    json_object_set_new(object, "ends_at", json_time(reserved->ends_at));
    json_object_set_new(object, "clusters", json_texts(reserved->clusters));
    return object;
}

static void list_private_clusters(Request *request) {
    PrivateClusterList list = private_cluster_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(items, to_json(request->arena, &list.items[i]));
    reply_list(request, items);
}

static void reserve(Request *request) {
    Input input = input_of(request);
    const Project *project = input_project(&input, request->user);
    PrivateClusterRequest wanted = {0};
    wanted.name = input_text(&input, "name");
    wanted.plan = input_text(&input, "plan");
    wanted.nodes = input_int(&input, "nodes", 0);
    wanted.hourly_price = input_decimal(&input, "hourly_price");
    wanted.ends_at = input_text(&input, "ends_at");
    if (!input_finish(&input) || !project)
        return;
    const PrivateCluster *reserved = private_cluster_reserve(request->ctx, project->id, &wanted);
    if (reserved)
        reply(request, 201, to_json(request->arena, reserved));
}

static void change(Request *request) {
    const PrivateCluster *reserved = private_cluster_get(request->ctx, request_id_parameter(request, "id"));
    if (!reserved)
        return;
    Input input = input_of(request);
    PrivateClusterRequest wanted = {0};
    wanted.nodes = input_int(&input, "nodes", reserved->nodes);
    wanted.hourly_price = input_decimal(&input, "hourly_price");
    wanted.ends_at = input_text(&input, "ends_at");
    // Here null differs from a missing field: it takes the end away.
    if (!json_object_get(request->json, "ends_at"))
        wanted.ends_at = clock_iso(request->arena, reserved->ends_at);
    reserved = input_finish(&input) ? private_cluster_change(request->ctx, reserved->id, &wanted) : NULL;
    if (reserved)
        reply(request, 200, to_json(request->arena, reserved));
}

static void end(Request *request) {
    if (private_cluster_end(request->ctx, request_id_parameter(request, "id")))
        reply_done(request);
}

const Route api_private_cluster_routes[] = {
    {"GET", PROJECT_API "/private-clusters", list_private_clusters, ACCESS_VIEWER, 0},
    {"POST", API "/private-clusters", reserve, ACCESS_OPERATOR, 0},
    {"PATCH", API "/private-clusters/{id}", change, ACCESS_OPERATOR, 0},
    {"DELETE", API "/private-clusters/{id}", end, ACCESS_OPERATOR, 0},
    {0},
};
