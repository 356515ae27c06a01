// The JSON calls. routes.c says what each takes and answers.
#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "web/containers/fields.h"
#include "web/containers/routes.h"
#include "web/kit/kit.h"

void call_get_runtimes(Request *request) {
    ContainerRuntimes found = container_runtimes(request->ctx, request->cluster->id);
    REPLY(request, &found);
}

void call_list_containers(Request *request) {
    ContainerImageList images = container_images(request->ctx, request->cluster->id);
    REPLY_LIST(request, images);
}

void call_cache_image(Request *request) {
    ContainerImageRequest wanted = {0};
    if (input_read(request, &CONTAINER_INPUT, &wanted))
        reply_queued(request, container_image_cache(request->ctx, request->project, request->cluster, &wanted), NULL);
}

void call_forget_image(Request *request) {
    const ContainerImage *image =
        container_image_find(request->ctx, request->cluster->id, request_id_parameter(request, "id"));
    reply_done(request, image && container_image_forget(request->ctx, request->project, request->cluster, image));
}
