#include "model/slurm_config/slurm_config.h"

#include <stdlib.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/diff.h"
#include "model/clusters/cluster.h"
#include "model/clusters/user_script.h"
#include "model/nodes/node.h"
#include "slurm/duration.h"
#include "slurm/hostlist.h"

enum {
    FIRST_SLURM_THAT_NOTICES_SCRIPTS = 24 // an older slurmctld sees only at its start whether it has a prolog or epilog
};

const JobScript JOB_SCRIPTS[JOB_SCRIPT_COUNT] = {
    {"worker_prolog", "Worker Prolog", "Prolog", NODE_WORKER,
     "Runs as root on each of a job's workers, before the job."},
    {"worker_epilog", "Worker Epilog", "Epilog", NODE_WORKER,
     "Runs as root on each of a job's workers, after the job."},
    {"controller_prolog", "Controller Prolog", "PrologSlurmctld", NODE_CONTROLLER,
     "Runs as slurm on the controller, when a job gets its nodes."},
    {"controller_epilog", "Controller Epilog", "EpilogSlurmctld", NODE_CONTROLLER,
     "Runs as slurm on the controller, when a job has ended."},
};

// Lines that are `stored` already may stay, even if they would be refused as new ones.
static const char *check_extra(Context *ctx, const char *field, const char *text, const char *stored) {
    ConfSettings settings;
    const char *tidy = conf_tidy(ctx->arena, text);
    return text_equal(tidy, stored) || conf_parse_extra(ctx, field, text, &settings) ? tidy : "";
}

SlurmConfig slurm_config_check(Context *ctx, const char *prefix, const SlurmConfig *request, const SlurmConfig *base,
                               const PartitionScope *scope) {
    Arena *arena = ctx->arena;
    SlurmConfig config = *base;
    if (request->extra_conf)
        config.extra_conf =
            check_extra(ctx, text_format(arena, "%sextra_conf", prefix), request->extra_conf, base->extra_conf);
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        if (request->scripts[i])
            config.scripts[i] =
                user_script_check(ctx, text_format(arena, "%s%s", prefix, JOB_SCRIPTS[i].name), request->scripts[i]);
    if (request->has_partitions) {
        config.partitions = request->partitions;
        partitions_check(ctx, config.partitions, scope);
    }
    config.has_partitions = true;
    return config;
}

static int64_t count_scripts(const SlurmConfig *config, unsigned roles) {
    int64_t count = 0;
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        count += JOB_SCRIPTS[i].role & roles && !text_is_empty(config->scripts[i]);
    return count;
}

bool slurm_config_has_scripts(const SlurmConfig *config, unsigned roles) {
    return count_scripts(config, roles) > 0;
}

const char *slurm_config_summary(Arena *arena, const SlurmConfig *config) {
    TextList parts = {0};
    if (!text_is_empty(config->extra_conf))
        text_list_add(arena, &parts, "extra slurm.conf");
    if (config->partitions.count)
        text_list_add(arena, &parts, text_count(arena, (int64_t)config->partitions.count, "partition"));
    if (slurm_config_has_scripts(config, NODE_ANY))
        text_list_add(arena, &parts, text_count(arena, count_scripts(config, NODE_ANY), "script"));
    return text_join(arena, parts, ", ");
}

static json_t *partition_to_json(const Partition *partition) {
    return json_pack(
        "{s:s, s:b, s:s, s:s, s:s, s:o, s:s, s:o, s:b}", "name", partition->name, "enabled", partition->enabled,
        "state", partition->state, "max_time", partition->max_time, "default_time", partition->default_time, "nodes",
        partition->all_nodes ? json_string("ALL") : json_texts(partition->nodes), "options",
        text_or(partition->options, ""), "groups", json_texts(partition->groups), "default", partition->is_default);
}

