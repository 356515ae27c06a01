#include "runner/engine/engine.h"

#include <inttypes.h>

#include "base/log.h"
#include "db/db.h"
#include "model/operations/output.h"
#include "remote/step_script.h"

#define RECORDING_ADVICE "An operator finds the cause in the logs of the runner and of Postgres. Then retry."

// Ends the operation in one transaction with the kind's `succeeded` or `stopped`, so that no crash can leave a finished
// operation whose cluster still has the old status.
static bool record_end(Run *run, const Kind *kind, OperationState state, Failure failure) {
    Context *ctx = run->ctx;
    bool (*outcome)(Context *, Id) = state == OPERATION_SUCCEEDED ? kind->succeeded : kind->stopped;
    failure.advice = state == OPERATION_FAILED ? text_or(failure.advice, kind->advice) : NULL;
    log_info("operation %" PRId64 ": %s", run->operation->id, text_or(failure.error, operation_state_name(state)));
    db_begin(ctx);
    if (outcome)
        outcome(ctx, run->operation->cluster_id);
    if (run->needless_because)
        step_log_note(ctx, run->place, run->needless_because);
    if (run->is_undoing)
        step_log_succeed(ctx, run->place);
    step_log_stop(ctx, run->operation->id, state);
    queue_finish(ctx, run->claim, state, failure);
    return db_end(ctx);
}

// The last resort where even the end cannot be recorded. It leaves out the kind's callback, which may be what fails: an
// operation that never ends would keep its cluster's turn for ever.
static bool give_up(Run *run, OperationState state, const char *error) {
    Context *ctx = run->ctx;
    log_error("operation %" PRId64 ": %s", run->operation->id, error);
    error_take(ctx);
    step_log_stop(ctx, run->operation->id, state);
    error_take(ctx);
    return queue_finish(ctx, run->claim, state, (Failure){.error = error, .advice = RECORDING_ADVICE});
}

// Where the end cannot be recorded this gives false, and the next claim tries again. Once the interruptions reach their
// limit, or after Cancel, it ends the operation as failed or cancelled instead, and names the cause.
static bool finish(Run *run, const Kind *kind, OperationState state, Failure failure) {
    Context *ctx = run->ctx;
    const Claim *claim = run->claim;
    if (record_end(run, kind, state, failure))
        return true;
    if (claim->interruptions < (claim->cancel_requested ? 1 : ENGINE_INTERRUPTION_LIMIT))
        return false;
    const char *cause = step_log_printable(ctx->arena, bytes_of(error_take(ctx).message), STEP_OUTPUT_LIMIT);
    const char *story =
        state == OPERATION_SUCCEEDED ? "Its steps succeeded" : text_or(failure.error, "It was cancelled");
    const char *error = text_format(ctx->arena, "%s. Its end could not be recorded: %s", story, cause);
    state = claim->cancel_requested ? OPERATION_CANCELLED : OPERATION_FAILED;
    return record_end(run, kind, state, (Failure){.error = error, .advice = RECORDING_ADVICE}) ||
           give_up(run, state, error);
}

