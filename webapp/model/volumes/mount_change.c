#include "model/volumes/mount_change.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/members/member.h"
#include "model/operations/operation.h"
#include "model/volumes/mount_path.h"
#include "model/volumes/volume_access.h"

static const char *const STATE_NAMES[] = {"mounted", "mounting", "unmounting", "partial"};

// Each mount that the cluster has or is getting, with any change to it. Its size is from the newest good reading of any
// node, since all see the same file system; faults are counted over all nodes.
static const char SELECT_MOUNTS[] =
    "with readings as (select m.*, n.name as node, r.read_at from mount_readings m join nodes n on n.id = m.node_id"
    "  join node_readings r using (node_id) where n.cluster_id = $1 and n.released_at is null)"
    " select k.mount_path, v.name, x.operation_id, x.begun, x.is_mount, o.finished_at is null as is_under_way,"
    "  m.name is not null as is_recorded, coalesce(m.is_for_filling, x.is_for_filling) as is_for_filling,"
    "  good.total_mib << 20 as size, good.used_mib << 20 as used, good.read_at, bad.fault, bad.nodes"
    " from volume_claims k join volumes v on v.id = k.volume_id"
    "  left join cluster_volumes m using (cluster_id, mount_path)"
    "  left join mount_changes x using (cluster_id, mount_path) left join operations o on o.id = x.operation_id"
    "  left join lateral (select * from readings where path = k.mount_path and fault is null and total_mib > 0"
    "   order by read_at desc limit 1) good on true,"
    "  lateral (select min(node || ': ' || fault) as fault, count(fault) as nodes from readings"
    "   where path = k.mount_path) bad"
    " where k.cluster_id = $1 order by k.mount_path";

// Of an operation, or of a request that has none yet.
typedef struct {
    const char *volume;
    const char *path;
    bool is_mount;
    Id operation_id;
    bool is_for_filling;
    const Project *asker;
} Wanted;

const char *mount_state_name(MountState state) {
    return STATE_NAMES[state];
}

static MountState state_of(Row row) {
    if (row_is_null(row, "operation_id"))
        return MOUNT_MOUNTED;
    if (!row_bool(row, "is_under_way"))
        return MOUNT_PARTIAL;
    return row_bool(row, "is_mount") ? MOUNT_MOUNTING : MOUNT_UNMOUNTING;
}

ClusterMountList mount_list(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx, SELECT_MOUNTS, PARAMS(DB_INT(cluster_id)));
    ClusterMountList mounts = {0};
    FOR_EACH_ROW (row, rows) {
        const Volume *volume = volume_find(ctx, 0, row_text(row, "name"));
        if (volume)
            *LIST_PUSH(ctx->arena, &mounts) =
                (ClusterMount){.mount = {*volume, row_text(row, "mount_path"), row_bool(row, "is_for_filling")},
                               .state = state_of(row),
                               .is_recorded = row_bool(row, "is_recorded"),
                               .is_begun = row_bool(row, "begun"),
                               .operation_id = row_int(row, "operation_id"),
                               .size_bytes = row_int(row, "size"),
                               .used_bytes = row_int(row, "used"),
                               .read_at = row_time(row, "read_at"),
                               .fault = row_text(row, "fault"),
                               .faulty_nodes = (int)row_int(row, "nodes")};
    }
    return mounts;
}

const ClusterMount *mount_at(ClusterMountList mounts, const char *path) {
    FOR_EACH (mount, mounts)
        if (text_equal(mount->mount.path, path))
            return mount;
    return NULL;
}

const ClusterMount *mount_find(Context *ctx, ClusterMountList mounts, const char *volume, const char *path) {
    const ClusterMount *found = NULL;
    for (size_t i = 0; i < mounts.count; i++) {
        const Mount *mount = &mounts.items[i].mount;
        if (!text_equal(mount->volume.name, volume) || !text_equal(mount->path, text_or(path, mount->path)))
            continue;
        if (found) {
            fail_field(ctx, "mount_path", "%s is mounted more than once. Say which mount_path to unmount.", volume);
            return NULL;
        }
        found = &mounts.items[i];
    }
    if (!found)
        fail(ctx, ERROR_NOT_FOUND, "This cluster has no such mount");
    return found;
}

