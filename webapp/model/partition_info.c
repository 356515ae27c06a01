#include "model/partition_info.h"

#include "db/db.h"
#include "model/slurm_version.h"
#include "slurm/duration.h"

LivePartitionList partition_info_reported(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx, "select name, settings from slurm_partitions where cluster_id = $1 order by name",
                         PARAMS(DB_INT(cluster_id)));
    LivePartitionList partitions = {0};
    for (size_t i = 0; i < rows.count; i++)
        *LIST_PUSH(ctx->arena, &partitions) =
            (LivePartition){row_text(rows_at(rows, i), "name"), row_text(rows_at(rows, i), "settings")};
    return partitions;
}

static int64_t minutes_of(Arena *arena, const LivePartition *partition, const char *key) {
    int64_t minutes;
    return duration_parse(arena, slurm_setting(arena, partition->settings, key), &minutes) ? minutes : 0;
}

static PartitionInfo info_of(Arena *arena, const LivePartition *partition) {
    const char *settings = partition->settings;
    return (PartitionInfo){.name = partition->name,
                           .managed = text_equal(partition->name, PARTITION_MANAGED),
                           .live = true,
                           .is_default = text_equal(slurm_setting(arena, settings, "Default"), "YES"),
                           .state = slurm_setting(arena, settings, "State"),
                           .node_list = slurm_setting(arena, settings, "Nodes"),
                           .node_count = (int)slurm_number(slurm_setting(arena, settings, "TotalNodes"), INT32_MAX),
                           .gpus = (int)slurm_tres(arena, slurm_setting(arena, settings, "TRES"), "gres/gpu"),
                           .max_minutes = minutes_of(arena, partition, "MaxTime"),
                           .default_minutes = minutes_of(arena, partition, "DefaultTime")};
}

static PartitionInfo *row_named(Arena *arena, PartitionInfoList *partitions, const char *name) {
    for (size_t i = 0; i < partitions->count; i++)
        if (text_equal(partitions->items[i].name, name))
            return &partitions->items[i];
    PartitionInfo *added = LIST_PUSH(arena, partitions);
    added->name = name;
    return added;
}

PartitionInfoList partition_info_list(Context *ctx, Id cluster_id) {
    LivePartitionList reported = partition_info_reported(ctx, cluster_id);
    PartitionList stored = slurm_version_current(ctx, cluster_id)->config.partitions;
    PartitionInfoList partitions = {0};
    row_named(ctx->arena, &partitions, PARTITION_MANAGED)->managed = true;
    for (size_t i = 0; i < reported.count; i++)
        *row_named(ctx->arena, &partitions, reported.items[i].name) = info_of(ctx->arena, &reported.items[i]);
    for (size_t i = 0; i < stored.count; i++) {
        PartitionInfo *row = row_named(ctx->arena, &partitions, stored.items[i].name);
        row->stored = true;
        row->disabled = !stored.items[i].enabled;
    }
    return partitions;
}
