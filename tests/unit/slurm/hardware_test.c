#include "support/scratch.h"

#include "slurm/hardware.h"

static void keeps_only_the_counts(void **state) {
    Context *ctx = *state;
    assert_string_equal(slurm_hardware_from_report(ctx->arena, "NodeName=gpu7 CPUs=128 Boards=1 SocketsPerBoard=2 "
                                                               "CoresPerSocket=32 ThreadsPerCore=2 RealMemory=1031000 "
                                                               "Gres=gpu:nvidia_h100:8 State=IDLE"),
                        "CPUs=128 Boards=1 SocketsPerBoard=2 CoresPerSocket=32 ThreadsPerCore=2 RealMemory=1031000");
}

static void refuses_what_is_not_a_report(void **state) {
    Context *ctx = *state;
    static const char *const LINES[] = {
        NULL, "", "CPUs=8", "CPUs=0 RealMemory=5", "CPUs=8;x RealMemory=5", "CPUs=8 Boards=-1 RealMemory=5",
    };
    for (size_t i = 0; i < COUNT_OF(LINES); i++)
        assert_null(slurm_hardware_from_report(ctx->arena, LINES[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(keeps_only_the_counts), SCRATCH_TEST(refuses_what_is_not_a_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
