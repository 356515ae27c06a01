#include "model/slurm_config/slurm_change.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/catalog/image.h"
#include "model/clusters/action.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/update_image.h"
#include "model/jobs/job.h"
#include "model/members/member_group.h"
#include "model/nodes/node.h"
#include "model/operations/operation.h"

#define UNFINISHED_JOBS " from live_jobs where cluster_id = $1 and ended_at is null"

// Slurm ends all the parts of a heterogeneous job together.
static const char RUNNING_IN_PARTITIONS[] =
    "with running as (select *, split_part(partition, ',', 1) = any($2) as is_inside" UNFINISHED_JOBS
    "  and state <> 'PENDING')"
    " select id, number, name, user_name, partition from running"
    " where is_inside or id like '%+%' and number in (select number from running where id like '%+%' and is_inside)"
    " order by number, part";

PartitionScope slurm_change_scope(Context *ctx, Id cluster_id) {
    PartitionScope scope = {.stored = config_history_current(ctx, cluster_id)->config.partitions,
                            .groups = member_group_names(ctx, cluster_id)};
    NodeList nodes = nodes_of_cluster(ctx, cluster_id);
    FOR_EACH (node, nodes)
        if (node->roles & NODE_WORKER)
            text_list_add(ctx->arena, &scope.workers, node->name);
    return scope;
}

static bool check_turn(Context *ctx, Id cluster_id, const ConfigVersion *current, int64_t base_version) {
    const ConfigVersion *pending = config_history_pending(ctx, cluster_id);
    if (pending)
        return fail(ctx, ERROR_CONFLICT,
                    "Version %" PRId64 " by %s is still being applied. Wait for it, or cancel it under Activity",
                    pending->number, text_or(pending->author, "Drover"));
    if (base_version != ANY_VERSION && base_version != current->number)
        return fail(ctx, ERROR_CONFLICT,
                    "%s changed the configuration while you were editing (version %" PRId64
                    ": %s). Nothing of yours was applied",
                    text_or(current->author, "Drover"), current->number, current->summary);
    return true;
}

static void add_jobs(Context *ctx, Id cluster_id, SlurmPreview *preview) {
    DbParams params = PARAMS(DB_INT(cluster_id), db_array(ctx->arena, preview->leaving));
    Row row;
    if (!db_find(
            ctx,
            "select sum(tasks) as queued, sum(tasks) filter (where not string_to_array(partition, ',') <@ $2) as staying" UNFINISHED_JOBS
            " and state = 'PENDING' and string_to_array(partition, ',') && $2::text[]",
            params, &row))
        return;
    preview->queued_jobs = row_int(row, "queued");
    if (row_int(row, "staying"))
        text_list_add(ctx->arena, &preview->effects,
                      "A queued job that also asked for a partition that stays goes on waiting there.");
    Rows rows = db_query(ctx, RUNNING_IN_PARTITIONS, params);
    preview->running_jobs = (int64_t)rows.count;
    JobList shown = {0};
    for (size_t i = 0; i < rows.count; i++) {
        row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &shown) = (Job){.number = row_int(row, "number")};
        *LIST_PUSH(ctx->arena, &preview->jobs) = (PartitionJob){row_text(row, "id"), row_text(row, "name"),
                                                                row_text(row, "user_name"), row_text(row, "partition")};
    }
    preview->running_numbers = job_numbers(ctx->arena, shown);
}

// Queued jobs are no part of the facts: none is ended, and their count changes with every task that starts.
static void show(Context *ctx, const SlurmPreview *preview) {
    Buffer facts = {.arena = ctx->arena};
    buffer_format(&facts, "configure %s %s %s\n", text_join(ctx->arena, preview->running_numbers, " "),
                  text_join(ctx->arena, preview->effects, "\t"), text_join(ctx->arena, preview->warnings, "\t"));
    for (size_t i = 0; i < preview->diff.count; i++)
        buffer_format(&facts, "%s\n%s\n", preview->diff.items[i].name,
                      text_join(ctx->arena, preview->diff.items[i].lines, "\n"));

    preview_show(ctx, buffer_text(&facts));
}

static void refuse_new_keys(Context *ctx, const char *older, ConfSettings before, ConfSettings after) {
    FOR_EACH (setting, after)
        if (!failed(ctx) && !conf_find(before, setting->key))
            fail(ctx, ERROR_CONFLICT,
                 "Some nodes still have Slurm %s, where a key that it lacks would break every command, also inside "
                 "running jobs. Finish the image update before you add %s",
                 older, setting->key);
}

static ConfSettings partition_options(Context *ctx, const SlurmConfig *config) {
    ConfSettings all = {0};
    FOR_EACH (partition, config->partitions) {
        ConfSettings options = {0};
        if (partition->enabled)
            conf_parse(ctx, "partitions", partition->options, &options);
        FOR_EACH (option, options)
            *LIST_PUSH(ctx->arena, &all) = *option;
    }
    return all;
}

// Only the controller's Slurm tries a change, but every node has to read the file.
static void check_older_nodes(Context *ctx, const Cluster *cluster, const SlurmConfig *before,
                              const SlurmConfig *after) {
    const char *older = update_image_older_slurm(ctx, cluster);
    if (!older)
        return;
    refuse_new_keys(ctx, older, slurm_config_settings(ctx, before), slurm_config_settings(ctx, after));
    refuse_new_keys(ctx, older, partition_options(ctx, before), partition_options(ctx, after));
}

