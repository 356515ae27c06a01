#include "model/volume.h"

#include "db/db.h"

static const char *const KIND_NAMES[] = {"pfs", "sfs", "dataset"};
static const char *const KIND_LABELS[] = {"Parallel File System", "Shared File System", "Dataset Storage"};

const char *volume_kind_name(VolumeKind kind) {
    return KIND_NAMES[kind];
}

const char *volume_kind_label(VolumeKind kind) {
    return KIND_LABELS[kind];
}

bool volume_is_read_only(const Volume *volume) {
    return volume->kind == VOLUME_DATASET;
}

static Volume volume_from_row(Row row) {
    int kind = text_index(row_text(row, "kind"), KIND_NAMES, COUNT_OF(KIND_NAMES));
    return (Volume){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .kind = kind < 0 ? VOLUME_SFS : (VolumeKind)kind,
        .site_id = row_int(row, "site_id"),
        .site = row_text(row, "site"),
    };
}

VolumeList volume_list(Context *ctx, Id project_id) {
    Rows rows = db_query(ctx,
                         "select v.*, s.name as site from volume_grants g join volumes v on v.id = g.volume_id"
                         " join sites s on s.id = v.site_id where g.project_id = $1 order by v.name",
                         PARAMS(DB_INT(project_id)));
    VolumeList volumes = {0};
    for (size_t i = 0; i < rows.count; i++)
        *LIST_PUSH(ctx->arena, &volumes) = volume_from_row(rows_at(rows, i));
    return volumes;
}

MountList mounts_of_cluster(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx,
                         "select v.id, m.name, v.kind, v.site_id, s.name as site, m.mount_path from cluster_volumes m"
                         " left join volumes v on v.id = m.volume_id left join sites s on s.id = v.site_id"
                         " where m.cluster_id = $1 order by m.mount_path",
                         PARAMS(DB_INT(cluster_id)));
    MountList mounts = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &mounts) = (Mount){volume_from_row(row), row_text(row, "mount_path")};
    }
    return mounts;
}
