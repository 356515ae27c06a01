// The outputs here are stand-ins, written after the tools' sources.
#include "gpu/check_report.h"

#include <string.h>

#include "support/scratch.h"

#define DCGM_4(tests) "{'DCGM Diagnostic': {'test_categories': [{'category': 'Hardware', 'tests': [" tests "]}]}}"
#define DCGM_3(tests) "{'DCGM GPU Diagnostic': {'test_categories': [{'tests': [" tests "]}]}, 'version': '3.3.9'}"
#define PASSES                                                                                                         \
    "{'name': 'software', 'results': [{'entity_id': 0, 'status': 'Pass'}], 'test_summary': {'status': 'Pass'}}"
#define RANK "#  Rank  0 Group  0 Pid   4242 on  a device  0 [0000:18:00] NVIDIA H100\n"
#define ROW(average)                                                                                                   \
    " #bytes  #iterations  BW peak[Gb/sec]  BW average[Gb/sec]  MsgRate[Mpps]\n 1048576  900  0.00  " average          \
    " \t 0.04\n-----\n"

static Measurement read_as(void **state, CheckTest test, const char *output, int status) {
    Arena *arena = ((Context *)*state)->arena;
    const char *name = CHECK_TEST_NAMES[test];
    char *report =
        text_format(arena, "noise\n@ %s ranks 2\n@ %s begin\n%s\n@ %s exit %d\n", name, name, output, name, status);
    for (char *at = report; (at = strchr(at, '\''));)
        *at = '"';
    return check_report_read(arena, report, test);
}

static void assert_read(Measurement read, CheckOutcome outcome, const char *detail) {
    assert_string_equal(text_or(read.detail, ""), detail);
    assert_int_equal(read.outcome, outcome);
}

static void dcgm_of_both_generations_is_read(void **state) {
    assert_read(read_as(state, TEST_DCGM, "Unable to connect to a host engine\n" DCGM_4(PASSES) "\nbye", 0),
                OUTCOME_SOUND, "");
    assert_read(
        read_as(state, TEST_DCGM,
                DCGM_4(PASSES ", {'name': 'memory', 'results': [{'entity_group': 'GPU', 'entity_id': 5, 'status':"
                              " 'Fail', 'warnings': [{'error_id': 52, 'warning': 'Bad cells'}]}]}"),
                226),
        OUTCOME_FAULT, "DCGM's memory test failed on GPU 5: Bad cells");
    assert_read(read_as(state, TEST_DCGM,
                        DCGM_3("{'name': 'PCIe', 'results': [{'gpu_ids': '3', 'status': 'Fail', 'warnings': 'Slow'}]}"),
                        226),
                OUTCOME_FAULT, "DCGM's PCIe test failed on GPU 3: Slow");
    assert_read(read_as(state, TEST_DCGM, DCGM_3("{'name': 'PCIe', 'results': [{'gpu_id': 1, 'status': 'Warn'}]}"), 0),
                OUTCOME_WARNING, "DCGM's PCIe test warns on GPU 1");
}

static void a_failure_of_the_set_up_is_a_warning(void **state) {
    assert_read(read_as(state, TEST_DCGM,
                        DCGM_3("{'name': 'Persistence Mode', 'results': [{'status': 'Fail', 'warnings':"
                               " [{'error_id': 29, 'warning': 'It is off'}]}]}"),
                        226),
                OUTCOME_WARNING, "DCGM's Persistence Mode test failed: It is off");
    assert_read(read_as(state, TEST_DCGM,
                        DCGM_4("{'name': 'software', 'results': [{'entity_id': 0, 'status': 'Fail'}], 'test_summary':"
                               " {'status': 'Fail', 'warnings': [{'error_id': 22, 'warning': 'No library'}]}}"),
                        226),
                OUTCOME_WARNING, "DCGM's software test failed: No library");
    assert_read(read_as(state, TEST_DCGM,
                        DCGM_4("{'name': 'software', 'results': [{'entity_id': 0, 'status': 'Fail', 'warnings':"
                               " [{'error_id': 29, 'warning': 'It is off'}, {'error_id': 80, 'warning': 'Remap'}]}]}"),
                        226),
                OUTCOME_FAULT, "DCGM's software test failed on GPU 0: Remap");
}

