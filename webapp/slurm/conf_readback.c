#include "slurm/conf_readback.h"

#include <string.h>
#include <strings.h>

#define FIELD "slurm.conf"
#define EXTRA_HEADING "# Extra lines, merged with those of the platform."
#define SCRIPT_KEYS "Prolog Epilog PrologSlurmctld EpilogSlurmctld"

// The items of a list, each without the prefix, and none that is the word `skipped`.
static TextList items_of(Arena *arena, const char *list, const char *prefix, const char *skipped) {
    TextList items = text_split(arena, list, ',');
    TextList kept = {0};
    FOR_EACH_TEXT (item, items)
        if (!text_equal(item, skipped))
            text_list_add(arena, &kept, item + (text_starts_with(item, prefix) ? strlen(prefix) : 0));
    return kept;
}

// False for a key that has no field of its own.
static bool take_field(Arena *arena, Partition *partition, const char *key, const char *value) {
    if (strcasecmp(key, "State") == 0) {
        partition->state = value;
    } else if (strcasecmp(key, "Nodes") == 0) {
        partition->all_nodes = text_equal(value, "ALL");
        partition->nodes = items_of(arena, value, "only.", "ALL");
    } else if (strcasecmp(key, "Default") == 0) {
        partition->is_default = strcasecmp(value, "YES") == 0;
    } else if (strcasecmp(key, "MaxTime") == 0) {
        partition->max_time = text_equal(value, "UNLIMITED") ? "" : value;
    } else if (strcasecmp(key, "DefaultTime") == 0) {
        partition->default_time = value;
    } else if (strcasecmp(key, "AllowAccounts") == 0) {
        partition->groups = items_of(arena, value, "", "root");
    } else {
        return false;
    }
    return true;
}

static Partition partition_of(Arena *arena, ConfSettings line) {
    Partition partition = {.name = line.items[0].value, .enabled = true};
    TextList options = {0};
    for (size_t i = 1; i < line.count; i++) {
        const char *option = conf_print(arena, line.items[i].key, line.items[i].value);
        if (!take_field(arena, &partition, line.items[i].key, line.items[i].value) &&
            !text_equal(option, PARTITION_WEIGHTS))
            text_list_add(arena, &options, option);
    }
    partition.options = text_join(arena, options, "\n");
    return partition;
}

// A restored console has only the file to learn the configuration from. The admin's lines are known by the heading that
// `conf_merge` writes above them, so EXTRA_HEADING must stay equal to that text.
bool conf_read_back(Context *ctx, const char *file, ConfReadback *found) {
    TextList lines = text_split(ctx->arena, file, '\n');
    bool is_extra = false;
    bool has_managed = false;
    *found = (ConfReadback){0};
    for (size_t i = 0; i < lines.count; i++) {
        ConfSettings line;
        // An empty line ends the extra ones.
        is_extra = *lines.items[i] && (is_extra || text_equal(lines.items[i], EXTRA_HEADING));
        const char *key = text_slice(ctx->arena, lines.items[i], strcspn(lines.items[i], "="));
        bool is_partition = text_equal(key, "PartitionName");
        bool is_script = *key && conf_is_among(SCRIPT_KEYS, key);
        if ((!is_extra && !is_partition && !is_script) || text_equal(lines.items[i], CONF_HEALTH_PROLOG) ||
            text_equal(lines.items[i], CONF_SCRATCH_EPILOG))
            continue;
        size_t start = text_starts_with(lines.items[i], CONF_THEN) ? strlen(CONF_THEN) : 0;
        if (!conf_parse(ctx, FIELD, lines.items[i] + start, &line))
            return false;
        if (is_partition && text_equal(line.items[0].value, PARTITION_MANAGED))
            has_managed = true;
        else if (is_partition)
            *LIST_PUSH(ctx->arena, &found->partitions) = partition_of(ctx->arena, line);
        for (size_t n = 0; n < line.count && !is_partition; n++)
            *LIST_PUSH(ctx->arena, &found->settings) = line.items[n];
    }
    return has_managed || fail_field(ctx, FIELD, "The controller's slurm.conf lacks the partition " PARTITION_MANAGED);
}
