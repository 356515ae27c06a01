#include "slurm/partition.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "slurm/conf.h"
#include "slurm/duration.h"
#include "slurm/reservation.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
#define OWN_FIELDS "PartitionName Nodes State MaxTime DefaultTime Default AllowAccounts"

const char *const PARTITION_STATES[PARTITION_STATE_COUNT] = {"UP", "DOWN", "DRAIN", "INACTIVE"};

typedef struct {
    Context *ctx;
    PartitionList all;
    size_t index;
    Partition *partition;
    const PartitionScope *scope;
} Check;

static const char *field(const Check *check, const char *name) {
    return text_format(check->ctx->arena, "partitions[%zu].%s", check->index, name);
}

static bool is_plain_name(const char *name) {
    return strlen(name) <= PARTITION_NAME_LIMIT && isalnum((unsigned char)*name) &&
           !name[strspn(name, NAME_CHARACTERS)];
}

static const char *name_fault(const Check *check) {
    const char *name = check->partition->name;
    if (!*name)
        return "Partition name is required";
    if (!is_plain_name(name))
        return text_format(
            check->ctx->arena,
            "Use up to %d letters, digits, dots, hyphens and underscores, starting with a letter or digit",
            PARTITION_NAME_LIMIT);
    if (strcasecmp(name, "default") == 0)
        return "Slurm takes the name default for the settings of all partitions. Choose another";
    if (strcasecmp(name, PARTITION_MANAGED) == 0)
        return PARTITION_MANAGED " is the managed partition. Choose another name";
    if (strcasecmp(name, WORKER_TEST_NAME) == 0)
        return "Drover tests new workers in a partition of this name. Choose another";
    if (strncasecmp(name, CHECK_JOB_NAME, strlen(CHECK_JOB_NAME)) == 0)
        return "Names that begin with " CHECK_JOB_NAME " are for Drover's active checks. Choose another";
    for (size_t i = 0; i < check->index; i++)
        if (strcasecmp(name, check->all.items[i].name) == 0)
            return text_format(check->ctx->arena, "There is already a partition named %s", check->all.items[i].name);
    return NULL;
}

static void check_state(const Check *check) {
    for (size_t i = 0; i < PARTITION_STATE_COUNT; i++) {
        if (strcasecmp(text_or(check->partition->state, "UP"), PARTITION_STATES[i]) == 0) {
            check->partition->state = PARTITION_STATES[i];
            return;
        }
    }
    fail_field(check->ctx, field(check, "state"), "The state is UP, DOWN, DRAIN or INACTIVE");
}

// 0 where it is empty or faulty. A zero that is `stored` already may stay.
static int64_t check_time(const Check *check, const char *name, const char *text, const char *stored) {
    int64_t minutes = 0;
    if (!*text)
        return 0;
    if (!duration_parse(check->ctx->arena, text, &minutes))
        return fail_field(check->ctx, field(check, name), DURATION_HINT);
    if (duration_is_zero(text) && !text_equal(text, stored))
        return fail_field(check->ctx, field(check, name), DURATION_ZERO_ADVICE);
    if (minutes > DURATION_MOST)
        return fail_field(check->ctx, field(check, name), "A time may be at most 365 days. Use UNLIMITED for no limit");
    return minutes;
}

static void check_times(const Check *check) {
    Arena *arena = check->ctx->arena;
    const Partition *stored = partition_named(check->scope->stored, check->partition->name);
    int64_t most = check_time(check, "max_time", check->partition->max_time, stored ? stored->max_time : NULL);
    int64_t usual =
        check_time(check, "default_time", check->partition->default_time, stored ? stored->default_time : NULL);
    if (most > 0 && (usual > most || usual == DURATION_UNLIMITED))
        fail_field(check->ctx, field(check, "default_time"), "The default time (%s) is more than the max time (%s)",
                   duration_in_words(arena, usual), duration_in_words(arena, most));
}

// Gives the wanted names in the order of the known ones, each once.
static TextList check_known(const Check *check, const char *name, const char *what, TextList wanted, TextList known) {
    for (size_t i = 0; i < wanted.count; i++) {
        if (text_list_has(known, wanted.items[i]))
            continue;
        fail_field(check->ctx, field(check, name), "This cluster has no %s %s%s", what,
                   is_plain_name(wanted.items[i]) ? "named " : "of such a name",
                   is_plain_name(wanted.items[i]) ? wanted.items[i] : "");
        return wanted;
    }
    TextList sorted = {0};
    for (size_t i = 0; i < known.count; i++)
        if (text_list_has(wanted, known.items[i]))
            text_list_add(check->ctx->arena, &sorted, known.items[i]);
    return sorted;
}

static void check_nodes(const Check *check) {
    Partition *partition = check->partition;
    const Partition *stored = partition_named(check->scope->stored, partition->name);
    bool was_empty = stored && !stored->all_nodes && !stored->nodes.count;
    if (partition->all_nodes)
        partition->nodes = (TextList){0};
    else if (!partition->nodes.count && (!was_empty || partition->is_default))
        fail_field(check->ctx, field(check, "nodes"), "Choose at least one node");
    partition->nodes = check_known(check, "nodes", "worker", partition->nodes, check->scope->workers);
}

static const char *veto_own_field(Arena *arena, const char *key) {
    return conf_is_among(OWN_FIELDS, key) ? text_format(arena, "%s is set by a field of its own", key) : NULL;
}

static void check_options(const Check *check) {
    ConfSettings options;
    if (conf_parse_vetoing(check->ctx, field(check, "options"), check->partition->options, veto_own_field, &options))
        check->partition->options = conf_tidy(check->ctx->arena, check->partition->options);
}

