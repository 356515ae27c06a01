#include "model/slurm_config/change_effects.h"

#include "db/db.h"
#include "model/nodes/worker_ties.h"
#include "model/slurm_config/partition_info.h"
#include "slurm/duration.h"

// Giving a partition the name of one that root made is how Drover is asked to manage that.
static void add_takeovers(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview) {
    LivePartitionList live = partition_info_reported(ctx, cluster_id);
    for (size_t i = 0; i < live.count; i++) {
        const Partition *old = partition_named(before->partitions, live.items[i].name);
        const Partition *wanted = partition_named(preview->config.partitions, live.items[i].name);
        if (wanted && wanted->enabled && !(old && old->enabled))
            text_list_format(
                ctx->arena, &preview->effects,
                "The partition %s was made by hand. These settings replace all of its own, and its jobs stay.",
                wanted->name);
    }
}

static void add_stranded(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview) {
    for (size_t i = 0; i < preview->config.partitions.count; i++) {
        const Partition *partition = &preview->config.partitions.items[i];
        const Partition *old = partition_named(before->partitions, partition->name);
        bool keeps_nodes =
            old && !old->all_nodes &&
            text_equal(text_join(ctx->arena, old->nodes, ","), text_join(ctx->arena, partition->nodes, ","));
        if (partition->enabled && !partition->all_nodes && !keeps_nodes)
            ties_describe_narrowing(ctx, cluster_id, partition->name, partition->nodes, &preview->effects);
    }
}

static int64_t maximum_of(Arena *arena, const Partition *partition) {
    int64_t minutes;
    return partition && duration_parse(arena, partition->max_time, &minutes) && minutes > 0 ? minutes : INT64_MAX;
}

// The snapshot does not tell whether a job asked for its limit or was given it.
static void add_lowered_maxima(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview) {
    FOR_EACH (partition, preview->config.partitions) {
        int64_t maximum = maximum_of(ctx->arena, partition);
        if (partition->enabled &&
            maximum < maximum_of(ctx->arena, partition_named(before->partitions, partition->name)) &&
            db_exists(ctx,
                      "select from live_jobs where cluster_id = $1 and state = 'PENDING' and partition = $2"
                      " and limit_minutes not between 0 and $3",
                      PARAMS(DB_INT(cluster_id), partition->name, DB_INT(maximum))))
            text_list_format(ctx->arena, &preview->warnings,
                             "%s has queued jobs with more than %s. Those that asked for that much cannot start until"
                             " their time limit is lowered.",
                             partition->name, duration_in_words(ctx->arena, maximum));
    }
}

static ConfSettings options_of(Context *ctx, const Partition *partition) {
    ConfSettings options;
    conf_parse(ctx, "partitions", partition ? partition->options : NULL, &options);
    return options;
}

static void add_threats(Context *ctx, const SlurmConfig *before, SlurmPreview *preview) {
    Arena *arena = ctx->arena;
    ConfSettings settings = slurm_config_settings(ctx, &preview->config);
    bool preempts = conf_preempts(settings);
    TextList threats = conf_threats(arena, slurm_config_settings(ctx, before), settings, preempts);
    FOR_EACH (partition, preview->config.partitions) {
        if (!partition->enabled)
            continue;
        const Partition *old = partition_named(before->partitions, partition->name);
        TextList keys = conf_threats(arena, options_of(ctx, old && old->enabled ? old : NULL),
                                     options_of(ctx, partition), preempts);
        FOR_EACH_TEXT (key, keys)
            text_list_format(arena, &threats, "%s in %s", key, partition->name);
    }
    preview->may_end_jobs = threats.count > 0;
    if (preview->may_end_jobs)
        text_list_format(arena, &preview->warnings,
                         "With the change to %s, Slurm itself may end jobs that are running now.",
                         text_join(arena, threats, ", "));
}

static void add_restart(Arena *arena, TextList *effects, const char *daemon, TextList keys) {
    if (keys.count)
        text_list_format(arena, effects, "%s restarts, as it reads %s only at its start.", daemon,
                         text_join(arena, keys, ", "));
}

static void add_restarts(Arena *arena, SlurmPreview *preview) {
    add_restart(arena, &preview->effects, "slurmctld", preview->restarts.slurmctld);
    add_restart(arena, &preview->effects, "Each worker's slurmd", preview->restarts.slurmd);
    if (!preview->restarts.slurmctld.count && !preview->restarts.slurmd.count)
        text_list_add(arena, &preview->effects, "Nothing restarts: Slurm reads its configuration again.");
}

static void add_trials(Arena *arena, SlurmPreview *preview) {
    text_list_add(arena, &preview->effects,
                  "It is tried on a scratch controller first, and rolled back if it fails later.");
    FOR_EACH_TEXT (label, preview->trials.on_workers)
        text_list_format(arena, &preview->effects, "A test job tries the %s first, on an idle worker.", label);
    FOR_EACH_TEXT (label, preview->trials.on_controller)
        text_list_format(arena, &preview->effects, "The %s is tried first.", label);
}

void change_effects_add_new_defaults(Context *ctx, Id cluster_id, TextList *effects) {
    LivePartitionList live = partition_info_reported(ctx, cluster_id);
    FOR_EACH (partition, live)
        if (text_equal(partition->name, PARTITION_MANAGED) &&
            !slurm_setting(ctx->arena, partition->settings, PARTITION_WEIGHTS_KEY))
            text_list_add(ctx->arena, effects,
                          "Slurm gets Drover's present defaults: fair share weighs GPUs most, a GPU brings its share of"
                          " CPUs, a job appends to its output file, and sbatch refuses a job that can never start."
                          " TMPDIR is a folder of the job's own, which is removed when the job ends."
                          " Running jobs keep what they have.");
}

void change_effects_add(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview) {
    const char *new_default = partitions_default(preview->config.partitions);
    add_threats(ctx, before, preview);
    add_lowered_maxima(ctx, cluster_id, before, preview);
    add_trials(ctx->arena, preview);
    add_restarts(ctx->arena, preview);
    if (!text_equal(partitions_default(before->partitions), new_default))
        text_list_format(ctx->arena, &preview->effects, "New jobs that name no partition go to %s.", new_default);
    add_takeovers(ctx, cluster_id, before, preview);
    add_stranded(ctx, cluster_id, before, preview);
    change_effects_add_new_defaults(ctx, cluster_id, &preview->effects);
}
