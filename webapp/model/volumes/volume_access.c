#include "model/volumes/volume_access.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/kit/name.h"
#include "model/members/roster.h"
#include "model/operations/operation.h"
#include "model/volumes/volume_change.h"

#define LIVE_GROUPS                                                                                                    \
    " from member_groups g join clusters c on c.id = g.cluster_id where c.project_id = $1 and c.terminated_at is null"

static const char *const STATE_NAMES[] = {"none", "unused", "unread", "applying", "outdated", "current"};

const char *folders_state_name(FoldersState state) {
    return STATE_NAMES[state];
}

const char *volume_access_choice(const Volume *volume) {
    return text_or(volume_writers_name(volume->access.writers), WRITERS_UNCHOSEN);
}

TextList volume_access_groups(Context *ctx, Id project_id) {
    return db_texts(ctx, "select distinct g.name" LIVE_GROUPS " order by 1", PARAMS(DB_INT(project_id)));
}

const char *volume_fill_obstacle(Context *ctx, const Project *project, const Volume *volume) {
    if (!volume_is_read_only(volume))
        return "Only a dataset is mounted for filling. The other kinds are always writable.";
    if (!volume->local)
        return "This dataset is filled at its source, by an operator or whoever runs its file server.";
    return volume_is_deletable_by(ctx, project, volume)
               ? NULL
               : "Only an operator can fill a dataset that an operator made or shared.";
}

const char *volume_access_obstacle(Context *ctx, const Project *project, const Volume *volume) {
    if (project->role < ROLE_ADMIN)
        return "Only an admin can choose who may write.";
    if (volume_is_read_only(volume))
        return volume_fill_obstacle(ctx, project, volume);
    return volume_is_operated(project) || volume_projects(ctx, volume).count == 1
               ? NULL
               : "Only an operator can choose who may write to a volume that several projects share.";
}

static int64_t check_group(Context *ctx, Id project_id, const Volume *volume, const char *name) {
    if (text_is_empty(name))
        return fail_field(ctx, "group", "Please select a group");
    int64_t gid = db_int(ctx, "select g.gid" LIVE_GROUPS " and g.name = $2", PARAMS(DB_INT(project_id), name));
    if (!gid && text_equal(name, volume_writer_group(ctx, project_id, volume)))
        return volume->access.gid;
    if (!gid)
        fail_field(ctx, "group", "No cluster of this project has a group named %s", name_quote(ctx->arena, name));
    return gid;
}

// A cluster that is being checked after a restore takes no operation. It shows the choice as not applied.
static void queue_on_clusters(Context *ctx, const Volume *volume) {
    Rows rows = db_query(ctx,
                         "select id, project_id from clusters where status = 'running' and members_wanted > 0"
                         " and id in (select cluster_id from volume_claims where volume_id = $1)"
                         " and id not in (select cluster_id from restore_checks) order by id",
                         PARAMS(DB_INT(volume->id)));
    FOR_EACH_ROW (row, rows)
        operation_queue(ctx, &(OperationRequest){
                                 .kind = "folders",
                                 .title = text_format(ctx->arena, "Set who may write to %s", volume->name),
                                 .project_id = row_int(row, "project_id"),
                                 .cluster_id = row_int(row, "id"),
                                 .parameters = JSON_MAKE(ctx->arena, "{s:s}", "volume", volume->name),
                             });
}

static void store_access(Context *ctx, const Project *project, const Volume *volume, const AccessRequest *request) {
    VolumeWriters writers = volume_writers_named(request->writers);
    bool stays_unchosen =
        text_equal(request->writers, WRITERS_UNCHOSEN) &&
        db_exists(ctx, "select from volumes where id = $1 and writers is null", PARAMS(DB_INT(volume->id)));
    if (writers > WRITERS_ROOT && !stays_unchosen)
        fail_field(ctx, "writers", "Writers must be members, group or root");
    int64_t gid = writers == WRITERS_GROUP ? check_group(ctx, project->id, volume, request->group) : 0;
    if (failed(ctx))
        return;
    bool group_folders = request->group_folders && !volume_is_read_only(volume);
    db_run(ctx,
           "update volumes set writers = $2, writer_gid = $3, group_folders = $4,"
           " access_revision = access_revision + 1 where id = $1",
           PARAMS(DB_INT(volume->id), volume_writers_name(writers), DB_ID(gid), DB_BOOL(group_folders)));
    audit_record(ctx, project->id, "volume.access", volume->name,
                 text_format(ctx->arena, "writers: %s%s%s; group folders: %s", request->writers, gid ? " " : "",
                             gid ? request->group : "", group_folders ? "yes" : "no"));
    queue_on_clusters(ctx, volume);
}

