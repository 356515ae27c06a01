#include "web/containers/fields.h"

#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "model/kit/name.h"
#include "web/kit/kit.h"

static const Field CONTAINER_INPUT_FIELDS[] = {
    {"name", IN(ContainerImageRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"source", IN(ContainerImageRequest, source), .flags = FIELD_REQUIRED, .most = CONTAINER_SOURCE_LIMIT,
     .about = "A registry reference, or an archive's path on a volume."},
    {"volume", IN(ContainerImageRequest, volume), .about = "Without it, the first that is read-write."},
    {0},
};
const Shape CONTAINER_INPUT = {INPUT(NULL, ContainerImageRequest), .fields = CONTAINER_INPUT_FIELDS};

static void complete_container(Request *request, const void *item, json_t *answer) {
    bool takes_names = container_runtimes_take_names(request->ctx, request->cluster->id);
    JSON_SET(answer, "{ss}", "command", container_image_command(request->arena, item, takes_names));
}

static const Field CONTAINER_ANSWER_FIELDS[] = {
    {"id", IN(ContainerImage, id)},
    {"name", IN(ContainerImage, name)},
    {"source", IN(ContainerImage, source)},
    {"digest", IN(ContainerImage, digest),
     .about = "Of the manifest in OCI's format, which may differ from a registry's."},
    {"size_bytes", IN(ContainerImage, size_bytes)},
    {"cached_at", AS(FIELD_TIME, ContainerImage, cached_at)},
    {"volume", IN(ContainerImage, volume)},
    {"path", IN(ContainerImage, path), .about = "For `srun --container`."},
    {"command", COMPUTED(FIELD_TEXT)},
    {0},
};
const Shape CONTAINER_ANSWER = {ANSWER("ContainerImage", ContainerImage), .complete = complete_container,
                                .fields = CONTAINER_ANSWER_FIELDS};

static void complete_runtimes(Request *request, const void *item, json_t *answer) {
    Context *ctx = request->ctx;
    const ContainerRuntimes *found = item;
    if (found->known && container_needs_toolkit(ctx, request->cluster))
        JSON_SET(answer, "{sb}", "nvidia_toolkit", found->has_toolkit);
    JSON_SET(answer, "{so ss?}", "warnings", json_texts(container_runtime_warnings(ctx, request->cluster, found)),
             "cache_obstacle", container_cache_obstacle(ctx, request->cluster));
}

static const Field RUNTIMES_ANSWER_FIELDS[] = {
    {"known", IN(ContainerRuntimes, known), .about = "False until a node has reported."},
    {"crun", IN(ContainerRuntimes, crun), .flags = FIELD_NULLABLE, .about = "Its version."},
    {"enroot", IN(ContainerRuntimes, enroot), .flags = FIELD_NULLABLE, .about = "Its version."},
    {"pyxis", IN(ContainerRuntimes, has_pyxis), .about = "Pyxis serves `srun --container-image`."},
    {"container_image", IN(ContainerRuntimes, serves_images),
     .about = "`srun --container-image` works, through Pyxis or Drover's own plugin."},
    {"nvidia_toolkit", COMPUTED(FIELD_FLAG), .flags = FIELD_NULLABLE, .about = "Null without real GPUs."},
    {"warnings", COMPUTED(FIELD_TEXTS)},
    {"cache_obstacle", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Why no image can be cached just now."},
    {0},
};
const Shape RUNTIMES_ANSWER = {ANSWER("ContainerRuntimes", ContainerRuntimes), .complete = complete_runtimes,
                               .fields = RUNTIMES_ANSWER_FIELDS};
