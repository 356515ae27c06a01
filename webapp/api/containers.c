#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"

static json_t *image_json(Arena *arena, const ContainerImage *image) {
    return json_pack("{s:I, s:s, s:s, s:s, s:I, s:o, s:s, s:s, s:s}", "id", (json_int_t)image->id, "name", image->name,
                     "source", image->source, "digest", image->digest, "size_bytes", (json_int_t)image->size_bytes,
                     "cached_at", json_time(image->cached_at), "volume", image->volume, "path", image->path, "command",
                     container_image_command(arena, image));
}

static void get_runtimes(Request *request) {
    Context *ctx = request->ctx;
    const Cluster *cluster = request->cluster;
    ContainerRuntimes found = container_runtimes(ctx, cluster->id);
    bool toolkit_counts = found.known && container_needs_toolkit(ctx, cluster);
    reply(request, 200,
          json_pack("{s:b, s:s?, s:s?, s:b, s:o, s:o, s:s?}", "known", found.known, "crun", found.crun, "enroot",
                    found.enroot, "pyxis", found.has_pyxis, "nvidia_toolkit",
                    toolkit_counts ? json_boolean(found.has_toolkit) : json_null(), "warnings",
                    json_texts(container_runtime_warnings(ctx, cluster, &found)), "cache_obstacle",
                    container_cache_obstacle(ctx, cluster)));
}

static void list_images(Request *request) {
    ContainerImageList images = container_images(request->ctx, request->cluster->id);
    json_t *items = json_array();
    for (size_t i = 0; i < images.count; i++)
        json_array_append_new(items, image_json(request->arena, &images.items[i]));
    reply_list(request, items);
}

static void cache_image(Request *request) {
    Input input = input_of(request);
    ContainerImageRequest wanted = {.name = input_text(&input, "name")};
    wanted.source = input_text(&input, "source");
    wanted.volume = input_text(&input, "volume");
    if (input_finish(&input))
        reply_accepted(request, container_image_cache(request->ctx, request->project, request->cluster, &wanted),
                       json_object());
}

static void forget_image(Request *request) {
    const ContainerImage *image =
        container_image_find(request->ctx, request->cluster->id, request_id_parameter(request, "id"));
    if (image && container_image_forget(request->ctx, request->project, request->cluster, image))
        reply_done(request);
}

const Route api_container_routes[] = {
    {"GET", CLUSTER_API "/container-runtimes", get_runtimes, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_API "/containers", list_images, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/containers", cache_image, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/containers/{id}", forget_image, ACCESS_ADMIN, 0},
    {0},
};
