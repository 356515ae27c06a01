#include "model/slurm_config/partition_info.h"

#include "db/db.h"
#include "model/nodes/slurm_node.h"
#include "model/slurm_config/config_history.h"
#include "slurm/hostlist.h"
#include "slurm/reservation.h"

LivePartitionList partition_info_reported(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx, "select name, settings from slurm_partitions where cluster_id = $1 order by name",
                         PARAMS(DB_INT(cluster_id)));
    LivePartitionList partitions = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &partitions) = (LivePartition){row_text(row, "name"), row_text(row, "settings")};
    return partitions;
}

static PartitionInfo info_of(Arena *arena, const LivePartition *partition) {
    const char *settings = partition->settings;
    return (PartitionInfo){.name = partition->name,
                           .managed = text_equal(partition->name, PARTITION_MANAGED),
                           .live = true,
                           .is_default = text_equal(slurm_setting(arena, settings, "Default"), "YES"),
                           .state = slurm_setting(arena, settings, "State"),
                           .max_minutes = live_partition_minutes(arena, partition, "MaxTime"),
                           .default_minutes = live_partition_minutes(arena, partition, "DefaultTime"),
                           .settings = live_partition_settings(arena, partition)};
}

// The partition's own line also counts removed workers whose names Slurm keeps for a job or a reservation.
static void count_nodes(Arena *arena, SlurmNodeList nodes, PartitionInfo *info) {
    TextList names = {0};
    FOR_EACH (node, nodes) {
        if (!text_list_has(node->partitions, info->name))
            continue;
        text_list_add(arena, &names, node->name);
        info->gpus += node->gpus;
    }
    info->node_count = (int)names.count;
    info->node_list = text_or(hostlist_compress(arena, names), NULL);
}

static PartitionInfo *row_named(Arena *arena, PartitionInfoList *partitions, const char *name) {
    FOR_EACH (partition, *partitions)
        if (text_equal(partition->name, name))
            return partition;
    PartitionInfo *added = LIST_PUSH(arena, partitions);
    added->name = name;
    return added;
}

// What Drover has asked of Slurm, and what it needs to tell whether Slurm still has that.
typedef struct {
    PartitionList stored;
    PartitionList proposed; // by a change that is under way
    ConfSettings extra_conf;
    SlurmNodeList nodes;
    bool settled; // no operation has run since the controller was asked
} Intent;

static Intent intent_of(Context *ctx, Id cluster_id) {
    const SlurmConfig *config = &config_history_current(ctx, cluster_id)->config;
    const ConfigVersion *pending = config_history_pending(ctx, cluster_id);
    Intent intent = {.stored = config->partitions,
                     .proposed = pending ? pending->config.partitions : (PartitionList){0},
                     .nodes = slurm_nodes_of(ctx, cluster_id, NULL)};
    conf_parse(ctx, "extra_conf", config->extra_conf, &intent.extra_conf);
    intent.settled = !db_exists(
        ctx,
        "select from operations o join snapshots s on s.cluster_id = o.cluster_id and s.source = 'controller'"
        " where o.cluster_id = $1 and o.started_at is not null and coalesce(o.finished_at, 'infinity') > s.taken_at",
        PARAMS(DB_INT(cluster_id)));
    return intent;
}

static bool has_other_nodes(const Partition *wanted, SlurmNodeList nodes) {
    FOR_EACH (node, nodes)
        if (text_list_has(node->partitions, wanted->name) !=
            (wanted->all_nodes || text_list_has(wanted->nodes, node->name)))
            return true;
    return false;
}

static void compare(Context *ctx, const Intent *intent, const LivePartition *live, PartitionInfo *info) {
    const Partition managed = {.name = PARTITION_MANAGED,
                               .enabled = true,
                               .state = "UP",
                               .all_nodes = true,
                               .is_default = text_equal(partitions_default(intent->stored), PARTITION_MANAGED)};
    const Partition *wanted = info->managed ? &managed : partition_named(intent->stored, live->name);
    if (!wanted || !wanted->enabled) {
        const Partition *proposed = partition_named(intent->proposed, live->name);
        info->by_hand = !proposed || !proposed->enabled;
    } else if (intent->settled) {
        info->changed = live_partition_changes(ctx, live, wanted, intent->extra_conf);
        if (has_other_nodes(wanted, intent->nodes))
            text_list_add(ctx->arena, &info->changed, "Nodes");
    }
}

PartitionInfoList partition_info_list(Context *ctx, Id cluster_id) {
    LivePartitionList reported = partition_info_reported(ctx, cluster_id);
    Intent intent = intent_of(ctx, cluster_id);
    PartitionInfoList partitions = {0};
    row_named(ctx->arena, &partitions, PARTITION_MANAGED)->managed = true;
    for (size_t i = 0; i < reported.count; i++) {
        if (slurm_name_is_drovers(reported.items[i].name))
            continue;
        PartitionInfo *row = row_named(ctx->arena, &partitions, reported.items[i].name);
        *row = info_of(ctx->arena, &reported.items[i]);
        count_nodes(ctx->arena, intent.nodes, row);
        compare(ctx, &intent, &reported.items[i], row);
    }
    for (size_t i = 0; i < intent.stored.count; i++) {
        PartitionInfo *row = row_named(ctx->arena, &partitions, intent.stored.items[i].name);
        row->stored = true;
        row->disabled = !intent.stored.items[i].enabled;
    }
    return partitions;
}