static void a_failure_to_run_is_neither_a_pass_nor_a_fault(void **state) {
    assert_read(read_as(state, TEST_DCGM, "{'DCGM Diagnostic': {'runtime_error': 'No engine'}}", 226), OUTCOME_ERROR,
                "DCGM could not run: No engine");
    assert_read(read_as(state, TEST_DCGM, DCGM_4("{'name': 'a', 'results': [{'status': 'Skip'}]}"), 0), OUTCOME_ERROR,
                "DCGM skipped every test");
    assert_read(read_as(state, TEST_DCGM, DCGM_4(PASSES), 124), OUTCOME_ERROR, "dcgmi did not finish in time");
    assert_read(read_as(state, TEST_DCGM, "", 0), OUTCOME_ERROR, "dcgmi gave no result: It printed nothing");
    assert_read(read_as(state, TEST_NCCL, "a: Test CUDA failure: no device\n .. a pid 1", 2), OUTCOME_ERROR,
                "NCCL's all-reduce gave no result: a: Test CUDA failure: no device");
    Arena *arena = ((Context *)*state)->arena;
    assert_read(check_report_read(arena, "@ dcgm begin\n{", TEST_DCGM), OUTCOME_ABSENT, "");
    assert_read(check_report_read(arena, NULL, TEST_DCGM), OUTCOME_ABSENT, "");
    assert_read(check_report_read(arena, "@ nccl skip No tool", TEST_NCCL), OUTCOME_SKIPPED, "No tool");
    assert_read(check_report_read(arena, "@ nccl skip No tool", TEST_NCCL_PAIR), OUTCOME_ABSENT, "");
}

static void an_all_reduce_counts_only_with_every_gpu_and_the_right_sums(void **state) {
#define END(bounds) "# Out of bounds values : " bounds "\n# Avg bus bandwidth    : 471.5 \n"
    Measurement read = read_as(state, TEST_NCCL, RANK RANK END("0 OK"), 0);
    assert_read(read, OUTCOME_SOUND, "");
    assert_true(read.bandwidth == 471.5);
    assert_read(read_as(state, TEST_NCCL, RANK RANK END("3 FAILED"), 1), OUTCOME_FAULT,
                "NCCL's all-reduce gave wrong sums");
    assert_read(read_as(state, TEST_NCCL_PAIR, RANK END("0 OK") RANK END("0 OK"), 0), OUTCOME_SKIPPED,
                "The all-reduce did not join all 2 GPUs in one run");
}

static void rdma_is_as_fast_as_its_slowest_adapter(void **state) {
    Measurement read = read_as(state, TEST_RDMA, "Adapter: a\n" ROW("391.2") "Adapter: b\n" ROW("97.5"), 0);
    assert_read(read, OUTCOME_SOUND, "b");
    assert_true(read.bandwidth == 97.5);
    assert_read(read_as(state, TEST_RDMA, "Adapter: a\n" ROW("391.2") "Adapter: b\nCompletion with error", 1),
                OUTCOME_ERROR, "ib_write_bw gave no result: Completion with error");
    assert_int_equal(read_as(state, TEST_RDMA, "Adapter: a\n" ROW("nan"), 0).outcome, OUTCOME_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(dcgm_of_both_generations_is_read),
        SCRATCH_TEST(a_failure_of_the_set_up_is_a_warning),
        SCRATCH_TEST(a_failure_to_run_is_neither_a_pass_nor_a_fault),
        SCRATCH_TEST(an_all_reduce_counts_only_with_every_gpu_and_the_right_sums),
        SCRATCH_TEST(rdma_is_as_fast_as_its_slowest_adapter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
