// The JSON calls. routes.c says what each takes and answers.
#include "model/members/member.h"
#include "model/volumes/volume_change.h"
#include "model/volumes/volume_health.h"
#include "web/kit/kit.h"
#include "web/volumes/fields.h"
#include "web/volumes/routes.h"
#include "web/volumes/scope.h"

void call_list_volumes(Request *request) {
    VolumeList volumes = volume_list(request->ctx, volume_scope(request->project));
    REPLY_LIST(request, volumes);
}

void call_create_volume(Request *request) {
    VolumeRequest wanted = {0};
    input_read(request, &VOLUME_INPUT, &wanted);
    REPLY(request, volume_create(request->ctx, request->project, &wanted));
}

void call_get_volume(Request *request) {
    REPLY(request, volumes_find(request));
}

void call_edit_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (!volume)
        return;
    VolumeRequest wanted = {.source = volume->source};
    if (!input_read(request, &VOLUME_CHANGE_INPUT, &wanted) || !volume_set_source(request->ctx, volume, wanted.source))
        return;
    if (!input_has(request, "projects") || volume_set_projects(request->ctx, volume, wanted.projects))
        call_get_volume(request);
}

void call_set_volume_access(Request *request) {
    const Volume *volume = volumes_find(request);
    if (!volume)
        return;
    AccessRequest wanted = {.group_folders = volume->access.group_folders};
    if (input_read(request, &VOLUME_ACCESS_INPUT, &wanted) &&
        volume_set_access(request->ctx, request->project, volume, &wanted))
        call_get_volume(request);
}

void call_check_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (volume && volume_request_check(request->ctx, volume_scope(request->project), volume))
        call_get_volume(request);
}

void call_delete_volume(Request *request) {
    const Volume *volume = volumes_find(request);
    if (!volume || !volume_delete(request->ctx, request->project, volume))
        return;
    OneText fate = {volume_fate(request->ctx, volume)};
    REPLY(request, &fate);
}

void call_set_grant(Request *request) {
    const Volume *volume = volume_find(request->ctx, 0, request_parameter(request, "name"));
    reply_done(request,
               volume && volume_set_grant(request->ctx, volume, request->project, text_equal(request->method, "PUT")));
}

void call_list_mounts(Request *request) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    ClusterMountList mounts = request->cluster->terminated_at ? (ClusterMountList){0} : mount_list(ctx, cluster_id);
    LIST_OF(MountRow) rows = {0};
    for (const ClusterMount *mount = mounts.items; mount && mount < mounts.items + mounts.count; mount++)
        *LIST_PUSH(ctx->arena, &rows) = (MountRow){*mount, member_homes_are_on(ctx, cluster_id, mount->mount.path),
                                                   mount_unmount_obstacle(ctx, cluster_id, mounts, mount),
                                                   mount_folders(ctx, cluster_id, &mount->mount)};
    REPLY_LIST(request, rows);
}

void call_mount_volume(Request *request) {
    LiveMountRequest wanted = {0};
    if (input_read(request, &LIVE_MOUNT_INPUT, &wanted))
        reply_queued(request, mount_request(request->ctx, request->project, request->cluster, &wanted), NULL);
}

void call_unmount_volume(Request *request) {
    OneText path = {""};
    query_read(request, &UNMOUNT_QUERY, &path);
    reply_queued(request,
                 mount_request_unmount(request->ctx, request->cluster, request_parameter(request, "name"), path.text),
                 NULL);
}
