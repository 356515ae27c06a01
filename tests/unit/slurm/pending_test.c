#include "support/scratch.h"

#include "slurm/pending.h"

static Explanation explain(Context *ctx, const char *reason, int gpus) {
    Limit limits[] = {{false, "vision", "", "ParentName", "lab", ""},
                      {false, "lab", "", "GrpTRES", "gres/gpu=8", ""},
                      {false, "vision", "", "GrpJobs", "2", ""},
                      {false, "vision", "researcher1", "MaxWall", "01:00:00", ""}};
    Job job = {.state = "PENDING",
               .reason = reason,
               .user = "researcher1",
               .account = "vision",
               .partition = "main",
               .gpus = gpus,
               .limit_minutes = 90};
    return pending_explain(ctx->arena, &job, &(Policy){.limits = {limits, COUNT_OF(limits), 0}});
}

static void the_limit_is_named_wherever_it_is_set(void **state) {
    assert_string_equal(
        explain(*state, "AssocGrpGRES", 4).text,
        "It would take running jobs past a shared limit: account lab has a cap of 8 GPUs. Waiting helps.");
    assert_string_equal(explain(*state, "AssocGrpJobsLimit", 4).text,
                        "As many jobs run as are allowed: account vision has GrpJobs 2. Waiting helps.");
    assert_string_equal(
        explain(*state, "AssocMaxWallDurationPerJobLimit", 4).text,
        "It asks for more time than allowed: researcher1 in account vision has a limit of 1 hour, and the "
        "job asks for 90 minutes. Waiting will not help.");
}

static void a_job_that_alone_is_over_a_shared_limit_waits_in_vain(void **state) {
    assert_int_equal(explain(*state, "AssocGrpGRES", 9).waiting, WAITING_IN_VAIN);
}

static void an_unknown_reason_is_shown_as_it_is(void **state) {
    assert_string_equal(explain(*state, "FullMoon", 0).text, "Slurm's reason is FullMoon.");
    assert_int_equal(explain(*state, "FullMoon", 0).waiting, WAITING_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(the_limit_is_named_wherever_it_is_set),
                                       SCRATCH_TEST(a_job_that_alone_is_over_a_shared_limit_waits_in_vain),
                                       SCRATCH_TEST(an_unknown_reason_is_shown_as_it_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
