#include "model/slurm_config/partition_use.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/clusters/cluster.h"
#include "slurm/hostlist.h"

static TextList nodes_among(Arena *arena, const Partition *partition, TextList workers, bool among) {
    TextList nodes = {0};
    for (size_t i = 0; i < partition->nodes.count; i++)
        if (text_list_has(workers, partition->nodes.items[i]) == among)
            text_list_add(arena, &nodes, partition->nodes.items[i]);
    return nodes;
}

static const char *describe_loss(Arena *arena, const Partition *partition, TextList lost) {
    const char *rest = "";
    if (lost.count == partition->nodes.count)
        rest = partition->is_default ? " It is left with no node, so its queued jobs wait, and " PARTITION_MANAGED
                                       " becomes the default."
                                     : " It is left with no node, so its queued jobs wait.";
    return text_format(arena, "The partition %s loses %s.%s", partition->name, hostlist_compress(arena, lost), rest);
}

TextList slurm_config_losing_workers(Context *ctx, Id cluster_id, TextList workers) {
    TextList sentences = {0};
    PartitionList partitions = config_history_current(ctx, cluster_id)->config.partitions;
    FOR_EACH (partition, partitions) {
        TextList lost = nodes_among(ctx->arena, partition, workers, true);
        if (lost.count)
            text_list_add(ctx->arena, &sentences, describe_loss(ctx->arena, partition, lost));
    }
    return sentences;
}

// True where any was named.
static bool drop(Arena *arena, PartitionList partitions, TextList workers) {
    bool changed = false;
    FOR_EACH (partition, partitions) {
        TextList kept = nodes_among(arena, partition, workers, false);
        if (kept.count == partition->nodes.count)
            continue;
        partition->nodes = kept;
        partition->is_default = partition->is_default && kept.count;
        changed = true;
    }
    return changed;
}

bool partitions_drop_workers(Context *ctx, Id cluster_id, TextList workers) {
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, cluster_id);
    const ConfigVersion *current = config_history_current(ctx, cluster_id);
    const ConfigVersion *pending = config_history_pending(ctx, cluster_id);
    if (cluster && drop(ctx->arena, current->config.partitions, workers)) {
        const char *summary =
            text_format(ctx->arena, "Partitions, for the removal of %s", hostlist_compress(ctx->arena, workers));
        config_history_impose(ctx, cluster_id, &current->config, summary);
        audit_record(ctx, cluster->project_id, "cluster.configure", cluster->name, summary);
    }
    if (pending && drop(ctx->arena, pending->config.partitions, workers))
        config_history_amend_partitions(ctx, cluster_id, &pending->config);
    return db_end(ctx);
}

TextList partitions_allowing(Context *ctx, Id cluster_id, const char *group) {
    const ConfigVersion *versions[] = {config_history_current(ctx, cluster_id),
                                       config_history_pending(ctx, cluster_id)};
    TextList names = {0};
    for (size_t v = 0; v < COUNT_OF(versions) && versions[v]; v++) {
        PartitionList partitions = versions[v]->config.partitions;
        FOR_EACH (partition, partitions)
            if (text_list_has(partition->groups, group) && !text_list_has(names, partition->name))
                text_list_add(ctx->arena, &names, partition->name);
    }
    return names;
}