static const SlurmPreview *build_preview(Context *ctx, const Cluster *cluster, const SlurmChange *change) {
    Id cluster_id = cluster->id;
    const Image *image = image_of_cluster(ctx, cluster);
    const ConfigVersion *current = config_history_current(ctx, cluster_id);
    if (!image || !check_turn(ctx, cluster_id, current, change->base_version))
        return NULL;
    PartitionScope scope = slurm_change_scope(ctx, cluster_id);
    SlurmPreview *preview = ARENA_NEW(ctx->arena, SlurmPreview);
    preview->config = slurm_config_check(ctx, "", &change->config, &current->config, &scope);
    if (change->if_busy && !text_list_has(text_split(ctx->arena, IF_BUSY_CHOICES, '|'), change->if_busy))
        fail_field(ctx, "if_busy", "if_busy is stop, beside or untried");
    if (!failed(ctx))
        check_older_nodes(ctx, cluster, &current->config, &preview->config);
    if (failed(ctx))
        return NULL;
    preview->diff = slurm_config_diff(ctx->arena, &current->config, &preview->config);
    if (!preview->diff.count)
        fail(ctx, ERROR_CONFLICT, "Nothing differs from the configuration in force");
    preview->restarts = slurm_config_restarts(ctx, image->slurm_version, &current->config, &preview->config);
    preview->trials = slurm_config_trials(ctx, &current->config, &preview->config);
    change_effects_add(ctx, cluster_id, &current->config, preview);
    preview->leaving = slurm_config_leaving(ctx->arena, &current->config, &preview->config);
    if (preview->leaving.count)
        add_jobs(ctx, cluster_id, preview);
    show(ctx, preview);
    return preview;
}

const SlurmPreview *slurm_change_preview(Context *ctx, const Project *project, const Cluster *cluster,
                                         const SlurmChange *change) {
    db_begin(ctx);
    const SlurmPreview *preview =
        action_begin(ctx, action_named("configure"), project, cluster) ? build_preview(ctx, cluster, change) : NULL;
    return db_end(ctx) ? preview : NULL;
}

static const char *changed_parts(Arena *arena, ConfigDiffList diff) {
    TextList labels = {0};
    for (size_t i = 0; i < diff.count; i++)
        text_list_add(arena, &labels, diff.items[i].label);
    return text_join(arena, labels, ", ");
}

const SlurmPreview *slurm_change_submit(Context *ctx, const Project *project, const Cluster *cluster,
                                        const SlurmChange *change, Id *operation_id) {
    Arena *arena = ctx->arena;
    db_begin(ctx);
    const SlurmPreview *preview = slurm_change_preview(ctx, project, cluster, change);
    if (preview && preview_confirm(ctx)) {
        const char *summary = changed_parts(arena, preview->diff);
        if (change->restores)
            summary = text_format(arena, "Restores version %" PRId64 ": %s", change->restores->number, summary);
        int64_t number = config_history_propose(ctx, cluster->id, &preview->config, summary);
        audit_record(ctx, project->id, "cluster.configure", cluster->name,
                     text_format(arena, "Version %" PRId64 ": %s", number, summary));
        json_t *parameters = JSON_MAKE(arena, "{s:I, s:b, s:s}", "version", (json_int_t)number, "now", change->now,
                                       "if_busy", text_or(change->if_busy, "stop"));
        preview_note_jobs(ctx, parameters, preview->running_numbers);
        *operation_id = operation_queue(
            ctx, &(OperationRequest){.kind = "configure",
                                     .title = text_format(arena, "Apply Slurm configuration, version %" PRId64, number),
                                     .project_id = project->id,
                                     .cluster_id = cluster->id,
                                     .parameters = parameters,
                                     .cancellable = true});
    }
    return db_end(ctx) || preview_is_outdated(ctx) ? preview : NULL;
}

SlurmConfig slurm_change_check_first(Context *ctx, const SlurmConfig *request) {
    return slurm_config_check(ctx, "slurm.", request, &(SlurmConfig){0}, &(PartitionScope){0});
}

bool slurm_change_store_first(Context *ctx, Id cluster_id, const SlurmConfig *config) {
    ConfigDiffList diff = slurm_config_diff(ctx->arena, &config_history_current(ctx, cluster_id)->config, config);
    const ConfigVersion *earlier = config_history_pending(ctx, cluster_id);
    if (earlier)
        config_history_abandon(ctx, cluster_id, earlier->note);
    if (diff.count)
        config_history_propose(ctx, cluster_id, config, changed_parts(ctx->arena, diff));
    return !failed(ctx);
}

SlurmConfig slurm_change_portable(Context *ctx, const Cluster *cluster) {
    const ConfigVersion *current = config_history_current(ctx, cluster->id);
    const ConfigVersion *pending = config_history_pending(ctx, cluster->id);
    bool is_first = pending && cluster->status != STATUS_RUNNING && !current->number;
    SlurmConfig config = is_first ? pending->config : current->config;
    config.partitions = (PartitionList){0};
    config.has_partitions = false;
    return config;
}

bool slurm_change_correct_first(Context *ctx, const Cluster *cluster, const SlurmConfig *request) {
    SlurmConfig before = slurm_change_portable(ctx, cluster);
    SlurmConfig after = slurm_config_check(ctx, "slurm.", request, &before, &(PartitionScope){0});
    if (failed(ctx) || !slurm_config_diff(ctx->arena, &before, &after).count)
        return !failed(ctx);
    return slurm_change_store_first(ctx, cluster->id, &after) &&
           audit_record(ctx, cluster->project_id, "cluster.configure", cluster->name, "Corrected at Retry");
}
