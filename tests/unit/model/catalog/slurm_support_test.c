#include "model/catalog/slurm_support.h"

#include "support/scratch.h"

static void support_lasts_to_the_end_of_its_last_month(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const CASES[][3] = {
        {"22.05.8", "2023-12-01T00:00:00Z", "Slurm 22.05 is past upstream support, which ended in November 2023"},
        {"23.02", "2024-12-01T00:00:00Z", "Slurm 23.02 is past upstream support, which ended in November 2024"},
        {"24.11.5", "2026-06-01T00:00:00Z", "Slurm 24.11 is past upstream support, which ended in May 2026"},
        {"26.05.0-0rc1", "2027-12-01T00:00:00Z", "Slurm 26.05 is past upstream support, which ended in November 2027"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Time end = 0;
        assert_true(clock_parse(CASES[i][1], &end));
        assert_null(slurm_support_note(arena, CASES[i][0], end - 1));
        assert_string_equal(slurm_support_note(arena, CASES[i][0], end), CASES[i][2]);
    }
}

static void what_is_no_version_has_no_release(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const TEXTS[] = {NULL, "", "26", "26.5", "26.13", "-1.05", "126.05", "26.05.<b>", "26.05.1 x"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        assert_null(slurm_release_of(arena, TEXTS[i]));
        assert_false(slurm_is_past_support(arena, TEXTS[i], INT64_MAX));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(support_lasts_to_the_end_of_its_last_month),
        SCRATCH_TEST(what_is_no_version_has_no_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