static const char *rule_against_unmount(Context *ctx, Id cluster_id, ClusterMountList mounts,
                                        const ClusterMount *mount) {
    bool another_stays = false;
    for (size_t i = 0; i < mounts.count; i++)
        another_stays = another_stays || (&mounts.items[i] != mount && mounts.items[i].state == MOUNT_MOUNTED);
    if (mount->is_recorded && !another_stays)
        return "The last volume cannot be unmounted. Mount another first.";
    return member_homes_are_on(ctx, cluster_id, mount->mount.path)
               ? "This volume holds the members' homes, so it cannot be unmounted."
               : NULL;
}

static const char *change_under_way(const ClusterMount *mount) {
    if (mount->state == MOUNT_MOUNTING)
        return "It is being mounted. Wait for that, or cancel it under Activity.";
    return mount->state == MOUNT_UNMOUNTING ? "It is being unmounted. Wait for that, or cancel it under Activity."
                                            : NULL;
}

const char *mount_unmount_obstacle(Context *ctx, Id cluster_id, ClusterMountList mounts, const ClusterMount *mount) {
    return change_under_way(mount) ? change_under_way(mount) : rule_against_unmount(ctx, cluster_id, mounts, mount);
}

// Both give the volume.
static const Volume *check_unmount(Context *ctx, const Cluster *cluster, Wanted *wanted) {
    ClusterMountList mounts = mount_list(ctx, cluster->id);
    const ClusterMount *mount = mount_find(ctx, mounts, wanted->volume, wanted->path);
    if (!mount)
        return NULL;
    bool is_own = wanted->operation_id && mount->operation_id == wanted->operation_id;
    const char *obstacle = (is_own ? rule_against_unmount : mount_unmount_obstacle)(ctx, cluster->id, mounts, mount);
    wanted->path = mount->mount.path;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return obstacle ? NULL : &mount->mount.volume;
}