// Takes the context's failure.
static Failure describe_failure(Run *run, const Step *step) {
    Arena *arena = run->ctx->arena;
    const char *cause = step_log_printable(arena, bytes_of(error_take(run->ctx).message), STEP_OUTPUT_LIMIT);
    if (!run->culprits) {
        step_log_output(run->ctx, run->place, "", 1, bytes_of(cause));
        const char *error = text_format(arena, "\"%s\" failed: %s", step->title, cause);
        return (Failure){error, error, run->advice};
    }
    const char *place = text_format(arena, "\"%s\" failed on %s", step->title, run->culprits);
    return (Failure){run->plain_cause ? text_format(arena, "%s: %s", place, run->plain_cause) : place,
                     text_format(arena, "%s: %s", place, cause), run->advice};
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

static bool read_wanted_state(Run *run, const Kind *kind) {
    Context *ctx = run->ctx;
    const Operation *operation = operation_get(ctx, run->operation->id);
    if (!operation || !(run->parameters = json_parse(ctx, bytes_of(operation->parameters))))
        return false;
    if (!operation->cluster_id)
        return true;
    TextList targets = kind->has_targets ? json_get_texts(ctx->arena, run->parameters, "nodes") : (TextList){0};
    return (run->blueprint = blueprint_load_for(ctx, operation->cluster_id, targets)) != NULL;
}

// Reads the wanted state afresh, since an earlier step or a request may have changed it. A step that has set `wake_at`
// is waiting and has not failed, even where it returns false, as it does after `run_shield`.
static bool perform_step(Run *run, const Kind *kind, const Step *step, bool is_resumed_too_often) {
    Context *ctx = run->ctx;
    ctx->now = clock_now();
    if (!step_log_begin(ctx, run->place))
        return false;
    if (is_resumed_too_often)
        return fail(ctx, ERROR_EXTERNAL, "It was interrupted %d times in a row. The runner's log may say why.",
                    run->claim->interruptions);
    return read_wanted_state(run, kind) && (step->perform(run) || run->wake_at) && !failed(ctx);
}

// Ends an operation that has failed, or was cancelled (`failure` is then empty). Scripts that still run on nodes are
// stopped first, or they would work against the undo. The failure is stored before the undo starts, so that after a
// crash the next claim goes on undoing and does not resume the steps.
static bool undo_and_finish(Run *run, const Kind *kind, Failure failure, bool is_resumed_too_often) {
    Context *ctx = run->ctx;
    OperationState state = failure.error ? OPERATION_FAILED : OPERATION_CANCELLED;
    if (!step_script_stop_all(run)) {
        if (failed_fatally(ctx))
            return false;
        log_error("operation %" PRId64 ": %s", run->operation->id, error_take(ctx).message);
    }
    if (!kind->undo.perform)
        return finish(run, kind, state, failure);
    Run undoing = {.ctx = ctx,
                   .claim = run->claim,
                   .operation = run->operation,
                   .place = {run->operation->id, (int)kind->step_count},
                   .is_undoing = true};
    db_begin(ctx);
    if (failure.error && !run->operation->error)
        queue_note_failure(ctx, run->claim, failure);
    step_log_stop(ctx, run->operation->id, state);
    step_log_declare(ctx, undoing.place, kind->undo.name, kind->undo.title);
    if (!db_end(ctx))
        return false;
    // The undo succeeds only with the operation's end, so that failures to record that are counted.
    if (perform_step(&undoing, kind, &kind->undo, is_resumed_too_often))
        return finish(&undoing, kind, state, failure);
    if (ctx->error.kind == ERROR_UNAVAILABLE)
        return false;
    Failure second = describe_failure(&undoing, &kind->undo);
    failure.error = text_format(ctx->arena, "%s. Then %s", text_or(failure.error, "It was cancelled"), second.error);
    failure.in_full =
        text_format(ctx->arena, "%s. Then %s", text_or(failure.in_full, "It was cancelled"), second.in_full);
    return finish(run, kind, OPERATION_FAILED, failure);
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
                      (Failure){.error = text_format(ctx->arena, "This runner does not know operations of the kind %s",
                                                     operation->kind)});
    if (claim->interruptions >= 2 * ENGINE_INTERRUPTION_LIMIT)
        return give_up(&run, OPERATION_FAILED, "Its progress could not be recorded, however often that was tried");
    bool is_resumed_too_often = claim->interruptions >= ENGINE_INTERRUPTION_LIMIT;
    if (operation->error) {
        Failure stored = {operation->error, operation_error(ctx, operation, ROLE_OPERATOR), operation->advice};
        return undo_and_finish(&run, kind, stored, is_resumed_too_often);
    }
    size_t first = declare_steps(&run, kind);
    if (failed(ctx))
        return false;
    run.place = (StepPlace){operation->id, (int)first};
    if (claim->cancel_requested && first < kind->step_count)
        return undo_and_finish(&run, kind, (Failure){0}, is_resumed_too_often);
    for (size_t i = first; i < kind->step_count; i++) {
        if (is_omitted(&run, kind, i))
            continue;
        run.place = (StepPlace){operation->id, (int)i};
        if (!perform_step(&run, kind, &kind->steps[i], is_resumed_too_often))
            return ctx->error.kind != ERROR_UNAVAILABLE &&
                   undo_and_finish(&run, kind, describe_failure(&run, &kind->steps[i]), false);
        if (run.wake_at)
            return begin_waiting(&run);
        // The step succeeds only with the operation, so that after a crash it is asked again.
        if (run.needless_because)
            break;
        step_log_succeed(ctx, run.place);
    }
    return !failed(ctx) && finish(&run, kind, OPERATION_SUCCEEDED, (Failure){0});
}