static void check_default(const Check *check) {
    if (!check->partition->is_default)
        return;
    if (!check->partition->enabled)
        fail_field(check->ctx, field(check, "default"), "A disabled partition cannot be the default");
    for (size_t i = 0; i < check->index; i++)
        if (check->all.items[i].is_default)
            fail_field(check->ctx, field(check, "default"), "Only one partition can be the default");
}

bool partitions_check(Context *ctx, PartitionList partitions, const PartitionScope *scope) {
    if (partitions.count > PARTITION_LIMIT)
        return fail_field(ctx, "partitions", "A cluster may have at most %d partitions of its own", PARTITION_LIMIT);
    for (size_t i = 0; i < partitions.count; i++) {
        Partition *partition = &partitions.items[i];
        Check check = {ctx, partitions, i, partition, scope};
        partition->name = text_or(partition->name, "");
        partition->max_time = text_or(partition->max_time, "");
        partition->default_time = text_or(partition->default_time, "");
        const char *fault = name_fault(&check);
        if (fault)
            fail_field(ctx, field(&check, "name"), "%s", fault);
        check_state(&check);
        check_times(&check);
        check_nodes(&check);
        check_options(&check);
        partition->groups = check_known(&check, "groups", "group", partition->groups, scope->groups);
        check_default(&check);
    }
    return !failed(ctx);
}

Partition *partition_named(PartitionList partitions, const char *name) {
    FOR_EACH (partition, partitions)
        if (text_equal(partition->name, name))
            return partition;
    return NULL;
}

const char *partitions_default(PartitionList partitions) {
    FOR_EACH (partition, partitions)
        if (partition->is_default)
            return partition->name;
    return PARTITION_MANAGED;
}

static void print_time(Buffer *line, const char *key, const char *text) {
    int64_t minutes;
    if (!duration_parse(line->arena, text, &minutes))
        return;
    if (minutes == DURATION_UNLIMITED)
        buffer_format(line, " %s=UNLIMITED", key);
    else
        buffer_format(line, " %s=%" PRId64, key, minutes);
}

static ConfSettings options_of(Context *ctx, const Partition *partition) {
    ConfSettings options;
    conf_parse(ctx, "partitions", partition->options, &options);
    return options;
}

// kit/partitions.sh knows these lines by the order of their first four settings.
static void print_partition(Context *ctx, Buffer *out, const Partition *partition) {
    buffer_format(out, "PartitionName=%s State=%s Nodes=", partition->name, partition->state);
    if (partition->nodes.count)
        buffer_format(out, "only.%s", text_join(ctx->arena, partition->nodes, ",only."));
    else
        buffer_add(out, partition->all_nodes ? "ALL" : "\"\"");
    buffer_format(out, " Default=%s", partition->is_default ? "YES" : "NO");
    print_time(out, "MaxTime", text_or(partition->max_time, "UNLIMITED"));
    print_time(out, "DefaultTime", partition->default_time);
    if (partition->groups.count)
        buffer_format(out, " AllowAccounts=root,%s", text_join(ctx->arena, partition->groups, ","));
    ConfSettings options = options_of(ctx, partition);
    if (!conf_find(options, PARTITION_WEIGHTS_KEY))
        buffer_add(out, " " PARTITION_WEIGHTS);
    FOR_EACH (option, options)
        if (conf_find(options, option->key) == option)
            buffer_format(out, " %s", conf_print(ctx->arena, option->key, option->value));
    buffer_add_char(out, '\n');
}

// slurmctld refuses to start if a partition names a node that it does not know. So each worker is named through a
// NodeSet, "only.NAME", which selects it by the feature that is its name.
const char *partitions_print(Context *ctx, PartitionList partitions) {
    Buffer sets = {.arena = ctx->arena};
    Buffer lines = {.arena = ctx->arena};
    TextList named = {0};
    print_partition(ctx, &lines,
                    &(Partition){.name = PARTITION_MANAGED,
                                 .state = "UP",
                                 .all_nodes = true,
                                 .is_default = text_equal(partitions_default(partitions), PARTITION_MANAGED)});
    FOR_EACH (partition, partitions) {
        if (!partition->enabled)
            continue;
        print_partition(ctx, &lines, partition);
        FOR_EACH_TEXT (node, partition->nodes) {
            if (text_list_has(named, node))
                continue;
            text_list_add(ctx->arena, &named, node);
            buffer_format(&sets, "NodeSet=only.%s Feature=%s\n", node, node);
        }
    }
    return text_format(ctx->arena, "%s%s", buffer_text(&sets), buffer_text(&lines));
}

static void add_needs(Arena *arena, TextList *needs, const char *kind, TextList names) {
    FOR_EACH_TEXT (name, names)
        if (*name && strcasecmp(name, "ALL") != 0)
            text_list_format(arena, needs, "%s %s", kind, name);
}

TextList partitions_needs(Context *ctx, PartitionList partitions) {
    static const char *const QOS_KEYS[] = {"QOS", "AllowQos", "DenyQos"};
    TextList needs = {0};
    FOR_EACH (partition, partitions) {
        if (!partition->enabled)
            continue;
        add_needs(ctx->arena, &needs, "account", partition->groups);
        ConfSettings options = options_of(ctx, partition);
        for (size_t key = 0; key < COUNT_OF(QOS_KEYS); key++) {
            const ConfSetting *option = conf_find(options, QOS_KEYS[key]);
            if (option)
                add_needs(ctx->arena, &needs, "qos", text_split(ctx->arena, option->value, ','));
        }
    }
    return needs;
}
