#include "model/slurm_config/slurm_config.h"

#include "support/scratch.h"

static void a_stored_line_that_is_now_refused_stays_until_the_lines_change(void **state) {
    Context *ctx = *state;
    SlurmConfig stored = {.extra_conf = "GroupUpdateTime=600"};
    SlurmConfig same = {.extra_conf = "GroupUpdateTime=600\r\n"};
    assert_string_equal(slurm_config_check(ctx, "", &same, &stored, &(PartitionScope){0}).extra_conf,
                        stored.extra_conf);
    assert_not_failed(ctx);

    SlurmConfig changed = {.extra_conf = "GroupUpdateTime=600\nKillWait=1"};
    slurm_config_check(ctx, "", &changed, &stored, &(PartitionScope){0});
    assert_true(error_in_field(&ctx->error, "extra_conf"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_stored_line_that_is_now_refused_stays_until_the_lines_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
