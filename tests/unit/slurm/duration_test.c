#include "support/scratch.h"

#include "slurm/duration.h"

static void times_are_read_as_slurm_reads_them(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"90", "90 minutes"},      {"30:00", "30 minutes"},  {"2-12", "60 hours"},
        {"UNLIMITED", "no limit"}, {"infinite", "no limit"}, {"0", "no limit"},
        {"0:01", "1 minute"},      {"1:00:00", "1 hour"},    {"4-2:05", "4 days 2 hours 5 minutes"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t minutes;
        assert_true(duration_parse(ctx->arena, CASES[i][0], &minutes));
        assert_string_equal(duration_in_words(ctx->arena, minutes), CASES[i][1]);
    }
}

static void anything_else_is_refused(void **state) {
    Context *ctx = *state;
    static const char *const CASES[] = {"",        "-",     "1-", "-5", "+5",
                                        "1:2:3:4", "1-2-3", "1h", "1:", "99999999999999999999"};
    int64_t minutes;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_false(duration_parse(ctx->arena, CASES[i], &minutes));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(times_are_read_as_slurm_reads_them),
                                       SCRATCH_TEST(anything_else_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
