#include "slurm/partition.h"

#include "support/scratch.h"

static bool check(Context *ctx, PartitionList partitions) {
    PartitionScope scope = {.workers = text_words(ctx->arena, "worker-1 worker-2"),
                            .groups = text_words(ctx->arena, "vision")};
    return partitions_check(ctx, partitions, &scope);
}

static void prints_node_sets_and_never_names(void **state) {
    Context *ctx = *state;
    Partition items[] = {
        {.name = "short",
         .enabled = true,
         .state = "drain",
         .max_time = "2-12",
         .default_time = "30:00",
         .nodes = text_words(ctx->arena, "worker-2 worker-1 worker-2"),
         .options = "PriorityTier = 1\r\nQOS=high prioritytier=2",
         .groups = text_words(ctx->arena, "vision"),
         .is_default = true},
        {.name = "off", .all_nodes = true, .options = "QOS=gone"},
    };
    PartitionList partitions = {.items = items, .count = COUNT_OF(items)};
    assert_true(check(ctx, partitions));
    assert_string_equal(partitions_print(ctx, partitions),
                        "NodeSet=only.worker-1 Feature=worker-1\nNodeSet=only.worker-2 Feature=worker-2\n"
                        "PartitionName=main State=UP Nodes=ALL Default=NO MaxTime=UNLIMITED " PARTITION_WEIGHTS "\n"
                        "PartitionName=short State=DRAIN Nodes=only.worker-1,only.worker-2 Default=YES MaxTime=3600"
                        " DefaultTime=30 AllowAccounts=root,vision " PARTITION_WEIGHTS " QOS=high prioritytier=2\n");
    assert_string_equal(text_join(ctx->arena, partitions_needs(ctx, partitions), ","), "account vision,qos high");
}

static void refuses_each_fault_in_its_field(void **state) {
    Context *ctx = *state;
    const struct {
        const char *field;
        Partition partition;
    } cases[] = {
        {"name", {.name = "Default", .all_nodes = true}},
        {"name", {.name = "main", .all_nodes = true}},
        {"name", {.name = "FIRST", .all_nodes = true}},
        {"name", {.name = "a Nodes=x", .all_nodes = true}},
        {"name", {.all_nodes = true}},
        {"state", {.name = "a", .all_nodes = true, .state = "ON"}},
        {"name", {.name = "..", .all_nodes = true}},
        {"max_time", {.name = "gpu.long", .all_nodes = true, .max_time = "2h"}},
        {"max_time", {.name = "a", .all_nodes = true, .max_time = "0"}},
        {"max_time", {.name = "a", .all_nodes = true, .max_time = "400-0"}},
        {"default_time", {.name = "a", .all_nodes = true, .max_time = "30:00", .default_time = "90"}},
        {"nodes", {.name = "a"}},
        {"nodes", {.name = "a", .nodes = text_words(ctx->arena, "worker-3")}},
        {"options", {.name = "a", .all_nodes = true, .options = "PriorityTier=1 nodes=worker-1"}},
        {"groups", {.name = "a", .all_nodes = true, .groups = text_words(ctx->arena, "speech")}},
        {"default", {.name = "a", .all_nodes = true, .enabled = true, .is_default = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Partition items[] = {{.name = "first", .enabled = true, .all_nodes = true, .is_default = true},
                             cases[i].partition};
        assert_false(check(ctx, (PartitionList){.items = items, .count = COUNT_OF(items)}));
        Error error = error_take(ctx);
        assert_int_equal(error.fields.count, 1);
        assert_string_equal(error.fields.items->field, text_format(ctx->arena, "partitions[1].%s", cases[i].field));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(prints_node_sets_and_never_names),
        SCRATCH_TEST(refuses_each_fault_in_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
