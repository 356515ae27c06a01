// The Volumes tab, with its Mount and Unmount dialogs.
#include "web/clusters/tab.h"
#include "model/members/member.h"
#include "model/volumes/mount_change.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/volumes/access.h"
#include "web/volumes/fields.h"
#include "web/volumes/routes.h"

static const struct {
    VolumeKind kind;
    const char *label;
} SUB_TABS[] = {{VOLUME_DATASET, "Datasets"}, {VOLUME_SFS, "SFS"}, {VOLUME_PFS, "PFS"}};

static const Column COLUMNS[] = {
    {.label = "Volume"},        {.label = "Mount Path"},       {.label = "Status"},
    {.label = "Who Can Write"}, {.label = "Capacity and Use"}, {.label = "Actions", .style = "center"},
};

static const Look LOOKS[] = {
    [MOUNT_MOUNTED] = {"Mounted", "green", "circle-check"},
    [MOUNT_MOUNTING] = {"Mounting", "amber", "loader-circle"},
    [MOUNT_UNMOUNTING] = {"Unmounting", "amber", "loader-circle"},
    [MOUNT_PARTIAL] = {"Not on every node", "red", "circle-x"},
};

static const Look FAULTY = {"Fault", "red", "triangle-alert"};

static const char *url_for(const Request *request, const char *rest, VolumeKind kind) {
    return url_in_cluster(request, "/volumes%s?kind=%s", rest, volume_kind_name(kind));
}

static const Form *sent(const Request *request) {
    return request_is_read(request) ? &request->query : &request->form;
}

static VolumeKind kind_asked(const Request *request, VolumeKind usual) {
    VolumeKind kind;
    return volume_kind_named(form_text(request->arena, sent(request), "kind"), &kind) ? kind : usual;
}

static void add_sub_tabs(Request *request, View *view, ClusterMountList mounts, VolumeKind current) {
    for (size_t t = 0; t < COUNT_OF(SUB_TABS); t++) {
        int count = 0;
        FOR_EACH (mount, mounts)
            count += mount->mount.volume.kind == SUB_TABS[t].kind;
        View *item = view_append(view, "kinds");
        view_format(item, "label", "%s (%d)", SUB_TABS[t].label, count);
        view_set(item, "url", url_for(request, "", SUB_TABS[t].kind));
        view_set_flag(item, "current", SUB_TABS[t].kind == current);
    }
}

static void add_space(Request *request, View *row, const ClusterMount *mount) {
    Arena *arena = request->arena;
    if (!mount->size_bytes)
        return;
    int64_t age = request->ctx->now - mount->read_at;
    view_format(row, "space", "%s of %s", size_text(arena, mount->used_bytes), size_text(arena, mount->size_bytes));
    view_format(row, "percent", "%.0f", 100.0 * (double)mount->used_bytes / (double)mount->size_bytes);
    age_set(arena, row, "age", age);
}

static void add_links(Request *request, View *row, const ClusterMount *mount) {
    Arena *arena = request->arena;
    const Volume *volume = &mount->mount.volume;
    const char *path = url_encode(arena, mount->mount.path);
    view_format(row, "unmount_url", "%s&mount_path=%s",
                url_for(request, text_format(arena, "/%s/unmount", volume->name), volume->kind), path);
    if (!mount_is_read_only(&mount->mount) && !volume_access_obstacle(request->ctx, request->project, volume))
        view_set(row, "access_url", url_in_project(request, "/volumes/%s/access", volume->name));
    if (mount->state == MOUNT_PARTIAL)
        view_format(row, "mount_url", "%s&name=%s&mount_path=%s", url_for(request, "/mount", volume->kind),
                    volume->name, path);
}

static void add_mount(Request *request, View *view, const ClusterMount *mount) {
    const Volume *volume = &mount->mount.volume;
    bool is_faulty = mount->state == MOUNT_MOUNTED && mount->fault;
    View *row = view_append(view, "mounts");
    view_set(row, "name", volume->name);
    view_set(row, "url", url_in_project(request, "/volumes/%s/details", volume->name));
    view_set(row, "path", mount->mount.path);
    view_set(row, "access", mount_is_read_only(&mount->mount) ? "Read-only" : "Read-write");
    view_set_flag(row, "for_filling", mount->mount.is_for_filling);
    access_present_folders(request, view_child(row, "folders"), request->cluster->id, &mount->mount);
    view_set_flag(row, "holds_homes", member_homes_are_on(request->ctx, request->cluster->id, mount->mount.path));
    present_look(row, is_faulty ? &FAULTY : &LOOKS[mount->state]);
    if (is_faulty)
        view_format(row, "remark", "On %s. %s", text_count(request->arena, mount->faulty_nodes, "node"), mount->fault);
    if (mount->state == MOUNT_PARTIAL)
        view_set(row, "remark", "A change could be neither finished nor undone. Mount or unmount it again.");
    if (!mount->size_bytes && !mount->fault && mount->state == MOUNT_MOUNTED)
        view_set_flag(view, "awaited", true);
    if (volume->local)
        view_set_flag(view, "has_local", true);
    add_space(request, row, mount);
    if (request->project->role >= ROLE_ADMIN)
        add_links(request, row, mount);
}

