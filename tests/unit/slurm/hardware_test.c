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

static void assert_defaults(Context *ctx, JobDefaults *defaults, const char *hardware, int gpus, JobDefaults wanted) {
    slurm_fit_job_defaults(ctx->arena, defaults, hardware, gpus);
    assert_int_equal(defaults->memory_per_cpu, wanted.memory_per_cpu);
    assert_int_equal(defaults->cpus_per_gpu, wanted.cpus_per_gpu);
}

static void defaults_fit_the_poorest_machine(void **state) {
    JobDefaults defaults = {0};
    assert_defaults(*state, &defaults, NULL, 8, (JobDefaults){0});
    assert_defaults(*state, &defaults, "CPUs=224 ThreadsPerCore=2 RealMemory=2000000", 8, (JobDefaults){8839, 28});
    assert_defaults(*state, &defaults, "CPUs=112 ThreadsPerCore=1 RealMemory=2000000", 8, (JobDefaults){8839, 14});
    assert_defaults(*state, &defaults, "CPUs=256 ThreadsPerCore=2 RealMemory=1000000", 8, (JobDefaults){3867, 14});
}

static void each_gpu_gets_whole_cores(void **state) {
    assert_defaults(*state, &(JobDefaults){0}, "CPUs=104 ThreadsPerCore=2 RealMemory=1040", 8, (JobDefaults){9, 12});
    assert_defaults(*state, &(JobDefaults){0}, "CPUs=8 ThreadsPerCore=2 RealMemory=80", 8, (JobDefaults){9, 1});
    assert_defaults(*state, &(JobDefaults){0}, "CPUs=32 RealMemory=320", 56, (JobDefaults){9, 0});
    assert_defaults(*state, &(JobDefaults){0}, "CPUs=32 RealMemory=5", 0, (JobDefaults){1, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(keeps_only_the_counts), SCRATCH_TEST(refuses_what_is_not_a_report),
                                       SCRATCH_TEST(defaults_fit_the_poorest_machine),
                                       SCRATCH_TEST(each_gpu_gets_whole_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
