// Creating, editing and deleting a volume.
#include "model/catalog/site.h"
#include "web/kit/kit.h"
#include "web/volumes/fields.h"
#include "web/volumes/routes.h"
#include "web/volumes/scope.h"

static VolumeRequest sent_volume(Request *request) {
    VolumeRequest sent = {0};
    input_read(request, &VOLUME_INPUT, &sent);
    return sent;
}

static void add_project_field(Request *request, View *view, TextList chosen) {
    View *field = field_add(request, view, "projects", NULL);
    ProjectList projects = project_list(request->ctx, request->user);
    FOR_EACH (project, projects)
        field_add_choice(field, project->name, text_list_has(chosen, project->name));
}

static void add_site_field(Request *request, View *view, const char *chosen) {
    View *field = field_add(request, view, "site", NULL);
    SiteList sites = site_list(request->ctx);
    TextList pools = {0};
    size_t offered = 0;
    for (const CatalogSite *site = sites.items; site && site < sites.items + sites.count; site++) {
        if (!site_is_local(site) && !volume_is_operated(request->project))
            continue;
        offered++;
        view_set(field_add_choice(field, site->name, text_equal(site->name, chosen)), "label", site->name);
        if (!site_is_local(site))
            text_list_add(request->arena, &pools, site->name);
    }
    view_set(view, "pool_sites", text_join(request->arena, pools, " "));
    view_set_flag(view, "dialog.blocked", !offered);
    view_set(view, "dialog.obstacle",
             offered ? NULL : "There is no local site. An operator defines all other volumes.");
}

void page_show_new_volume(Request *request) {
    VolumeRequest sent = sent_volume(request);
    View *view = volumes_dialog_view(request);
    fields_add(request, view, &VOLUME_INPUT, NULL);
    View *kinds = field_add(request, view, "kind", NULL);
    for (VolumeKind kind = 0; kind < VOLUME_KIND_COUNT; kind++) {
        bool chosen = text_equal(volume_kind_name(kind), text_or(sent.kind, volume_kind_name(VOLUME_SFS)));
        view_set(field_add_choice(kinds, volume_kind_name(kind), chosen), "label", volume_kind_label(kind));
    }
    add_site_field(request, view, sent.site);

    view_set_flag(view, "grants", !request->project);
    if (!request->project)
        add_project_field(request, view, sent.projects);
    frame_send(request, "console/volumes/create.cs", view);
}

static void finish(Request *request, const char *verb, const Volume *volume) {
    respond_notice(request, volumes_url(request, text_format(request->arena, "/%s/details", volume->name)),
                   "%s the volume %s.", verb, volume->name);
}

void page_create_volume(Request *request) {
    VolumeRequest sent = sent_volume(request);
    const Volume *volume = volume_create(request->ctx, request->project, &sent);
    if (volume)
        finish(request, "Created", volume);
    else
        page_show_new_volume(request);
}

void page_edit_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (!volume)
        return;
    VolumeRequest wanted = sent_volume(request);
    if (request_is_read(request)) {
        wanted = (VolumeRequest){.source = volume->source, .projects = volume_projects(request->ctx, volume)};
    } else if (volume_set_source(request->ctx, volume, wanted.source) &&
               volume_set_projects(request->ctx, volume, wanted.projects)) {
        finish(request, "Saved", volume);
        return;
    }
    View *view = volumes_dialog_view(request);
    view_format(view, "title", "Edit Volume: %s", volume->name);
    if (!volume->local)
        fields_add(request, view, &VOLUME_CHANGE_INPUT, &wanted);
    add_project_field(request, view, wanted.projects);
    frame_send(request, "console/volumes/edit.cs", view);
}

void page_delete_volume(Request *request) {
    Context *ctx = request->ctx;
    const Volume *volume = volumes_find(request);
    if (!volume || !volume_require_deletable(ctx, request->project, volume))
        return;
    if (!request_is_read(request) && volume_delete(ctx, request->project, volume)) {
        respond_notice(request, volumes_url(request, ""), "Deleted the volume %s. %s", volume->name,
                       volume_fate(ctx, volume));
        return;
    }
    View *view = volumes_dialog_view(request);
    const char *obstacle = volume_delete_obstacle(ctx, volume);
    view_set(view, "name", volume->name);
    view_set(view, "fate", volume_fate(ctx, volume));
    view_set_texts(view, "projects", volume_projects(ctx, volume));
    dialog_block(view, obstacle);
    frame_send(request, "console/volumes/delete.cs", view);
}
