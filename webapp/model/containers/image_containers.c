#include "model/containers/image_containers.h"

#include <string.h>

#include "model/containers/container_image.h"
#include "model/kit/name.h"

static ContainerImageRequest request_of(Arena *arena, const char *container) {
    size_t length = strcspn(container, "=");
    return (ContainerImageRequest){.name = text_slice(arena, container, length),
                                   .source = container + length + (container[length] != '\0')};
}

void image_containers_check(Context *ctx, const char *field, TextList containers) {
    TextList names = {0};
    if (containers.count > IMAGE_CONTAINER_LIMIT) {
        fail_field(ctx, field, "A version caches at most %d containers", IMAGE_CONTAINER_LIMIT);
        return;
    }
    FOR_EACH_TEXT (container, containers) {
        ContainerImageRequest wanted = request_of(ctx->arena, container);
        if (!name_check(ctx, field, "A container's name", wanted.name) ||
            !container_reference_check(ctx, field, wanted.source))
            return;
        if (text_list_has(names, wanted.name))
            fail_field(ctx, field, "Two containers are named %s", wanted.name);
        text_list_add(ctx->arena, &names, wanted.name);
    }
}

const char *image_containers_in_words(Arena *arena, const Image *image) {
    TextList parts = {0};
    FOR_EACH_TEXT (container, image->containers) {
        ContainerImageRequest wanted = request_of(arena, container);
        text_list_format(arena, &parts, "%s as %s", wanted.source, wanted.name);
    }
    return parts.count
               ? text_format(arena, "Once the nodes are ready, a read-write volume caches %s. Jobs run meanwhile.",
                             text_join(arena, parts, ", and "))
               : NULL;
}

const char *image_volume_need(Arena *arena, const Image *image) {
    if (!image->containers.count && !image->example)
        return NULL;
    return text_format(arena, "%s needs a read-write volume for its %s", image->name,
                       image->containers.count ? "container images" : "example");
}

bool image_containers_queue(Context *ctx, Id cluster_id) {
    const Cluster *cluster = cluster_lock(ctx, cluster_id);
    const Image *image = cluster && cluster->status == STATUS_RUNNING ? image_get(ctx, cluster->image_id) : NULL;
    for (size_t i = 0; image && i < image->containers.count; i++)
        container_image_provide(ctx, cluster, request_of(ctx->arena, image->containers.items[i]));
    return !failed(ctx);
}
