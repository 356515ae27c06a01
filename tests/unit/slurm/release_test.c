#include "support/scratch.h"

#include <string.h>

#include "slurm/release.h"

static void upgrades_reach_two_releases_back_and_three_since_24_11(void **state) {
    static const char *const CASES[][3] = {
        {"24.11", "24.11", NULL},           {"22.05", "23.11", NULL},
        {"23.02", "24.11", NULL},           {"24.11", "26.05", NULL},
        {"22.05", "24.05", "at most 2"},    {"22.05", "24.11", "22.05 is 4 back"},
        {"24.11", "26.11", "at most 3"},    {"22.05", "26.05", "22.05 is 7 back"},
        {"24.11.5", "26.05", NULL},         {"24.11", "23.11", "downgraded"},
        {"24.11", "next", "does not know"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *obstacle = slurm_upgrade_obstacle(ctx->arena, CASES[i][0], CASES[i][1]);
        if (CASES[i][2])
            assert_non_null(strstr(text_or(obstacle, ""), CASES[i][2]));
        else
            assert_null(obstacle);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(upgrades_reach_two_releases_back_and_three_since_24_11)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
