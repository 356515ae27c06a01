#include "support/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "base/settings.h"
#include "providers/local/child.h"

static bool refuse(Context *ctx, const void *message) {
    return fail(ctx, ERROR_EXTERNAL, "%s", (const char *)message);
}

static bool delegate(Context *ctx, const void *message) {
    return child_run(ctx, refuse, message);
}

static bool run_shell(Context *ctx, const void *script) {
    return child_exec(ctx, ARGUMENTS("sh", "-c", script));
}

static bool stay(Context *ctx, const void *log_path) {
    if (!child_detach(ctx, "staying", log_path))
        return false;
    child_ready();
    return pause() == 0;
}

static void test_a_failure_comes_back_through_generations(void **state) {
    Context *ctx = *state;
    assert_false(child_run(ctx, delegate, "No room"));
    assert_string_equal(ctx->error.message, "No room");
}

static void test_a_program_is_judged_by_its_end(void **state) {
    Context *ctx = *state;
    assert_true(child_run(ctx, run_shell, "true"));
    assert_false(child_run(ctx, run_shell, "exit 3"));
    assert_string_equal(error_take(ctx).message, "The process exited with 3");
    assert_false(child_run(ctx, run_shell, "kill -9 $$"));
    assert_string_equal(error_take(ctx).message, "The process was ended by signal 9");
}

static void test_a_detached_child_stays_and_keeps_no_descriptor(void **state) {
    Context *ctx = *state;
    int ends[2];
    char byte;
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    Child child = child_start(ctx, stay, home_path(ctx, "log"));
    assert_true(child_await(ctx, child));
    close(ends[1]);
    ssize_t size = read(ends[0], &byte, 1);
    int watch = child_watch(child.pid);
    bool ended_early = child_ends_by(watch, 0);
    child_signal(watch, SIGKILL);

    assert_int_equal(size, 0);
    assert_false(ended_early);
    assert_true(child_ends_by(watch, clock_ticks_ms() + MINUTE_MS));
    assert_int_equal(waitpid(child.pid, NULL, 0), child.pid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_a_failure_comes_back_through_generations),
        SCRATCH_TEST(test_a_program_is_judged_by_its_end),
        SCRATCH_TEST(test_a_detached_child_stays_and_keeps_no_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