static const Volume *check_mount(Context *ctx, const Cluster *cluster, Wanted *wanted) {
    ClusterMountList mounts = mount_list(ctx, cluster->id);
    const ClusterMount *same = mount_at(mounts, wanted->path);
    if (same && text_equal(same->mount.volume.name, wanted->volume) &&
        (same->state == MOUNT_PARTIAL || (wanted->operation_id && same->operation_id == wanted->operation_id))) {
        wanted->is_for_filling = same->mount.is_for_filling;
        return &same->mount.volume;
    }
    TextList paths = {0};
    FOR_EACH (mount, mounts)
        text_list_add(ctx->arena, &paths, mount->mount.path);
    const Volume *volume =
        volume_choose(ctx, "name", cluster->project_id, wanted->volume, plan_get(ctx, cluster->plan_id));
    const char *obstacle = volume && wanted->is_for_filling ? volume_fill_obstacle(ctx, wanted->asker, volume) : NULL;
    if (obstacle)
        fail_field(ctx, "writable", "%s", obstacle);
    mount_path_check(ctx, "mount_path", wanted->path, paths);
    if (!failed(ctx) && mounts.count >= CLUSTER_MOUNT_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A cluster may mount at most %d volumes", CLUSTER_MOUNT_LIMIT);
    return failed(ctx) ? NULL : volume;
}

static Id queue_change(Context *ctx, const Cluster *cluster, const Wanted *wanted) {
    const char *place = text_format(ctx->arena, "%s at %s%s", wanted->volume, wanted->path,
                                    wanted->is_for_filling ? ", for filling" : "");
    json_t *parameters =
        JSON_MAKE(ctx->arena, "{s:s, s:s, s:b, s:b}", "volume", wanted->volume, "mount_path", wanted->path, "is_mount",
                  wanted->is_mount, "is_for_filling", wanted->is_for_filling);
    const char *kind = wanted->is_mount ? "mount" : "unmount";
    audit_record(ctx, cluster->project_id, text_format(ctx->arena, "volume.%s", kind), cluster->name, place);
    return operation_queue(ctx, &(OperationRequest){.kind = kind,
                                                    .title = text_format(ctx->arena, "%s %s",
                                                                         wanted->is_mount ? "Mount" : "Unmount", place),
                                                    .project_id = cluster->project_id,
                                                    .cluster_id = cluster->id,
                                                    .parameters = parameters,
                                                    .cancellable = true});
}

// Serves both a request and the runner's `mount_claim`, so the same rules are checked under the cluster's lock when the
// change is asked for and again when it is carried out.
static Id make_change(Context *ctx, const Cluster *cluster, Wanted wanted) {
    db_begin(ctx);
    const Volume *volume = cluster_lock_running(ctx, cluster->id, "Volumes can be mounted and unmounted")
                               ? (wanted.is_mount ? check_mount : check_unmount)(ctx, cluster, &wanted)
                               : NULL;
    if (volume && !wanted.operation_id)
        wanted.operation_id = queue_change(ctx, cluster, &wanted);
    if (volume && wanted.operation_id)
        db_run(ctx,
               "insert into mount_changes (cluster_id, mount_path, volume_id, is_mount, operation_id, is_for_filling)"
               " values ($1, $2, $3, $4, $5, $6) on conflict (cluster_id, mount_path)"
               " do update set is_mount = excluded.is_mount, operation_id = excluded.operation_id",
               PARAMS(DB_INT(cluster->id), wanted.path, DB_INT(volume->id), DB_BOOL(wanted.is_mount),
                      DB_INT(wanted.operation_id), DB_BOOL(wanted.is_for_filling)));
    return db_end(ctx) ? wanted.operation_id : 0;
}

Id mount_request(Context *ctx, const Project *project, const Cluster *cluster, const LiveMountRequest *request) {
    return make_change(ctx, cluster,
                       (Wanted){request->name, request->mount_path, .is_mount = true,
                                .is_for_filling = request->writable, .asker = project});
}

Id mount_request_unmount(Context *ctx, const Cluster *cluster, const char *volume, const char *path) {
    return make_change(ctx, cluster, (Wanted){volume, path, .is_mount = false});
}

// A retry is queued unchecked, maybe by somebody else, and the volume may have been shared since the first attempt.
static Project asker_of(Context *ctx, const Cluster *cluster, Id operation_id) {
    bool is_operator = db_exists(
        ctx, "select from operations o join users u on u.id = o.requested_by where o.id = $1 and u.is_operator",
        PARAMS(DB_INT(operation_id)));
    return (Project){.id = cluster->project_id, .role = is_operator ? ROLE_OPERATOR : ROLE_ADMIN};
}

const ClusterMount *mount_claim(Context *ctx, const Cluster *cluster, Id operation_id, const json_t *parameters) {
    Project asker = asker_of(ctx, cluster, operation_id);
    Wanted wanted = {json_get_text(parameters, "volume"),
                     json_get_text(parameters, "mount_path"),
                     json_get_bool(parameters, "is_mount"),
                     operation_id,
                     .is_for_filling = json_get_bool(parameters, "is_for_filling"),
                     .asker = &asker};
    if (make_change(ctx, cluster, wanted))
        return mount_at(mount_list(ctx, cluster->id), wanted.path);
    fail_fields_as_conflict(ctx);
    return NULL;
}

bool mount_mark_begun(Context *ctx, Id operation_id) {
    return db_run(ctx, "update mount_changes set begun = true where operation_id = $1", PARAMS(DB_INT(operation_id)));
}

bool mount_settle(Context *ctx, Id operation_id, bool is_made) {
    return db_run(ctx,
                  "with made as (delete from mount_changes where operation_id = $1 returning *),"
                  " gone as (delete from cluster_volumes m using made where $2 and not is_mount"
                  "  and (m.cluster_id, m.mount_path) = (made.cluster_id, made.mount_path))"
                  " insert into cluster_volumes (cluster_id, volume_id, name, mount_path, is_for_filling)"
                  " select cluster_id, volume_id, v.name, mount_path, is_for_filling"
                  " from made join volumes v on v.id = volume_id where $2 and is_mount on conflict do nothing",
                  PARAMS(DB_INT(operation_id), DB_BOOL(is_made)));
}
