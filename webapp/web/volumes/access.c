#include "web/volumes/access.h"

#include <inttypes.h>

#include "model/volumes/mount_change.h"
#include "model/volumes/volume_access.h"
#include "model/volumes/volume_change.h"
#include "web/kit/kit.h"
#include "web/volumes/fields.h"
#include "web/volumes/routes.h"
#include "web/volumes/scope.h"

static const char *const WRITERS_LABELS[] = {
    [WRITERS_MEMBERS] = "Every member", [WRITERS_GROUP] = "One group", [WRITERS_ROOT] = "Only root",
    [WRITERS_OWNER] = "Its owner",      [WRITERS_UNKNOWN] = NULL,
};

static const char *const STATE_REMARKS[] = {
    [FOLDERS_NONE] = "Read-only",
    [FOLDERS_UNUSED] = "Set up with the cluster's first member or group",
    [FOLDERS_UNREAD] = "Looked at with the next change of members or writers",
    [FOLDERS_APPLYING] = "Applying…",
    [FOLDERS_OUTDATED] = "The newest choice is not applied here. Save it again",
    [FOLDERS_CURRENT] = NULL,
};

static const char *writers_label(Arena *arena, VolumeWriters writers, const char *group) {
    if (writers != WRITERS_GROUP)
        return WRITERS_LABELS[writers];
    return group ? text_format(arena, "The group %s", group) : "A group outside this project";
}

void access_present_folders(Request *request, View *view, Id cluster_id, const Mount *mount) {
    MountFolders found = mount_folders(request->ctx, cluster_id, mount);
    view_set(view, "remark", STATE_REMARKS[found.state]);
    view_set_flag(view, "applying", found.state == FOLDERS_APPLYING);
    view_set_time(view, "read_at", found.read_at);
    FOR_EACH (folder, found.folders) {
        View *item = view_append(view, "items");
        view_set(item, "path", folder->path);
        view_set(item, "writers", writers_label(request->arena, folder->writers, folder->writer_group));
        view_set_flag(item, "by_hand", folder->is_by_hand);
        view_set(item, "fault", folder->fault);
    }
}

static const char *copy_command(Arena *arena, const Cluster *cluster, const char *path) {
    if (!cluster->ssh_host)
        return NULL;
    return text_format(arena, "scp -r -P %d FOLDER/* LOGIN@%s:%s/", cluster->ssh_port, cluster->ssh_host, path);
}

static void present_mounts(Request *request, View *view, const Volume *volume) {
    Context *ctx = request->ctx;
    VolumeUseList uses = volume_uses(ctx, request->project, volume);
    FOR_EACH (use, uses) {
        const ClusterMount *mount = mount_at(mount_list(ctx, use->cluster_id), use->path);
        const Cluster *cluster = mount && !mount_is_read_only(&mount->mount) ? cluster_get(ctx, use->cluster_id) : NULL;
        if (!cluster)
            continue;
        View *item = view_append(view, "access.mounts");
        view_set(item, "cluster", use->cluster);
        view_format(item, "url", "/projects/%s/clusters/%s/volumes?kind=%s", use->project, use->cluster,
                    volume_kind_name(volume->kind));
        access_present_folders(request, view_child(item, "folders"), use->cluster_id, &mount->mount);
        if (!mount->mount.is_for_filling || mount->state != MOUNT_MOUNTED)
            continue;
        View *copy = view_append(view, "filling.commands");
        view_format(copy, "id", "copy-%" PRId64 "-%zu", use->cluster_id, (size_t)(use - uses.items));
        view_set(copy, "text", copy_command(request->arena, cluster, use->path));
    }
}

