#include "runner/collector/node_answer.h"

#include "support/scratch.h"

static NodeReading parse(Arena *arena, const char *lines, const GpuList *scraped, CpuTicks *ticks) {
    NodeQuestion question = {.asked_at = 1000000, .heard_at = 1001000, .has_gpus = true, .scraped = scraped};
    text_list_add(arena, &question.mount_paths, "/data");
    NodeReading reading;
    const char *text = text_format(arena, "began 1000.1\nboot a-1 1 50.0\n%s\nended 1000.2\n", lines);
    assert_true(node_answer_parse(arena, &question, text, ticks ? ticks : &(CpuTicks){0}, &reading));
    return reading;
}

static void reads_file_systems_of_any_size(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const int64_t PIB = INT64_C(1) << 30, MOST = INT64_MAX >> 20;
    const struct {
        const char *stat;
        Space space;
    } CASES[] = {
        {"4096 2748779069440 1374389534720", {5 * PIB, 10 * PIB}},
        {"16777216 671088640 603979776", {PIB, 10 * PIB}},
        {"1048576 8796093022207 8796093022200", {7, MOST}},
        {"4096 18446744073709551615 9223372036854775807", {MOST, MOST}},
        {"1048576 100 -3", {100, 100}},
        {"1048576 100 250", {0, 100}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        MountReading mount =
            parse(arena, text_format(arena, "mount:/data %s", CASES[i].stat), NULL, NULL).mounts.items[0];
        assert_null(mount.fault);
        assert_int_equal(mount.space.used_mib, CASES[i].space.used_mib);
        assert_int_equal(mount.space.total_mib, CASES[i].space.total_mib);
    }
    assert_non_null(parse(arena, "mount:/data stat: Stale file handle", NULL, NULL).mounts.items[0].fault);
}

static void reads_the_load_of_400_threads_after_a_year(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    CpuTicks ticks = {0};
    parse(arena, "cpu 1000 0 0 1261440000000 0 0 0 0", NULL, &ticks);
    assert_int_equal(parse(arena, "cpu 1100 0 0 1261440000300 0 0 0 0", NULL, &ticks).cpu_percent, 25);
}

static void reads_remapped_rows_and_the_fabric(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const struct {
        const char *line;
        const char *fault;
    } CASES[] = {
        {"remap 00000000:3B:00.0, No, No", ""},
        {"remap 00000000:3B:00.0, [N/A], [N/A]", ""},
        {"remap 00000000:5D:00.0, Yes, Yes", ""},
        {"remap 00000000:3B:00.0, Yes, No", ""},
        {"remap 00000000:3B:00.0, 1, 1", "failed to remap a row of memory"},
        {"fabric Field \"fabric.state\" is not a valid field to query.", ""},
        {"fabric 00000000:3B:00.0, Enabled, [N/A], [N/A]", ""},
        {"fabric 00000000:3B:00.0, Enabled, Not Supported, Unknown Error", ""},
        {"fabric 00000000:3B:00.0, Enabled, Completed, Success", ""},
        {"fabric 00000000:3B:00.0, Disabled, In Progress, N/A", ""},
        {"fabric 00000000:3B:00.0, Enabled, In Progress, N/A", "waits for Fabric Manager"},
        {"fabric 00000000:3B:00.0, Enabled, Completed, Insufficient Resources",
         "could not join the NVLink fabric (Insufficient Resources)"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *lines =
            text_format(arena, "smi 0, 00000000:3B:00.0, GPU-a, 0, 0, 1, 30, 70, H100\n%s", CASES[i].line);
        assert_string_equal(text_or(parse(arena, lines, NULL, NULL).gpus.items[0].fault, ""), CASES[i].fault);
        GpuList scraped = {0};
        gpu_at(arena, &scraped, "0")->bus = "0000:3b:00";
        assert_string_equal(text_or(parse(arena, CASES[i].line, &scraped, NULL).gpus.items[0].fault, ""),
                            CASES[i].fault);
    }
}

static void tells_a_slow_tool_from_one_that_hangs(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    NodeReading reading = parse(arena, "slurmd awaited\ncuda CUDA finds 4 GPUs of 8\nsmi-slow", NULL, NULL);
    assert_true(reading.gpus_are_pending && reading.awaits_slurmd && !reading.gpu_fault);
    assert_string_equal(reading.cuda_fault, "CUDA finds 4 GPUs of 8");
    assert_string_equal(parse(arena, "smi-hangs 30", NULL, NULL).gpu_fault, "nvidia-smi hangs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_file_systems_of_any_size),
        SCRATCH_TEST(reads_the_load_of_400_threads_after_a_year),
        SCRATCH_TEST(reads_remapped_rows_and_the_fabric),
        SCRATCH_TEST(tells_a_slow_tool_from_one_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
