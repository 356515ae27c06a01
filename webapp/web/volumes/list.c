// The list of volumes, and the page of each.
#include "model/volumes/volume_health.h"
#include "web/catalog/lists.h"
#include "web/kit/kit.h"
#include "web/volumes/access.h"
#include "web/volumes/routes.h"
#include "web/volumes/scope.h"

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "Kind"},
    {.label = "Site"},
    {.label = "Health"},
    {.label = "Space Used"},
    {.label = "Mounted In"},
    {.label = "Actions", .style = "center"},
};

static const struct HealthLook {
    const char *label;
    const char *tone;
    const char *icon;
} LOOKS[] = {
    [VOLUME_UNCHECKED] = {"Not checked", "grey", "circle-dashed"},
    [VOLUME_HEALTHY] = {"Healthy", "green", "circle-check"},
    [VOLUME_UNHEALTHY] = {"Unhealthy", "red", "circle-x"},
};
static const struct HealthLook ROOT_SHUT_OUT = {"Root cannot write", "amber", "triangle-alert"};

static void present_health(Arena *arena, View *view, const Volume *volume) {
    const VolumeHealth *health = &volume->health;
    const struct HealthLook *look = volume_warning(health) && !health->cause ? &ROOT_SHUT_OUT : &LOOKS[health->state];
    view_set(view, "health.label", look->label);
    view_set(view, "health.tone", look->tone);
    view_set(view, "health.icon", look->icon);
    view_set(view, "cause", text_or(health->cause, volume_warning(health)));
    view_set_time(view, "checked_at", health->checked_at);
    view_set_flag(view, "checking", volume->check_pending);
    if (health->size_bytes)
        view_format(view, "space", "%s of %s", size_text(arena, health->used_bytes),
                    size_text(arena, health->size_bytes));
}

static void present_uses(Request *request, View *view, const Volume *volume) {
    VolumeUseList uses = volume_uses(request->ctx, request->project, volume);
    FOR_EACH (use, uses) {
        View *item = view_append(view, "uses");
        view_set(item, "project", request->project ? NULL : use->project);
        view_set(item, "cluster", use->cluster);
        view_set(item, "path", use->path);
        view_format(item, "url", "/projects/%s/clusters/%s/details", use->project, use->cluster);
    }
}

static bool may_manage(const Request *request) {
    return !request->project || request->project->role >= ROLE_ADMIN;
}

static void present_volume(Request *request, View *view, const Volume *volume) {
    const char *url = volumes_url(request, text_format(request->arena, "/%s", volume->name));
    view_set(view, "name", volume->name);
    view_set(view, "kind", volume_kind_label(volume->kind));
    view_set(view, "access", volume_is_read_only(volume) ? "read-only" : "read-write");
    view_set(view, "site", volume->site);
    view_format(view, "url", "%s/details", url);
    present_health(request->arena, view, volume);
    present_uses(request, view, volume);
    if (may_manage(request))
        view_format(view, "check_url", "%s/check", url);
    if (volume_is_operated(request->project))
        view_format(view, "edit_url", "/catalog/volumes/%s/edit", volume->name);
    if (volume_is_deletable_by(request->ctx, request->project, volume))
        view_format(view, "delete_url", "%s/delete", url);
}

void page_show_volumes(Request *request) {
    View *view = request->project ? frame_view(request, NAV_VOLUMES) : catalog_view(request, volumes_url(request, ""));
    VolumeList volumes = volume_list(request->ctx, volume_scope(request->project));
    FOR_EACH (volume, volumes)
        present_volume(request, view_append(view, "volumes"), volume);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    if (may_manage(request))
        view_set(view, "add_url", volumes_url(request, "/new"));
    frame_send(request, "console/volumes/list.cs", view);
}

static void present_source(Context *ctx, View *view, const Volume *volume) {
    view_set(view, "folder", volume->local ? volume_folder(ctx, volume) : NULL);
    view_set(view, "type", volume->source.type);
    view_set(view, "source", volume->source.source);
    view_set(view, "options", volume->source.options);
    view_set(view, "machine", volume->health.machine);
    view_set_texts(view, "projects", volume_projects(ctx, volume));
    view_set(view, "addresses", text_join(ctx->arena, volume_export_addresses(ctx, volume), " "));
}

void page_show_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (!volume)
        return;
    View *view = frame_view(request, request->project ? NAV_VOLUMES : NAV_CATALOG);
    view_set(view, "list_url", volumes_url(request, ""));
    present_volume(request, view_child(view, "volume"), volume);
    if (volume_is_operated(request->project))
        present_source(request->ctx, view_child(view, "volume"), volume);
    access_present(request, view, volume);
    frame_send(request, "console/volumes/details.cs", view);
}

void page_check_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (volume && volume_request_check(request->ctx, volume_scope(request->project), volume))
        respond_redirect(request, volumes_url(request, text_format(request->arena, "/%s/details", volume->name)), NULL);
}
