#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/members/member.h"
#include "model/volumes/mount_change.h"

static json_t *space_to_json(const ClusterMount *mount) {
    if (!mount->size_bytes)
        return json_null();
    return json_pack("{s:I, s:I, s:o}", "size_bytes", (json_int_t)mount->size_bytes, "used_bytes",
                     (json_int_t)mount->used_bytes, "read_at", json_time(mount->read_at));
}

static void list_mounts(Request *request) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    ClusterMountList mounts = request->cluster->terminated_at ? (ClusterMountList){0} : mount_list(ctx, cluster_id);
    json_t *items = json_array();
    for (size_t i = 0; i < mounts.count; i++) {
        const ClusterMount *mount = &mounts.items[i];
        const Volume *volume = &mount->mount.volume;
        json_array_append_new(items, json_pack("{s:s, s:s, s:s, s:b, s:s, s:o, s:b, s:o, s:s?, s:s?}", "name",
                                               volume->name, "kind", volume_kind_name(volume->kind), "mount_path",
                                               mount->mount.path, "read_only", volume_is_read_only(volume), "state",
                                               mount_state_name(mount->state), "operation",
                                               json_int_or_null(mount->operation_id), "holds_homes",
                                               member_homes_are_on(ctx, cluster_id, mount->mount.path), "space",
                                               space_to_json(mount), "fault", mount->fault, "unmount_obstacle",
                                               mount_unmount_obstacle(ctx, cluster_id, mounts, mount)));
    }
    reply_list(request, items);
}

static void mount_volume(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    const char *path = input_text(&input, "mount_path");
    if (input_finish(&input))
        reply_accepted(request, mount_request(request->ctx, request->cluster, name, path), json_object());
}

static void unmount_volume(Request *request) {
    const char *path = form_text(request->arena, &request->query, "mount_path");
    reply_accepted(request,
                   mount_request_unmount(request->ctx, request->cluster, request_parameter(request, "name"), path),
                   json_object());
}

const Route api_cluster_volume_routes[] = {
    {"GET", CLUSTER_API "/volumes", list_mounts, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/volumes", mount_volume, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/volumes/{name}", unmount_volume, ACCESS_ADMIN, 0},
    {0},
};