json_t *slurm_config_to_json(const SlurmConfig *config) {
    json_t *json = json_pack("{s:s}", "extra_conf", text_or(config->extra_conf, ""));
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        json_object_set_new(json, JOB_SCRIPTS[i].name, json_text(text_or(config->scripts[i], "")));
    if (!config->has_partitions)
        return json;
    json_t *partitions = json_array();
    for (size_t i = 0; i < config->partitions.count; i++)
        json_array_append_new(partitions, partition_to_json(&config->partitions.items[i]));
    json_object_set_new(json, "partitions", partitions);
    return json;
}

SlurmConfig slurm_config_from_json(Arena *arena, const json_t *json) {
    SlurmConfig config = {.extra_conf = text_or(json_get_text(json, "extra_conf"), ""), .has_partitions = true};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        config.scripts[i] = text_or(json_get_text(json, JOB_SCRIPTS[i].name), "");
    const json_t *partitions = json_object_get(json, "partitions");
    for (size_t i = 0; i < json_array_size(partitions); i++) {
        const json_t *item = json_array_get(partitions, i);
        *LIST_PUSH(arena, &config.partitions) = (Partition){.name = json_get_text(item, "name"),
                                                            .enabled = json_get_bool(item, "enabled"),
                                                            .state = json_get_text(item, "state"),
                                                            .max_time = json_get_text(item, "max_time"),
                                                            .default_time = json_get_text(item, "default_time"),
                                                            .all_nodes = json_get_text(item, "nodes") != NULL,
                                                            .nodes = json_get_texts(arena, item, "nodes"),
                                                            .options = json_get_text(item, "options"),
                                                            .groups = json_get_texts(arena, item, "groups"),
                                                            .is_default = json_get_bool(item, "default")};
    }
    return config;
}

static void describe_time(Buffer *out, const Partition *partition, const char *label, const char *time) {
    int64_t minutes;
    if (duration_parse(out->arena, time, &minutes))
        buffer_format(out, "%s: %s %s (%s)\n", partition->name, label, time, duration_in_words(out->arena, minutes));
}

// Every line names its partition, so that it can be read without those round it.
static void describe_partition(Buffer *out, const Partition *partition) {
    Arena *arena = out->arena;
    const char *name = partition->name;
    buffer_format(out, "%s: %s, state %s%s\n", name, partition->enabled ? "enabled" : "disabled", partition->state,
                  partition->is_default ? ", the default partition" : "");
    buffer_format(out, "%s: nodes %s\n", name,
                  partition->all_nodes ? "ALL" : text_or(hostlist_compress(arena, partition->nodes), "none"));
    describe_time(out, partition, "max time", partition->max_time);
    describe_time(out, partition, "default time", partition->default_time);
    if (partition->groups.count)
        buffer_format(out, "%s: only for %s\n", name, text_join(arena, partition->groups, ", "));
    TextList options = text_split(arena, partition->options, '\n');
    FOR_EACH_TEXT (option, options)
        buffer_format(out, "%s: %s\n", name, option);
}

static const char *describe_partitions(Arena *arena, PartitionList partitions) {
    Buffer out = {.arena = arena};
    FOR_EACH (partition, partitions)
        describe_partition(&out, partition);
    return buffer_text(&out);
}

static void add_diff(Arena *arena, ConfigDiffList *diffs, ConfigDiff diff) {
    if (diff.lines.count)
        *LIST_PUSH(arena, diffs) = diff;
}

ConfigDiffList slurm_config_diff(Arena *arena, const SlurmConfig *before, const SlurmConfig *after) {
    ConfigDiffList diffs = {0};
    add_diff(arena, &diffs,
             (ConfigDiff){"extra_conf", "Extra slurm.conf", diff_lines(arena, before->extra_conf, after->extra_conf)});
    add_diff(arena, &diffs,
             (ConfigDiff){"partitions", "Partitions",
                          diff_lines(arena, describe_partitions(arena, before->partitions),
                                     describe_partitions(arena, after->partitions))});
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        add_diff(arena, &diffs,
                 (ConfigDiff){JOB_SCRIPTS[i].name, JOB_SCRIPTS[i].label,
                              diff_lines(arena, before->scripts[i], after->scripts[i])});
    return diffs;
}

