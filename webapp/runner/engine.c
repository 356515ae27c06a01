#include "runner/engine.h"

#include <inttypes.h>

#include "base/log.h"
#include "db/db.h"

bool run_blame(Run *run, TextList nodes, const char *cause, const char *advice) {
    Arena *arena = run->ctx->arena;
    run->culprits = nodes.count ? nodes.items[0] : NULL;
    if (nodes.count > 1)
        run->culprits =
            text_format(arena, "%s and %s", nodes.items[0], text_count(arena, (int64_t)nodes.count - 1, "other node"));
    run->advice = advice;
    return fail(run->ctx, ERROR_EXTERNAL, "%s", cause);
}

bool run_wait(Run *run, int64_t milliseconds) {
    run->wake_at = clock_now() + milliseconds;
    return true;
}

static bool finish(Run *run, const Kind *kind, OperationState state, const char *error) {
    Context *ctx = run->ctx;
    bool (*outcome)(Context *, Id) = state == OPERATION_SUCCEEDED ? kind->succeeded : kind->stopped;
    const char *advice = state == OPERATION_FAILED ? text_or(run->advice, kind->advice) : NULL;
    log_info("operation %" PRId64 ": %s", run->operation->id, text_or(error, operation_state_name(state)));
    db_begin(ctx);
    if (outcome)
        outcome(ctx, run->operation->cluster_id);
    if (state != OPERATION_SUCCEEDED)
        step_log_stop(ctx, run->operation->id, state);
    queue_finish(ctx, run->claim, state, error, advice);
    return db_end(ctx);
}

static bool finish_failed_step(Run *run, const Kind *kind, const Step *step) {
    Context *ctx = run->ctx;
    if (ctx->error.kind == ERROR_UNAVAILABLE)
        return false;
    const char *cause = step_log_printable(ctx->arena, bytes_of(error_take(ctx).message), STEP_OUTPUT_LIMIT);
    if (run->culprits)
        return finish(run, kind, OPERATION_FAILED,
                      text_format(ctx->arena, "\"%s\" failed on %s: %s", step->title, run->culprits, cause));
    step_log_output(ctx, run->place, "", 1, bytes_of(cause));
    return finish(run, kind, OPERATION_FAILED, text_format(ctx->arena, "\"%s\" failed: %s", step->title, cause));
}

static bool is_omitted(const Run *run, const Kind *kind, size_t position) {
    return kind->omits && kind->omits(run->ctx, run->operation->cluster_id, &kind->steps[position]);
}

// Gives the position of the first step that is still to be done.
static size_t declare_steps(Run *run, const Kind *kind) {
    size_t first = kind->step_count;
    db_begin(run->ctx);
    for (size_t i = kind->step_count; i-- > 0;)
        if (!is_omitted(run, kind, i) && step_log_declare(run->ctx, (StepPlace){run->operation->id, (int)i},
                                                          kind->steps[i].name, kind->steps[i].title))
            first = i;
    db_end(run->ctx);
    return first;
}

static bool perform_step(Run *run, const Step *step, bool is_resumed_too_often) {
    Context *ctx = run->ctx;
    ctx->now = clock_now();
    if (!step_log_begin(ctx, run->place))
        return false;
    if (is_resumed_too_often)
        return fail(ctx, ERROR_EXTERNAL, "It was interrupted %d times in a row. The runner's log may say why.",
                    run->claim->interruptions);
    if (run->operation->cluster_id && !(run->blueprint = blueprint_load(ctx, run->operation->cluster_id)))
        return false;
    return step->perform(run) && !failed(ctx);
}

static bool begin_waiting(Run *run) {
    db_begin(run->ctx);
    step_log_wait(run->ctx, run->place);
    queue_wait(run->ctx, run->claim, run->wake_at);
    return db_end(run->ctx);
}

bool engine_perform(Context *ctx, const Claim *claim, const Operation *operation, const Kind *kind) {
    Run run = {.ctx = ctx, .claim = claim, .operation = operation};
    queue_fence(ctx, claim);
    if (!kind)
        return finish(&run, &(Kind){.advice = "Run the same version of Drover on every host."}, OPERATION_FAILED,
                      text_format(ctx->arena, "This runner does not know operations of the kind %s", operation->kind));
    size_t first = declare_steps(&run, kind);
    if (failed(ctx))
        return false;
    if (claim->cancel_requested && first < kind->step_count)
        return finish(&run, kind, OPERATION_CANCELLED, NULL);
    for (size_t i = first; i < kind->step_count; i++) {
        if (is_omitted(&run, kind, i))
            continue;
        run.place = (StepPlace){operation->id, (int)i};
        if (!perform_step(&run, &kind->steps[i], claim->interruptions >= ENGINE_INTERRUPTION_LIMIT))
            return finish_failed_step(&run, kind, &kind->steps[i]);
        if (run.wake_at)
            return begin_waiting(&run);
        step_log_succeed(ctx, run.place);
    }
    return !failed(ctx) && finish(&run, kind, OPERATION_SUCCEEDED, NULL);
}
