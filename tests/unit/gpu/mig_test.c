#include "support/scratch.h"

#include "gpu/dcgm.h"
#include "gpu/mig.h"

#define LINE(metric, gpu, labels, value) "DCGM_FI_" metric "{gpu=\"" gpu "\"" labels "} " value "\n"
#define LARGE ",GPU_I_PROFILE=\"3g.40gb\",GPU_I_ID=\"2\""
#define SMALL ",GPU_I_PROFILE=\"1g.10gb\",GPU_I_ID=\"9\""

static const char *apply(Arena *arena, const char *report, GpuList gpus) {
    return mig_apply(arena, text_split(arena, report, '\n'), gpus);
}

static void reads_a_layout_and_refuses_what_could_harm_slurms_files(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    MigLayout layout;
    assert_true(mig_layout_parse(arena, "whole:3:0 1g.10gb+me:0:1 1c.3g.40gb:0:2 1c.3g.40gb:0:2", &layout));
    assert_int_equal(layout.count, 4);
    assert_null(layout.items[0].profile);
    assert_int_equal(layout.items[0].minor, 3);
    assert_int_equal(layout.items[3].first, 2);
    const char *const bad[] = {"1g.10gb:0",     "1g.10gb,x:0:0", "none:0:0",
                               "1g.10gb:255:0", "1g.10gb:0:1",   "1g.10gb:0:0 whole:1:1 1g.10gb:0:2"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(mig_layout_parse(arena, bad[i], &layout));
}

static void takes_engine_activity_in_place_of_utilisation(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    GpuList gpus =
        dcgm_parse(arena,
                   // clang-format off
        LINE("DEV_GPU_UTIL", "0", "", "0")
        LINE("PROF_GR_ENGINE_ACTIVE", "0", LARGE, "0.8")
        LINE("PROF_GR_ENGINE_ACTIVE", "0", SMALL, "0.004")
        LINE("DEV_GPU_UTIL", "1", LARGE, "0")
        LINE("DEV_GPU_UTIL", "2", "", "55")
        LINE("PROF_GR_ENGINE_ACTIVE", "2", "", "0.1")
                   // clang-format on
        );
    assert_null(apply(arena,
                      "slice 0 1 2 0 3g.40gb MIG-a 900 40192\nslice 0 2 9 0 1c.1g.10gb MIG-b - -\n"
                      "slice 0 - 9 1 1c.1g.10gb MIG-c 1 2\nslice 0 1 2 0 3g.40gb MIG-twice 1 2\n"
                      "slice 1 3 2 0 3g.40gb MIG-d 1 2\nslice 9 4 2 0 3g.40gb MIG-e 1 2\nwhole 2 0\nend",
                      gpus));
    const Gpu *sliced = &gpus.items[0];
    assert_int_equal(sliced->utilisation, 60);
    assert_int_equal(sliced->slices.count, 3);
    assert_int_equal(sliced->slices.items[0].activity, 80);
    assert_int_equal(sliced->slices.items[0].memory_used_mib, 900);
    assert_int_equal(sliced->slices.items[1].activity, GPU_NO_DATA);
    assert_int_equal(sliced->slices.items[2].slurm_index, GPU_NO_DATA);
    assert_int_equal(gpus.items[1].utilisation, GPU_NO_DATA);
    assert_int_equal(gpus.items[2].utilisation, 55);
    assert_int_equal(gpus.items[2].slurm_index, 0);
}

static void names_faults_and_trusts_no_report_that_was_cut_short(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    GpuList gpus = dcgm_parse(arena, LINE("DEV_GPU_UTIL", "3", "", "0"));
    assert_null(apply(arena, "slice 3 0 2 0 3g.40gb MIG-a 1 2\nchanged", gpus));
    assert_false(gpus.items[0].slices_are_known);
    assert_true(text_starts_with(apply(arena, "none 3\nchanged\nend", gpus), "GPU 3 is in MIG mode"));
    assert_true(
        text_starts_with(apply(arena, "slice 3 - 2 0 3g.40gb MIG-a 1 2\nchanged\nend", gpus), "Its MIG slices"));
    assert_int_equal(gpus.items[0].utilisation, GPU_NO_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_layout_and_refuses_what_could_harm_slurms_files),
        SCRATCH_TEST(takes_engine_activity_in_place_of_utilisation),
        SCRATCH_TEST(names_faults_and_trusts_no_report_that_was_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
