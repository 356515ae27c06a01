#include "support/scratch.h"

#include "slurm/node_state.h"
#include "slurm/values.h"

static void gpus_are_counted_once(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_int_equal(slurm_tres(arena, "gres/gpu=2,gres/gpu:h100=2", "gres/gpu"), 2);
    assert_int_equal(slurm_tres(arena, "gres/gpumem=80G,gres/gpu:a=1,gres/gpu:b=2", "gres/gpu"), 3);
    assert_int_equal(slurm_tres(arena, "cpu=2,mem=1.50G", "mem"), 1536);
    assert_int_equal(slurm_tres(arena, "mem=128T", "mem"), INT64_C(128) << 20);
    assert_int_equal(slurm_tres(arena, "mem=1.50P", "mem"), INT64_C(1536) << 20);
    GresCount mixed = slurm_gres(arena, "gpu:h100:4(S:0,1),gpu:h100_1g.10gb:7(S:0)");
    assert_int_equal(mixed.gpus, 4);
    assert_int_equal(mixed.mig_slices, 7);
    assert_int_equal(slurm_gres(arena, "gpu:(null):3(IDX:0,4-5)").gpus, 3);
    assert_int_equal(slurm_gres(arena, "gres/gpu=2").gpus, 2);
    assert_int_equal(slurm_gres(arena, "gres:gpu").gpus, 1);
    assert_int_equal(slurm_gres(arena, "mps:100").gpus, 0);
}

static void ranges_are_counted_without_being_listed(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    IndexList list = {0};
    assert_int_equal(slurm_indices(arena, "1-100%4]", NULL), 100);
    assert_int_equal(slurm_indices(arena, "1,5-9:2,9-1,1-2:0", NULL), 4);
    slurm_indices(arena, "0-99999999999", &list);
    assert_int_equal(list.count, 256);
}

static void a_flagged_node_is_not_free(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const CASES[][3] = {{"MIXED+DRAIN+DYNAMIC_NORM", "MIXED", "DRAIN"},
                                           {"idle*", "IDLE", "NOT_RESPONDING"},
                                           {"IDLE+HAUNTED", "IDLE", "HAUNTED"},
                                           {"", "UNKNOWN", ""}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        NodeState node = node_state_parse(arena, CASES[i][0]);
        assert_string_equal(node.base, CASES[i][1]);
        assert_string_equal(text_join(arena, node.flags, " "), CASES[i][2]);
        assert_false(node.schedulable);
    }
    assert_true(node_state_parse(arena, "MIXED+DYNAMIC_NORM+PLANNED").schedulable);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(gpus_are_counted_once),
                                       SCRATCH_TEST(ranges_are_counted_without_being_listed),
                                       SCRATCH_TEST(a_flagged_node_is_not_free)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
