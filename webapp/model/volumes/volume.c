#include "model/volumes/volume.h"

#include "db/db.h"
#include "model/kit/name.h"
#include "model/kit/sealed.h"

#define VOLUME_COLUMNS "v.*, s.name as site, s.provider"
#define SELECT_GRANTED                                                                                                 \
    "select " VOLUME_COLUMNS " from volumes v join sites s on s.id = v.site_id"                                        \
    " where ($1::bigint = 0 or exists (select from volume_grants where volume_id = v.id and project_id = $1))"

static const char *const KIND_NAMES[] = {"pfs", "sfs", "dataset"};
static const char *const KIND_LABELS[] = {"Parallel File System", "Shared File System", "Dataset Storage"};
static const char *const STATE_NAMES[] = {"unchecked", "healthy", "unhealthy"};
static const char *const WRITERS_NAMES[] = {"members", "group", "root", "owner"};

const char *volume_kind_name(VolumeKind kind) {
    return KIND_NAMES[kind];
}

bool volume_kind_named(const char *name, VolumeKind *kind) {
    int index = text_index(name, KIND_NAMES, COUNT_OF(KIND_NAMES));
    *kind = index < 0 ? VOLUME_SFS : (VolumeKind)index;
    return index >= 0;
}

const char *volume_kind_label(VolumeKind kind) {
    return KIND_LABELS[kind];
}

const char *volume_state_name(VolumeState state) {
    return STATE_NAMES[state];
}

const char *volume_writers_name(VolumeWriters writers) {
    return writers == WRITERS_UNKNOWN ? NULL : WRITERS_NAMES[writers];
}

VolumeWriters volume_writers_named(const char *name) {
    int index = text_index(name, WRITERS_NAMES, COUNT_OF(WRITERS_NAMES));
    return index < 0 ? WRITERS_UNKNOWN : (VolumeWriters)index;
}

// A deleted group whose name has gone to another is NAME@GID, so that neither is taken for the other.
const char *volume_writer_group(Context *ctx, Id project_id, const Volume *volume) {
    Row row;
    return volume->access.gid &&
                   db_find(ctx,
                           "select case when retired then name || '@' || id else name end as name from unix_ids"
                           " where id = $1 and $2::bigint in (0, project_id)",
                           PARAMS(DB_INT(volume->access.gid), DB_INT(project_id)), &row)
               ? row_text(row, "name")
               : NULL;
}

bool volume_is_read_only(const Volume *volume) {
    return volume->kind == VOLUME_DATASET;
}

bool mount_is_read_only(const Mount *mount) {
    return volume_is_read_only(&mount->volume) && !mount->is_for_filling;
}

static VolumeHealth health_from_row(Row row) {
    int state = text_index(row_text(row, "health"), STATE_NAMES, COUNT_OF(STATE_NAMES));
    return (VolumeHealth){
        .state = state < 0 ? VOLUME_UNCHECKED : (VolumeState)state,
        .cause = row_text(row, "health_cause"),
        .root_rights = row_text(row, "root_rights"),
        .checked_at = row_time(row, "checked_at"),
        .machine = row_text(row, "checked_on"),
        .size_bytes = row_int(row, "size_bytes"),
        .used_bytes = row_int(row, "used_bytes"),
    };
}

static Volume volume_from_row(Context *ctx, Row row) {
    VolumeKind kind;
    volume_kind_named(row_text(row, "kind"), &kind);
    return (Volume){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .kind = kind,
        .site_id = row_int(row, "site_id"),
        .site = row_text(row, "site"),
        .provider = row_text(row, "provider"),
        .local = text_equal(row_text(row, "provider"), "local"),
        .source = {row_text(row, "mount_type"), row_text(row, "source"),
                   sealed_to_text(ctx, row_text(row, "sealed_mount_options"))},
        .owner_id = row_int(row, "owner_id"),
        .access = {volume_writers_named(row_text(row, "writers")), row_int(row, "writer_gid"),
                   row_bool(row, "group_folders"), row_int(row, "access_revision")},
        .health = health_from_row(row),
        .check_pending = row_int(row, "checks_requested") > row_int(row, "checks_answered"),
        .checks_requested = row_int(row, "checks_requested"),
    };
}

static VolumeList read_volumes(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    VolumeList volumes = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &volumes) = volume_from_row(ctx, row);
    return volumes;
}

VolumeList volume_list(Context *ctx, Id project_id) {
    return read_volumes(ctx, SELECT_GRANTED " order by v.name", PARAMS(DB_INT(project_id)));
}

static Volume *granted_volume(Context *ctx, Id project_id, const char *name) {
    return read_volumes(ctx, SELECT_GRANTED " and v.name = $2", PARAMS(DB_INT(project_id), name)).items;
}

Volume *volume_find(Context *ctx, Id project_id, const char *name) {
    Volume *volume = granted_volume(ctx, project_id, name);
    if (!volume)
        fail(ctx, ERROR_NOT_FOUND, "There is no such volume");
    return volume;
}

MountList mounts_of_cluster(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx,
                         "select " VOLUME_COLUMNS ", m.name as kept_name, m.mount_path, m.is_for_filling"
                         " from cluster_volumes m"
                         " left join volumes v on v.id = m.volume_id left join sites s on s.id = v.site_id"
                         " where m.cluster_id = $1 order by m.mount_path",
                         PARAMS(DB_INT(cluster_id)));
    MountList mounts = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &mounts) =
            (Mount){volume_from_row(ctx, row), row_text(row, "mount_path"), row_bool(row, "is_for_filling")};
        mounts.items[i].volume.name = row_text(row, "kept_name");
    }
    return mounts;
}

TextList volume_possible_clusters(Context *ctx, Id project_id, const Volume *volume) {
    return db_texts(ctx,
                    "select c.name from clusters c join plans p on p.id = c.plan_id"
                    " where c.project_id = $1 and p.site_id = $2 and c.status = 'running' order by 1",
                    PARAMS(DB_INT(project_id), DB_INT(volume->site_id)));
}

const char *volume_obstacle(Arena *arena, const Volume *volume, const Plan *plan) {
    if (plan && volume->site_id != plan->site_id)
        return text_format(arena, "%s is at the site %s, but this plan's machines are at %s", volume->name,
                           volume->site, plan->site);
    if (volume->health.state == VOLUME_HEALTHY)
        return NULL;
    return text_format(arena, "%s %s. The Volumes page tells more.", volume->name,
                       volume->health.state == VOLUME_UNHEALTHY ? "failed its health check" : "is not checked yet");
}

Volume *volume_choose(Context *ctx, const char *field, Id project_id, const char *name, const Plan *plan) {
    if (text_is_empty(name)) {
        fail_field(ctx, field, "Please select a volume");
        return NULL;
    }
    // The grant is read by a second statement. The one that waited for the lock has an older snapshot, and would miss
    // that the lock's last holder revoked it.
    Volume *volume = db_exists(ctx, "select from volumes where name = $1 for key share", PARAMS(name))
                         ? granted_volume(ctx, project_id, name)
                         : NULL;
    const char *obstacle =
        volume ? volume_obstacle(ctx->arena, volume, plan)
               : text_format(ctx->arena, "This project has no volume named %s", name_quote(ctx->arena, name));
    if (obstacle)
        fail_field(ctx, field, "%s", obstacle);
    return obstacle ? NULL : volume;
}