static void present_filling(Request *request, View *view, const Volume *volume) {
    Context *ctx = request->ctx;
    view_set_flag(view, "filling.shown", true);
    if (!request->project || request->project->role < ROLE_ADMIN || !volume->local)
        return;
    const char *obstacle = volume_fill_obstacle(ctx, request->project, volume);
    view_set(view, "filling.obstacle", obstacle);
    TextList clusters = obstacle ? (TextList){0} : volume_possible_clusters(ctx, request->project->id, volume);
    FOR_EACH_TEXT (cluster, clusters) {
        View *item = view_append(view, "filling.clusters");
        view_format(item, "label", "Mount for Filling on %s", cluster);
        view_set(item, "url",
                 url_in_project(request,
                                "/clusters/%s/volumes/mount?kind=dataset&name=%s&mount_path=/fill/%s&writable=yes",
                                cluster, volume->name, volume->name));
    }
}

void access_present(Request *request, View *view, const Volume *volume) {
    Context *ctx = request->ctx;
    const char *group = volume_writer_group(ctx, volume_scope(request->project), volume);
    view_set_flag(view, "is_local", volume->local);
    if (volume->local || !volume_is_read_only(volume))
        view_set(
            view, "access.writers",
            text_or(writers_label(request->arena, volume->access.writers, group), "Not chosen, so as root has set it"));
    view_set(view, "access.group_folders", volume->access.group_folders ? "One for each group" : "None are made");
    if (request->project && !volume_access_obstacle(ctx, request->project, volume))
        view_set(view, "access.url", url_in_project(request, "/volumes/%s/access", volume->name));
    present_mounts(request, view, volume);
    if (volume_is_read_only(volume))
        present_filling(request, view, volume);
}

static void add_access_fields(Request *request, View *view, const Volume *volume, const AccessRequest *wanted) {
    TextList groups = volume_access_groups(request->ctx, request->project->id);
    const char *present = volume_writer_group(request->ctx, request->project->id, volume);
    if (present && !text_list_has(groups, present))
        text_list_add(request->arena, &groups, present);
    View *writers = field_add(request, view, "writers", NULL);
    if (volume->access.writers == WRITERS_UNKNOWN)
        view_set(field_add_choice(writers, WRITERS_UNCHOSEN, text_equal(WRITERS_UNCHOSEN, wanted->writers)), "label",
                 "Leave it as root has set it");
    for (VolumeWriters who = WRITERS_MEMBERS; who <= WRITERS_ROOT; who++) {
        const char *name = volume_writers_name(who);
        View *choice = field_add_choice(writers, name, text_equal(name, wanted->writers));
        view_set(choice, "label", WRITERS_LABELS[who]);
        view_set(choice, "disabled", who == WRITERS_GROUP && !groups.count ? "No cluster has a group yet." : NULL);
    }
    View *group = field_add(request, view, "group", NULL);
    FOR_EACH_TEXT (name, groups)
        view_set(field_add_choice(group, name, text_equal(name, wanted->group)), "label", name);
    view_set_flag(view, "group_folders", wanted->group_folders);
}

void page_set_volume_access(Request *request) {
    Context *ctx = request->ctx;
    const Volume *volume = volumes_find(request);
    if (!volume)
        return;
    const char *back = url_in_project(request, "/volumes/%s/details", volume->name);
    AccessRequest wanted = {volume_access_choice(volume), volume_writer_group(ctx, request->project->id, volume),
                            volume->access.group_folders};
    if (input_read(request, &VOLUME_ACCESS_INPUT, &wanted) &&
        volume_set_access(ctx, request->project, volume, &wanted)) {
        respond_notice(request, dialog_back_url(request, back), "Saved who may write to %s.", volume->name);
        return;
    }
    View *view = dialog_view(request, NAV_VOLUMES, back);
    view_set(view, "name", volume->name);
    view_set_flag(view, "is_local", volume->local);
    view_set_flag(view, "is_dataset", volume_is_read_only(volume));
    add_access_fields(request, view, volume, &wanted);
    dialog_block(view, volume_access_obstacle(ctx, request->project, volume));
    frame_send(request, "console/volumes/access.cs", view);
}
