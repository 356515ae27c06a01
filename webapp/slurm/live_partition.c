#include "slurm/live_partition.h"

#include <string.h>

#include "slurm/duration.h"

#define NOT_OPTIONS "PartitionName Default DefaultTime MaxTime NodeSets Nodes State TotalCPUs TotalNodes TRES"
#define USUAL_VALUES "ALL NO UNLIMITED NONE GLOBAL OFF"
#define USUAL_SETTINGS "GraceTime=0 MinNodes=0 MinNodes=1 PriorityJobFactor=1 PriorityTier=1"

// Options that scontrol prints under another name.
static const struct {
    const char *option;
    const char *printed;
} ALIASES[] = {
    {"Priority", "PriorityTier PriorityJobFactor"},
    {"Shared", "OverSubscribe Exclusive"},
    {"OverSubscribe", "Exclusive"},
    {"ExclusiveUser", "Exclusive"},
    {"ExclusiveTopo", "Exclusive"},
    {"DefCpuPerGPU", "JobDefaults"},
    {"DefMemPerGPU", "JobDefaults"},
};

static int64_t minutes_in(Arena *arena, const char *text) {
    int64_t minutes;
    return duration_parse(arena, text, &minutes) ? minutes : 0;
}

int64_t live_partition_minutes(Arena *arena, const LivePartition *live, const char *key) {
    return minutes_in(arena, slurm_setting(arena, live->settings, key));
}

ConfSettings live_partition_settings(Arena *arena, const LivePartition *live) {
    TextList words = text_words(arena, live->settings);
    ConfSettings settings = {0};
    FOR_EACH_TEXT (word, words) {
        const char *equals = strchr(word, '=');
        if (!equals || !slurm_text(equals + 1) || conf_is_among(USUAL_VALUES, equals + 1) ||
            conf_is_among(USUAL_SETTINGS, word) || text_equal(word, PARTITION_WEIGHTS))
            continue;
        const char *key = text_slice(arena, word, (size_t)(equals - word));
        if (!conf_is_among(NOT_OPTIONS, key))
            *LIST_PUSH(arena, &settings) = (ConfSetting){.key = key, .value = equals + 1};
    }
    return settings;
}

static bool is_set_by(ConfSettings options, const char *printed) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (conf_find(options, ALIASES[i].option) && conf_is_among(ALIASES[i].printed, printed))
            return true;
    return conf_find(options, printed) != NULL;
}

static bool allows_just(Arena *arena, const LivePartition *live, TextList groups) {
    const char *allowed = text_or(slurm_setting(arena, live->settings, "AllowAccounts"), "ALL");
    if (groups.count == 0)
        return text_equal(allowed, "ALL");
    FOR_EACH_TEXT (group, groups)
        if (!conf_is_among(allowed, group))
            return false;
    return text_split(arena, allowed, ',').count == groups.count + 1; // and root
}

// Whether the live partition no longer has one of the admin's options. Slurm prints most values in a spelling of its
// own, so only numbers and the QOS are compared; any other would show as changed by hand when it is not.
static bool has_lost(Arena *arena, const LivePartition *live, const ConfSetting *option) {
    const char *actual = slurm_setting(arena, text_lower(arena, live->settings), text_lower(arena, option->key));
    int64_t wanted;
    int64_t number;
    if (conf_is_among("QOS", option->key))
        return *option->value && !text_equal(actual, text_lower(arena, option->value));
    if (!text_to_int(option->value, 1, INT32_MAX, &wanted))
        return false;
    return text_equal(actual, "unlimited") || (text_to_int(actual, 0, INT32_MAX, &number) && number != wanted);
}

static void add_changed_fields(Arena *arena, const LivePartition *live, const Partition *wanted, TextList *keys) {
    if (!text_equal(slurm_setting(arena, live->settings, "State"), wanted->state))
        text_list_add(arena, keys, "State");
    if (text_equal(slurm_setting(arena, live->settings, "Default"), "YES") != wanted->is_default)
        text_list_add(arena, keys, "Default");
    if (live_partition_minutes(arena, live, "MaxTime") != minutes_in(arena, text_or(wanted->max_time, "UNLIMITED")))
        text_list_add(arena, keys, "MaxTime");
    if (live_partition_minutes(arena, live, "DefaultTime") != minutes_in(arena, wanted->default_time))
        text_list_add(arena, keys, "DefaultTime");
}

TextList live_partition_changes(Context *ctx, const LivePartition *live, const Partition *wanted,
                                ConfSettings cluster) {
    Arena *arena = ctx->arena;
    TextList keys = {0};
    ConfSettings options;
    conf_parse(ctx, "partitions", wanted->options, &options);
    add_changed_fields(arena, live, wanted, &keys);
    if (!allows_just(arena, live, wanted->groups))
        text_list_add(arena, &keys, "AllowAccounts");
    ConfSettings actual = live_partition_settings(arena, live);
    for (size_t i = 0; i < actual.count; i++) {
        const char *key = actual.items[i].key;
        if (!text_equal(key, "AllowAccounts") && !is_set_by(options, key) && !is_set_by(cluster, key))
            text_list_add(arena, &keys, key);
    }
    FOR_EACH (option, options)
        if (conf_find(options, option->key) == option && has_lost(arena, live, option))
            text_list_add(arena, &keys, option->key);
    return keys;
}
