#include "support/scratch.h"

#include <string.h>

#include "base/process.h"

static void passes_input_and_keeps_the_streams_apart(void **state) {
    Process process = {.arguments = ARGUMENTS("sh", "-c", "cat; echo $WORD >&2; exit 3"), .input = bytes_of("in")};
    Context *ctx = *state;
    text_list_add(ctx->arena, &process.environment, "WORD=complaint");
    assert_false(process_run(ctx, &process));
    assert_string_equal(process.output.data, "in");
    assert_string_equal(ctx->error.message, "sh exited with 3: complaint");
}

static void keeps_the_end_of_long_output(void **state) {
    Process process = {.arguments = ARGUMENTS("seq", "100000"), .output_limit = 13};
    assert_true(process_run(*state, &process));
    assert_true(process.truncated);
    assert_string_equal(process.output.data, "99999\n100000\n");
}

static void ends_endless_output_at_the_time_limit(void **state) {
    Process process = {.arguments = ARGUMENTS("yes"), .timeout_ms = 100};
    assert_false(process_run(*state, &process));
    assert_true(process.timed_out);
    assert_true(process.output.size <= PROCESS_OUTPUT_LIMIT);
}

static void names_a_missing_program(void **state) {
    Context *ctx = *state;
    assert_false(process_run(ctx, &(Process){.arguments = ARGUMENTS("no-such-program")}));
    assert_non_null(strstr(ctx->error.message, "Cannot run no-such-program"));
}

static void runs_more_than_fit_at_once(void **state) {
    Context *ctx = *state;
    const char *const *cat = ARGUMENTS("cat");
    Process processes[9];
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        processes[i] = (Process){.arguments = cat, .input = bytes_of(text_format(ctx->arena, "%zu", i))};
    assert_true(process_run_all(ctx, processes, COUNT_OF(processes), 2, NULL));
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        assert_string_equal(processes[i].output.data, processes[i].input.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(passes_input_and_keeps_the_streams_apart),
        SCRATCH_TEST(keeps_the_end_of_long_output),
        SCRATCH_TEST(ends_endless_output_at_the_time_limit),
        SCRATCH_TEST(names_a_missing_program),
        SCRATCH_TEST(runs_more_than_fit_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
