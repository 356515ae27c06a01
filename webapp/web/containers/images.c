#include "web/containers/images.h"

#include <inttypes.h>

#include "base/settings.h"
#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "web/clusters/tab.h"
#include "web/containers/fields.h"
#include "web/containers/routes.h"
#include "web/kit/kit.h"

void runtimes_add(Request *request, View *view) {
    const Cluster *cluster = request->cluster;
    ContainerRuntimes found = container_runtimes(request->ctx, cluster->id);
    View *runtimes = view_child(view, "runtimes");
    view_set(runtimes, "url", cluster_url(request->arena, request->project, cluster, "/containers"));
    view_set_flag(runtimes, "known", found.known);
    view_set(runtimes, "crun", found.crun);
    view_set_flag(runtimes, "refused", container_support(request->ctx, cluster) == CONTAINERS_REFUSED);
    view_set(runtimes, "enroot", found.has_pyxis ? found.enroot : NULL);
    view_set_flag(runtimes, "serves_images", found.serves_images);
    view_set_flag(runtimes, "needs_toolkit", found.has_pyxis && container_needs_toolkit(request->ctx, cluster));
    view_set_flag(runtimes, "has_toolkit", found.has_toolkit);
    view_set_texts(runtimes, "warnings", container_runtime_warnings(request->ctx, cluster, &found));
}

static const Column COLUMNS[] = {
    {.label = "Image"},
    {.label = "Run It"},
    {.label = "Size", .style = "number secondary"},
    {.label = "Cached At", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static void add_images(Request *request, View *view, bool may_change) {
    ContainerImageList images = container_images(request->ctx, request->cluster->id);
    bool takes_names = container_runtimes_take_names(request->ctx, request->cluster->id);
    FOR_EACH (image, images) {
        View *row = view_append(view, "images");
        view_format(row, "id", "image-%" PRId64, image->id);
        view_set(row, "name", image->name);
        view_set(row, "source", image->source);
        view_set(row, "command", container_image_command(request->arena, image, takes_names));
        view_set(row, "size", size_text(request->arena, image->size_bytes));
        view_set_time(row, "cached_at", image->cached_at);
        if (may_change)
            view_format(row, "forget_url", "%s/%" PRId64 "/forget", url_in_cluster(request, "/containers"), image->id);
    }
}

static void add_imports(Request *request, View *view) {
    ContainerImportList imports = container_imports(request->ctx, request->cluster->id);
    FOR_EACH (import, imports) {
        View *row = view_append(view, "imports");
        view_format(row, "id", "import-%" PRId64, import->operation_id);
        view_set(row, "name", import->name);
        view_set(row, "source", import->source);
        view_set(row, "written", import->written);
        view_format(row, "url", "%s/%" PRId64, url_in_cluster(request, "/activity"), import->operation_id);
    }
}

void page_show_containers(Request *request) {
    View *view = tab_view(request, "details");
    if (!view)
        return;
    bool is_admin = request->project->role >= ROLE_ADMIN;
    runtimes_add(request, view);
    add_images(request, view, is_admin && request->cluster->status == STATUS_RUNNING);
    add_imports(request, view);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    view_set(view, "details_url", url_in_cluster(request, "/details"));
    view_set(view, "registries_url", url_in_project(request, "/registries"));
    view_set(view, "cache_url", is_admin ? url_in_cluster(request, "/containers/new") : NULL);
    view_set(view, "obstacle", container_cache_obstacle(request->ctx, request->cluster));
    view_set(view, "tab_manual", "/docs/containers");
    frame_send(request, "console/containers/list.cs", view);
}

void page_show_cache_form(Request *request) {
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, "/containers"));
    const char *obstacle = container_cache_obstacle(request->ctx, request->cluster);
    dialog_block(view, obstacle);
    fields_add(request, view, &CONTAINER_INPUT, NULL);
    View *field = field_add_sent(request, view, "volume");
    MountList mounts = container_mounts(request->ctx, request->cluster->id);
    FOR_EACH (mount, mounts) {
        bool chosen = text_equal(form_raw(&request->form, "volume"), mount->volume.name);
        view_set(field_add_choice(field, mount->volume.name, chosen), "path", mount->path);
        view_set_flag(view, "is_cut_off",
                      mount->volume.local && text_equal(request->ctx->settings->local_outbound, "off"));
    }
    frame_send(request, "console/containers/cache.cs", view);
}

void page_cache_image(Request *request) {
    ContainerImageRequest wanted = {0};
    input_read(request, &CONTAINER_INPUT, &wanted);
    if (container_image_cache(request->ctx, request->project, request->cluster, &wanted))
        respond_notice(request, url_in_cluster(request, "/containers"), "Caching %s.", wanted.name);
    else
        page_show_cache_form(request);
}

void page_forget_image(Request *request) {
    Context *ctx = request->ctx;
    const ContainerImage *image = container_image_find(ctx, request->cluster->id, request_id_parameter(request, "id"));
    if (!image)
        return;
    const char *back = url_in_cluster(request, "/containers");
    Confirmation confirmation = {
        .title = "Remove from the List",
        .question = text_format(ctx->arena, "Take %s off the list of every cluster that mounts %s?", image->name,
                                image->volume),
        .effect = text_format(ctx->arena,
                              "Its files stay, and jobs go on using them. To free the space, delete %s as root once "
                              "no job runs in it.",
                              image->path),
        .button = "Remove"};
    if (!request_is_read(request) && container_image_forget(ctx, request->project, request->cluster, image))
        respond_notice(request, back, "Removed %s from the list.", image->name);
    else
        confirm_send(request, NAV_CLUSTERS, back, &confirmation);
}
