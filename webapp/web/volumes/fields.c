#include "web/volumes/fields.h"

#include "model/kit/name.h"
#include "model/volumes/mount_path.h"
#include "model/volumes/volume_change.h"
#include "model/volumes/volume_health.h"
#include "web/kit/kit.h"

static const Field VOLUME_CHANGE_INPUT_FIELDS[] = {
    {"mount_type", IN(VolumeRequest, source.type), .flags = FIELD_NULLABLE},
    {"source", IN(VolumeRequest, source.source), .flags = FIELD_NULLABLE},
    {"mount_options", IN(VolumeRequest, source.options), .flags = FIELD_NULLABLE},
    {"projects", IN(VolumeRequest, projects)},
    {0},
};
const Shape VOLUME_CHANGE_INPUT = {INPUT("VolumeChange", VolumeRequest), .fields = VOLUME_CHANGE_INPUT_FIELDS};

static const Field VOLUME_INPUT_FIELDS[] = {
    {"name", IN(VolumeRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"site", IN(VolumeRequest, site), .flags = FIELD_REQUIRED},
    {"kind", IN(VolumeRequest, kind), .flags = FIELD_REQUIRED, .choices = "pfs|sfs|dataset"},
    {.type = FIELD_PART, .shape = &VOLUME_CHANGE_INPUT},
    {0},
};
const Shape VOLUME_INPUT = {INPUT("VolumeRequest", VolumeRequest),
                            .about = "Only operators may send the fields from mount_type on.",
                            .fields = VOLUME_INPUT_FIELDS};

static const Field VOLUME_ACCESS_INPUT_FIELDS[] = {
    {"writers", IN(AccessRequest, writers), .flags = FIELD_REQUIRED, .choices = "members|group|root|" WRITERS_UNCHOSEN,
     .about = "Who may add files to the common folder. `unchosen` only where it is that now."},
    {"group", IN(AccessRequest, group), .most = NAME_LIMIT, .about = "Its name, where `writers` is `group`."},
    {"group_folders", IN(AccessRequest, group_folders),
     .about = "Whether each group gets a folder. Left out, it stays as it is."},
    {0},
};
const Shape VOLUME_ACCESS_INPUT = {INPUT("VolumeAccessRequest", AccessRequest), .fields = VOLUME_ACCESS_INPUT_FIELDS};

static const Field LIVE_MOUNT_INPUT_FIELDS[] = {
    {"name", IN(LiveMountRequest, name), .flags = FIELD_REQUIRED},
    {"mount_path", IN(LiveMountRequest, mount_path), .flags = FIELD_REQUIRED, .most = MOUNT_PATH_LIMIT,
     .about = "Such as `/data`."},
    {"writable", IN(LiveMountRequest, writable), .about = "Mounts a local dataset read-write, to fill it."},
    {0},
};
const Shape LIVE_MOUNT_INPUT = {INPUT("LiveMount", LiveMountRequest), .fields = LIVE_MOUNT_INPUT_FIELDS};

const Shape UNMOUNT_QUERY = ONE_TEXT("mount_path", .about = "Needed where the volume is mounted more than once.");

static void complete_volume_health(Request *request, const void *item, json_t *answer) {
    (void)request;
    const VolumeHealth *health = &((const Volume *)item)->health;
    JSON_SET(answer, "{ss}", "state", volume_state_name(health->state));
    if (health->root_rights)
        JSON_SET(answer, "{sb}", "squashes_root", volume_squashes_root(health));
    if (volume_warning(health))
        JSON_SET(answer, "{ss}", "warning", volume_warning(health));
    if (health->size_bytes)
        JSON_SET(answer, "{sI}", "used_bytes", (json_int_t)health->used_bytes);
}

static const Field VOLUME_HEALTH_ANSWER_FIELDS[] = {
    {"state", COMPUTED(FIELD_TEXT), .choices = "unchecked|healthy|unhealthy"},
    {"cause", IN(Volume, health.cause), .flags = FIELD_NULLABLE},
    {"warning", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"squashes_root", COMPUTED(FIELD_FLAG), .flags = FIELD_NULLABLE},
    {"checked_at", AS(FIELD_TIME, Volume, health.checked_at)},
    {"check_pending", IN(Volume, check_pending)},
    {"size_bytes", IN(Volume, health.size_bytes), .flags = FIELD_NULL_IF_ZERO},
    {"used_bytes", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape VOLUME_HEALTH_ANSWER = {ANSWER("VolumeHealth", Volume), .complete = complete_volume_health,
                                           .fields = VOLUME_HEALTH_ANSWER_FIELDS};

static const Field VOLUME_USE_ANSWER_FIELDS[] = {
    {"project", IN(VolumeUse, project)},
    {"cluster", IN(VolumeUse, cluster)},
    {"mount_path", IN(VolumeUse, path)},
    {0},
};
static const Shape VOLUME_USE_ANSWER = {ANSWER("VolumeMount", VolumeUse), .fields = VOLUME_USE_ANSWER_FIELDS};

static void complete_volume_access(Request *request, const void *item, json_t *answer) {
    const Volume *volume = item;
    JSON_SET(answer, "{ss ss? sb}", "writers", volume_access_choice(volume), "group",
             volume_writer_group(request->ctx, volume_scope(request->project), volume), "group_folders",
             volume->access.group_folders && !volume_is_read_only(volume));
}

static const Field VOLUME_ACCESS_ANSWER_FIELDS[] = {
    {"writers", COMPUTED(FIELD_TEXT), .choices = "members|group|root|" WRITERS_UNCHOSEN,
     .about = "`unchosen` for a volume that is older than the choice: its folder is as root has set it."},
    {"group", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Null too for another project's group."},
    {"group_folders", COMPUTED(FIELD_FLAG)},
    {0},
};
static const Shape VOLUME_ACCESS_ANSWER = {ANSWER("VolumeAccess", Volume),
                                           .about = "As chosen. A cluster's mounts have what was found.",
                                           .complete = complete_volume_access, .fields = VOLUME_ACCESS_ANSWER_FIELDS};

static void complete_volume(Request *request, const void *item, json_t *answer) {
    Context *ctx = request->ctx;
    const Volume *volume = item;
    VolumeUseList uses = volume_uses(ctx, request->project, volume);
    JSON_SET(answer, "{ss sb so}", "kind", volume_kind_name(volume->kind), "read_only", volume_is_read_only(volume),
             "mounts", JSON_OF_LIST(request, &VOLUME_USE_ANSWER, uses));
    if (!volume_is_operated(request->project))
        return;
    JSON_SET(answer, "{ss? ss? ss?}", "mount_type", volume->source.type, "source", volume->source.source,
             "mount_options", volume->source.options);
    JSON_SET(answer, "{ss? ss?}", "folder", volume->local ? volume_folder(ctx, volume) : NULL, "checked_on",
             volume->health.machine);
    JSON_SET(answer, "{so so}", "projects", json_texts(volume_projects(ctx, volume)), "export_to",
             json_texts(volume_export_addresses(ctx, volume)));
}

static const Field VOLUME_ANSWER_FIELDS[] = {
    {"name", IN(Volume, name)},
    {"kind", COMPUTED(FIELD_TEXT), .choices = "pfs|sfs|dataset"},
    {"site", IN(Volume, site)},
    {"read_only", COMPUTED(FIELD_FLAG)},
    {"access", .type = FIELD_OBJECT, .shape = &VOLUME_ACCESS_ANSWER},
    {"health", .type = FIELD_OBJECT, .shape = &VOLUME_HEALTH_ANSWER},
    {"mounts", COMPUTED(FIELD_OBJECTS), .shape = &VOLUME_USE_ANSWER},
    {"mount_type", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE | FIELD_OPTIONAL},
    {"source", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE | FIELD_OPTIONAL},
    {"mount_options", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE | FIELD_OPTIONAL},
    {"folder", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE | FIELD_OPTIONAL},
    {"checked_on", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE | FIELD_OPTIONAL},
    {"projects", COMPUTED(FIELD_TEXTS), .flags = FIELD_OPTIONAL},
    {"export_to", COMPUTED(FIELD_TEXTS), .flags = FIELD_OPTIONAL},
    {0},
};
const Shape VOLUME_ANSWER = {ANSWER("Volume", Volume), .about = "Only operators get the fields from mount_type on.",
                             .complete = complete_volume, .fields = VOLUME_ANSWER_FIELDS};

static const Field VOLUME_DELETED_ANSWER_FIELDS[] = {
    {"files", IN(OneText, text)},
    {0},
};
const Shape VOLUME_DELETED_ANSWER = {ANSWER("VolumeDeleted", OneText), .fields = VOLUME_DELETED_ANSWER_FIELDS};

static const Field SPACE_ANSWER_FIELDS[] = {
    {"size_bytes", IN(ClusterMount, size_bytes)},
    {"used_bytes", IN(ClusterMount, used_bytes)},
    {"read_at", AS(FIELD_TIME, ClusterMount, read_at)},
    {0},
};
static const Shape SPACE_ANSWER = {ANSWER(NULL, ClusterMount), .fields = SPACE_ANSWER_FIELDS};

static void complete_folder(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss?}", "writers", volume_writers_name(((const VolumeFolder *)item)->writers));
}

static const Field FOLDER_ANSWER_FIELDS[] = {
    {"path", IN(VolumeFolder, path)},
    {"group", IN(VolumeFolder, group), .flags = FIELD_NULLABLE,
     .about = "Whose folder it is; null for the common one."},
    {"writers", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "By its owner and mode: `members`, `group`, `root` or `owner`."},
    {"writer_group", IN(VolumeFolder, writer_group), .flags = FIELD_NULLABLE},
    {"set_by_hand", IN(VolumeFolder, is_by_hand)},
    {"fault", IN(VolumeFolder, fault), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape FOLDER_ANSWER = {ANSWER("VolumeFolder", VolumeFolder), .complete = complete_folder,
                                    .fields = FOLDER_ANSWER_FIELDS};

static void complete_cluster_mount(Request *request, const void *item, json_t *answer) {
    const ClusterMount *mount = &((const MountRow *)item)->of;
    JSON_SET(answer, "{ss sb ss}", "kind", volume_kind_name(mount->mount.volume.kind), "read_only",
             mount_is_read_only(&mount->mount), "state", mount_state_name(mount->state));
    JSON_SET(answer, "{ss}", "folders_state", folders_state_name(((const MountRow *)item)->folders.state));
    if (mount->size_bytes)
        JSON_SET(answer, "{so}", "space", json_of(request, &SPACE_ANSWER, mount));
}

static const Field CLUSTER_MOUNT_ANSWER_FIELDS[] = {
    {"name", IN(MountRow, of.mount.volume.name)},
    {"kind", COMPUTED(FIELD_TEXT), .choices = "pfs|sfs|dataset"},
    {"mount_path", IN(MountRow, of.mount.path)},
    {"read_only", COMPUTED(FIELD_FLAG)},
    {"state", COMPUTED(FIELD_TEXT), .choices = "mounted|mounting|unmounting|partial"},
    {"operation", IN(MountRow, of.operation_id), .flags = FIELD_NULL_IF_ZERO},
    {"holds_homes", IN(MountRow, holds_homes)},
    {"folders", AS(FIELD_OBJECTS, MountRow, folders.folders), .shape = &FOLDER_ANSWER,
     .about = "Where members write, as the login node found them."},
    {"folders_state", COMPUTED(FIELD_TEXT), .choices = "none|unused|unread|applying|outdated|current",
     .about = "`none` on a read-only mount, and `unused` until the cluster has a member or group."},
    {"folders_read_at", AS(FIELD_TIME, MountRow, folders.read_at)},
    {"space", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &SPACE_ANSWER},
    {"fault", IN(MountRow, of.fault), .flags = FIELD_NULLABLE, .about = "What the first node with a fault reports."},
    {"unmount_obstacle", IN(MountRow, unmount_obstacle), .flags = FIELD_NULLABLE},
    {0},
};
const Shape CLUSTER_MOUNT_ANSWER = {ANSWER("ClusterMount", MountRow), .complete = complete_cluster_mount,
                                    .fields = CLUSTER_MOUNT_ANSWER_FIELDS};
