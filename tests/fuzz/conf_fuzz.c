// Extra lines of slurm.conf, and partitions. An input is a partition's name, its two times, and then the lines.
#include "slurm/conf.h"
#include "slurm/partition.h"
#include "support/fuzz.h"

static const char PLATFORM[] = "ClusterName=demo\nGresTypes=gpu\nTaskPlugin=task/none\nDefMemPerCPU=100\n"
                               "SelectTypeParameters=CR_Core_Memory\n";

static size_t times_set(ConfSettings settings, const char *key) {
    size_t count = 0;
    for (size_t i = 0; i < settings.count; i++)
        count += conf_is_among(key, settings.items[i].key);
    return count;
}

static void check_printed(Context *ctx, const ConfSetting *setting) {
    ConfSettings again;
    CHECK(is_text(setting->value) && !unicode_has_control(setting->value));
    CHECK(conf_parse(ctx, "conf", conf_print(ctx->arena, setting->key, setting->value), &again));
    CHECK(again.count == 1 && text_equal(again.items[0].value, setting->value));
}

static void check_extra(Context *ctx, const char *text) {
    ConfSettings extra;
    ConfSettings stored;
    ConfSettings merged;
    if (!accepted(ctx, conf_parse_extra(ctx, "conf", text, &extra)) || extra.count > CONF_SETTING_LIMIT / 2)
        return;
    // The tidied text is what is stored, and it must mean what was checked.
    CHECK(conf_parse_extra(ctx, "conf", conf_tidy(ctx->arena, text), &stored) && stored.count == extra.count);
    CHECK(conf_parse(ctx, "conf", conf_merge(ctx->arena, PLATFORM, extra), &merged));
    CHECK(times_set(merged, "ClusterName") == 1 && text_equal(conf_find(merged, "ClusterName")->value, "demo"));
    for (size_t i = 0; i < extra.count; i++) {
        check_printed(ctx, &extra.items[i]);
        CHECK(text_equal(stored.items[i].value, extra.items[i].value));
        CHECK(times_set(merged, extra.items[i].key) == 1);
    }
    ConfRestarts restarts = conf_restarts(ctx->arena, extra, stored);
    CHECK(!restarts.slurmctld.count && !restarts.slurmd.count);
}

// Whatever the fields hold, there are two lines, the managed partition's and this one's, and each names its nodes once.
static void check_partition(Context *ctx, Partition partition) {
    PartitionList partitions = {.items = &partition, .count = 1};
    ConfSettings printed;
    if (!accepted(ctx, partitions_check(ctx, partitions, &(PartitionScope){0})))
        return;
    const char *lines = partitions_print(ctx, partitions);
    CHECK(!failed(ctx) && text_split(ctx->arena, text_trim(ctx->arena, lines), '\n').count == 2);
    if (accepted(ctx, conf_parse(ctx, "conf", lines, &printed))) // near the limit of settings, its own may not fit
        CHECK(times_set(printed, "PartitionName") == 2 && times_set(printed, "Nodes") == 2);
    partitions_needs(ctx, partitions);
}

void fuzz(Context *ctx, Bytes input) {
    Partition partition = {.enabled = true, .all_nodes = true};
    partition.name = take_line(ctx->arena, &input);
    partition.max_time = take_line(ctx->arena, &input);
    partition.default_time = take_line(ctx->arena, &input);
    partition.options = as_typed(ctx->arena, input);
    check_extra(ctx, partition.options);
    check_partition(ctx, partition);
}