ConfSettings slurm_config_settings(Context *ctx, const SlurmConfig *config) {
    ConfSettings settings;
    conf_parse(ctx, "extra_conf", config->extra_conf, &settings);
    return settings;
}

ConfRestarts slurm_config_restarts(Context *ctx, const char *slurm_version, const SlurmConfig *before,
                                   const SlurmConfig *after) {
    ConfRestarts restarts =
        conf_restarts(ctx->arena, slurm_config_settings(ctx, before), slurm_config_settings(ctx, after));
    for (size_t i = 0; i < JOB_SCRIPT_COUNT && strtol(slurm_version, NULL, 10) < FIRST_SLURM_THAT_NOTICES_SCRIPTS; i++)
        if (JOB_SCRIPTS[i].role == NODE_CONTROLLER &&
            text_is_empty(before->scripts[i]) != text_is_empty(after->scripts[i]))
            text_list_add(ctx->arena, &restarts.slurmctld, JOB_SCRIPTS[i].key);
    return restarts;
}

ConfigTrials slurm_config_trials(Context *ctx, const SlurmConfig *before, const SlurmConfig *after) {
    ConfigTrials trials = {0};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        if (!text_is_empty(after->scripts[i]) && !text_equal(before->scripts[i], after->scripts[i]))
            text_list_add(ctx->arena, JOB_SCRIPTS[i].role == NODE_WORKER ? &trials.on_workers : &trials.on_controller,
                          JOB_SCRIPTS[i].label);
    ConfSettings programs =
        conf_new_task_programs(ctx->arena, slurm_config_settings(ctx, before), slurm_config_settings(ctx, after));
    FOR_EACH (program, programs) {
        text_list_add(ctx->arena, &trials.on_workers, program->key);
        text_list_add(ctx->arena, &trials.task_programs, program->value);
    }
    return trials;
}

TextList slurm_config_leaving(Arena *arena, const SlurmConfig *before, const SlurmConfig *after) {
    TextList names = {0};
    FOR_EACH (old, before->partitions) {
        const Partition *new = partition_named(after->partitions, old->name);
        if (old->enabled && (!new || !new->enabled))
            text_list_add(arena, &names, old->name);
    }
    return names;
}

const char *slurm_config_time_in_words(Arena *arena, const char *time) {
    int64_t minutes;
    return duration_parse(arena, time, &minutes) ? duration_in_words(arena, minutes) : NULL;
}

const char *slurm_config_time_hint(Arena *arena, const char *time) {
    const char *words = slurm_config_time_in_words(arena, time);
    return words ? text_format(arena, "That is %s.", words) : DURATION_HINT ".";
}

bool slurm_config_read_nodes(Context *ctx, const char *field, const char *text, Partition *partition) {
    partition->all_nodes = !text || strcasecmp(text, "ALL") == 0;
    return partition->all_nodes || hostlist_expand(ctx, field, text, WORKER_LIMIT, &partition->nodes);
}

// The scripts are in the order of JOB_SCRIPTS.
static const Field SLURM_TEXTS_INPUT_FIELDS[] = {
    {"extra_conf", IN(SlurmConfig, extra_conf), .flags = FIELD_VERBATIM,
     .about = "Lines of slurm.conf, at most 32 KiB."},
    {"worker_prolog", IN(SlurmConfig, scripts[0]), .flags = FIELD_VERBATIM},
    {"worker_epilog", IN(SlurmConfig, scripts[1]), .flags = FIELD_VERBATIM},
    {"controller_prolog", IN(SlurmConfig, scripts[2]), .flags = FIELD_VERBATIM},
    {"controller_epilog", IN(SlurmConfig, scripts[3]), .flags = FIELD_VERBATIM},
    {0},
};
const Shape SLURM_TEXTS_INPUT = {INPUT("SlurmTexts", SlurmConfig),
                                 .about = "A script starts with a shebang, and has at most 64 KiB.",
                                 .fields = SLURM_TEXTS_INPUT_FIELDS};