bool volume_set_access(Context *ctx, const Project *project, const Volume *volume, const AccessRequest *request) {
    db_begin(ctx);
    // Waits for a grant that is being made, which may take the choice from this project's admins.
    db_run(ctx, "select from volumes where id = $1 for no key update", PARAMS(DB_INT(volume->id)));
    const char *obstacle = volume_access_obstacle(ctx, project, volume);
    if (obstacle)
        fail(ctx, ERROR_FORBIDDEN, "%s", obstacle);
    else
        store_access(ctx, project, volume, request);
    return db_end(ctx);
}

static VolumeFolder folder_from_row(Arena *arena, Row row, const Mount *mount) {
    const VolumeAccess *access = &mount->volume.access;
    const char *name = row_text(row, "name");
    VolumeFolder folder = {.gid = row_int(row, "gid"),
                           .name = name,
                           .writers = volume_writers_named(row_text(row, "writers")),
                           .writer_gid = row_int(row, "writer_gid"),
                           .fault = row_text(row, "fault"),
                           .path = *name ? text_format(arena, "%s/%s", mount->path, name) : mount->path,
                           .group = row_text(row, "group_name"),
                           .writer_group = row_text(row, "writer_group")};
    VolumeWriters wanted = folder.gid ? WRITERS_GROUP : access->writers;
    bool is_as_wanted = folder.writers == wanted &&
                        (wanted != WRITERS_GROUP || folder.writer_gid == (folder.gid ? folder.gid : access->gid));
    folder.is_by_hand = wanted != WRITERS_UNKNOWN && !is_as_wanted && !folder.fault &&
                        row_int(row, "access_revision") >= access->revision;
    return folder;
}

static FoldersState state_unless_current(Context *ctx, Id cluster_id, bool was_read) {
    if (!roster_is_used(ctx, cluster_id))
        return FOLDERS_UNUSED;
    TextList kinds = operation_kinds_under_way(ctx, cluster_id);
    if (text_list_has(kinds, "folders") || text_list_has(kinds, "members") || text_list_has(kinds, "mount"))
        return FOLDERS_APPLYING;
    return was_read ? FOLDERS_OUTDATED : FOLDERS_UNREAD;
}

MountFolders mount_folders(Context *ctx, Id cluster_id, const Mount *mount) {
    MountFolders found = {.state = FOLDERS_NONE};
    if (mount_is_read_only(mount))
        return found;
    Rows rows =
        db_query(ctx,
                 "select f.*, g.name as group_name,"
                 " case when w.retired then w.name || '@' || w.id else w.name end as writer_group from volume_folders f"
                 " join clusters c on c.id = f.cluster_id left join unix_ids g on g.id = f.gid"
                 " left join unix_ids w on w.id = f.writer_gid and w.project_id = c.project_id"
                 " where f.cluster_id = $1 and f.volume_id = $2 order by g.name nulls first",
                 PARAMS(DB_INT(cluster_id), DB_INT(mount->volume.id)));
    bool is_current = false;
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &found.folders) = folder_from_row(ctx->arena, row, mount);
        found.read_at = row_time(row, "read_at");
        is_current = row_int(row, "access_revision") >= mount->volume.access.revision;
    }
    found.state = is_current ? FOLDERS_CURRENT : state_unless_current(ctx, cluster_id, rows.count > 0);
    return found;
}

// The cluster's own record counts too: it may have put an older choice on the folder after another cluster put this.
bool volume_access_is_due(Context *ctx, Id cluster_id, const Volume *volume) {
    return db_exists(ctx,
                     "select from volumes where id = $2 and (access_applied < $3 or exists (select from volume_folders"
                     " where cluster_id = $1 and volume_id = $2 and access_revision < $3))",
                     PARAMS(DB_INT(cluster_id), DB_INT(volume->id), DB_INT(volume->access.revision)));
}

bool volume_record_folders(Context *ctx, Id cluster_id, const Volume *volume, VolumeFolderList folders) {
    db_begin(ctx);
    db_run(ctx, "select from volumes where id = $1 for no key update", PARAMS(DB_INT(volume->id)));
    db_run(ctx,
           "delete from volume_folders f using clusters c where c.id = f.cluster_id and f.volume_id = $2"
           " and (c.id = $1 or c.terminated_at is not null)",
           PARAMS(DB_INT(cluster_id), DB_INT(volume->id)));
    FOR_EACH (folder, folders) {
        db_run(ctx, "insert into volume_folders values ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
               PARAMS(DB_INT(cluster_id), DB_INT(volume->id), DB_INT(folder->gid), folder->name,
                      volume_writers_name(folder->writers), DB_ID(folder->writer_gid), folder->fault,
                      DB_INT(volume->access.revision), DB_TIME(clock_now())));
        if (!folder->gid && !folder->fault)
            db_run(ctx, "update volumes set access_applied = greatest(access_applied, $2) where id = $1",
                   PARAMS(DB_INT(volume->id), DB_INT(volume->access.revision)));
    }
    return db_end(ctx);
}