Handler page_show_mounts;

void page_show_mounts(Request *request) {
    View *view = tab_view(request, "volumes");
    if (!view)
        return;
    bool may_change = request->project->role >= ROLE_ADMIN;
    ClusterMountList mounts = mount_list(request->ctx, request->cluster->id);
    VolumeKind kind = kind_asked(request, mounts.count ? mounts.items[0].mount.volume.kind : VOLUME_SFS);
    add_sub_tabs(request, view, mounts, kind);
    FOR_EACH (mount, mounts)
        if (mount->mount.volume.kind == kind)
            add_mount(request, view, mount);
    view_set(view, "kind", volume_kind_label(kind));
    view_set(view, "mount_url", may_change ? url_for(request, "/mount", kind) : NULL);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    frame_send(request, "console/volumes/tab.cs", view);
}

static void send_mount_form(Request *request, VolumeKind kind) {
    Context *ctx = request->ctx;
    const char *chosen = form_text(request->arena, sent(request), "name");
    View *view = dialog_view(request, NAV_CLUSTERS, url_for(request, "", kind));
    View *field = field_add(request, view, "name", chosen);
    field_add(request, view, "mount_path", form_raw(sent(request), "mount_path"));
    const Plan *plan = plan_get(ctx, request->cluster->plan_id);
    VolumeList volumes = volume_list(ctx, request->project->id);
    size_t usable = 0;
    size_t fillable = 0;
    for (size_t i = 0; plan && i < volumes.count; i++) {
        const Volume *volume = &volumes.items[i];
        if (volume->kind != kind || volume->site_id != plan->site_id)
            continue;
        const char *obstacle = volume_obstacle(request->arena, volume, plan);
        View *choice = field_add_choice(field, volume->name, text_equal(chosen, volume->name));
        view_set(choice, "disabled", obstacle);
        usable += !obstacle;
        fillable += !volume_fill_obstacle(ctx, request->project, volume);
    }
    field_add(request, view, "writable", form_raw(sent(request), "writable"));
    view_set_flag(view, "fillable", fillable > 0);
    view_set(view, "kind.name", volume_kind_name(kind));
    view_set(view, "kind.label", volume_kind_label(kind));
    view_set_flag(view, "read_only", kind == VOLUME_DATASET);
    view_set_flag(view, "dialog.blocked", !usable);
    view_set(view, "volumes_url", url_in_project(request, "/volumes"));
    frame_send(request, "console/volumes/mount.cs", view);
}

void page_mount_volume(Request *request) {
    LiveMountRequest wanted = {0};
    VolumeKind kind = kind_asked(request, VOLUME_SFS);
    if (input_read(request, &LIVE_MOUNT_INPUT, &wanted) &&
        mount_request(request->ctx, request->project, request->cluster, &wanted))
        respond_notice(request, url_for(request, "", kind), "Mounting %s at %s was requested.", wanted.name,
                       wanted.mount_path);
    else
        send_mount_form(request, kind);
}

void page_unmount_volume(Request *request) {
    Context *ctx = request->ctx;
    ClusterMountList mounts = mount_list(ctx, request->cluster->id);
    const char *name = request_parameter(request, "name");
    const ClusterMount *mount = mount_find(ctx, mounts, name, form_text(request->arena, sent(request), "mount_path"));
    if (!mount)
        return;
    const char *back = url_for(request, "", mount->mount.volume.kind);
    const char *obstacle = mount_unmount_obstacle(ctx, request->cluster->id, mounts, mount);
    if (!request_is_read(request) && mount_request_unmount(ctx, request->cluster, name, mount->mount.path)) {
        respond_notice(request, back, "Unmounting %s was requested.", name);
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, back);
    view_set(view, "name", name);
    view_set(view, "path", mount->mount.path);
    dialog_block(view, obstacle);
    frame_send(request, "console/volumes/unmount.cs", view);
}
