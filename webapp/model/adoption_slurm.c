#include <inttypes.h>

#include "db/db.h"
#include "model/adoption.h"
#include "model/operation.h"
#include "model/slurm_change.h"
#include "slurm/conf_readback.h"

static const char *lines_of(Context *ctx, Partition *partition) {
    return partitions_print(ctx, (PartitionList){.items = partition, .count = 1});
}

// One that is as on record keeps its spelling and comments.
static void respell_partitions(Context *ctx, PartitionList partitions, PartitionList recorded) {
    for (size_t i = 0; i < partitions.count; i++) {
        Partition *known = partition_named(recorded, partitions.items[i].name);
        if (known && text_equal(lines_of(ctx, known), lines_of(ctx, &partitions.items[i])))
            partitions.items[i] = *known;
    }
}

// Slurm never gets the disabled ones, so they come from the record. A worker that could not be adopted is an obstacle
// of its own, and must not cost its partition too.
static PartitionList complete_partitions(Arena *arena, PartitionList found, PartitionList recorded,
                                         const PartitionScope *scope) {
    PartitionList all = {0};
    for (size_t i = 0; i < recorded.count; i++) {
        const Partition *live = partition_named(found, recorded.items[i].name);
        if (live || !recorded.items[i].enabled)
            *LIST_PUSH(arena, &all) = live ? *live : recorded.items[i];
    }
    for (size_t i = 0; i < found.count; i++)
        if (!partition_named(recorded, found.items[i].name))
            *LIST_PUSH(arena, &all) = found.items[i];
    for (size_t i = 0; i < all.count; i++) {
        Partition *partition = &all.items[i];
        partition->nodes = text_list_among(arena, partition->nodes, scope->workers);
        partition->is_default = partition->is_default && (partition->all_nodes || partition->nodes.count);
        if (!partition->enabled)
            partition->groups = text_list_among(arena, partition->groups, scope->groups);
    }
    return all;
}

static bool names_script(const ConfSetting *setting) {
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        if (text_equal(setting->key, JOB_SCRIPTS[i].key))
            return true;
    return false;
}

// The recorded text stays where it still gives these lines. A list on the node also has the platform's items.
static const char *extra_lines(Context *ctx, ConfSettings settings, const SlurmConfig *recorded, const char *platform) {
    ConfReadback expected;
    conf_read_back(ctx,
                   text_format(ctx->arena, "%s\n%s",
                               conf_merge(ctx->arena, platform, slurm_config_settings(ctx, recorded)),
                               partitions_print(ctx, (PartitionList){0})),
                   &expected);
    TextList lines = {0};
    bool is_same = true;
    for (size_t i = 0; i < settings.count; i++) {
        if (names_script(&settings.items[i]))
            continue;
        const ConfSetting *known = conf_find(expected.settings, settings.items[i].key);
        is_same = is_same && known && text_equal(known->value, settings.items[i].value);
        text_list_add(ctx->arena, &lines, conf_print(ctx->arena, settings.items[i].key, settings.items[i].value));
    }
    return is_same && lines.count == expected.settings.count ? recorded->extra_conf
                                                             : text_join(ctx->arena, lines, "\n");
}

static SlurmConfig config_as_found(Context *ctx, Id cluster_id, const FoundSlurm *found, const SlurmConfig *recorded) {
    ConfReadback file;
    if (!conf_read_back(ctx, found->slurm_conf, &file))
        return *recorded;
    PartitionScope scope = slurm_change_scope(ctx, cluster_id);
    scope.stored = complete_partitions(ctx->arena, file.partitions, recorded->partitions, &scope);
    SlurmConfig request = {.extra_conf = extra_lines(ctx, file.settings, recorded, found->platform),
                           .partitions = scope.stored,
                           .has_partitions = true};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++) {
        request.scripts[i] = conf_find(file.settings, JOB_SCRIPTS[i].key) ? found->scripts[i] : "";
        if (!request.scripts[i] && text_is_empty(recorded->scripts[i]))
            fail(ctx, ERROR_CONFLICT, "No node that answered has its %s", JOB_SCRIPTS[i].label);
    }
    SlurmConfig config = slurm_config_check(ctx, "", &request, recorded, &scope);
    if (!failed(ctx))
        respell_partitions(ctx, config.partitions, recorded->partitions);
    return config;
}

void adopt_slurm_config(Context *ctx, Adoption *adoption, const FoundSlurm *found) {
    Id cluster_id = adoption->cluster->id;
    db_begin(ctx);
    cluster_lock(ctx, cluster_id);
    const SlurmConfig *recorded = &slurm_version_current(ctx, cluster_id)->config;
    SlurmConfig config = config_as_found(ctx, cluster_id, found, recorded);
    ConfigDiffList diffs = failed(ctx) ? (ConfigDiffList){0} : slurm_config_diff(ctx->arena, recorded, &config);
    TextList parts = {0};
    for (size_t i = 0; i < diffs.count; i++)
        text_list_add(ctx->arena, &parts, diffs.items[i].label);
    if (diffs.count && slurm_version_abandon(ctx, cluster_id, NULL)) {
        int64_t number = slurm_version_impose(ctx, cluster_id, &config, "As found after the console's restore");
        operations_supersede(ctx, cluster_id, "configure", NULL);
        adoption_tell(ctx, adoption, text_format(ctx->arena, "Slurm configuration, as version %" PRId64, number),
                      parts);
    }
    db_end(ctx);
    adoption_take_failure(ctx, adoption, "The Slurm configuration");
}
