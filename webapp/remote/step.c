#include "remote/step.h"

bool run_blame(Run *run, TextList nodes, const char *cause, const char *advice) {
    Arena *arena = run->ctx->arena;
    run->culprits = nodes.count ? nodes.items[0] : NULL;
    if (nodes.count > 1)
        run->culprits =
            text_format(arena, "%s and %s", nodes.items[0], text_count(arena, (int64_t)nodes.count - 1, "other node"));
    run->plain_cause = NULL;
    run->advice = advice;
    return fail(run->ctx, ERROR_EXTERNAL, "%s", cause);
}

bool run_forget_failure(Run *run) {
    if (failed_fatally(run->ctx))
        return false;
    error_take(run->ctx);
    run->culprits = run->plain_cause = run->advice = NULL;
    return true;
}

bool run_wait(Run *run, int64_t milliseconds) {
    run->wake_at = clock_now() + milliseconds;
    return true;
}

bool run_end_as_needless(Run *run, const char *why) {
    run->needless_because = why;
    return true;
}

// Where Cancel came first, the step waits for no time instead of failing. That gives up the claim, and the next claim
// sees Cancel and ends the operation as cancelled.
bool run_shield(Run *run) {
    if (queue_shield(run->ctx, run->claim))
        return true;
    run_wait(run, 0);
    return false;
}
