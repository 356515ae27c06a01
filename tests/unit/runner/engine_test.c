#include "support/database.h"

#include <string.h>

#include "db/db.h"
#include "model/operations/output.h"
#include "runner/engine/engine.h"

static int first_runs;
static bool (*second_step)(Run *run);

static bool first(Run *run) {
    assert_null(run->blueprint);
    first_runs++;
    return true;
}

static bool second(Run *run) {
    return !second_step || second_step(run);
}

static const Step STEPS[] = {{"first", "First", first}, {"second", "Second", second}, {"third", "Third", first}};
static const Kind KIND = {.name = "trial", .steps = STEPS, .step_count = COUNT_OF(STEPS), .advice = "Try again."};

static Id queue_trial(Context *ctx, bool (*step)(Run *run)) {
    first_runs = 0;
    second_step = step;
    return operation_queue(ctx, &(OperationRequest){.kind = "trial", .title = "Trial", .cancellable = true});
}

// As the runner does it: the claim is made on one connection, and the work is done on another.
static bool take_turn(Context *ctx, const Kind *kind, Claim *claim) {
    assert_true(queue_claim(ctx, claim));
    return engine_perform(database_other_context(ctx), claim, operation_get(ctx, claim->operation_id), kind);
}

static void assert_states(Context *ctx, Id id, OperationState state, const char *steps) {
    assert_int_equal(operation_get(ctx, id)->state, state);
    TextList found = db_texts(ctx, "select state from operation_steps order by position", NO_PARAMS);
    assert_string_equal(text_join(ctx->arena, found, " "), steps);
}

static bool wait_an_hour(Run *run) {
    return run_wait(run, HOUR_MS);
}

static void a_waiting_step_is_done_again_at_its_time(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, wait_an_hour);
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_states(ctx, id, OPERATION_WAITING, "succeeded waiting pending");
    assert_false(queue_claim(ctx, &claim));

    second_step = NULL;
    db_run(ctx, "update operations set wake_at = now()", NO_PARAMS);
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_states(ctx, id, OPERATION_SUCCEEDED, "succeeded succeeded succeeded");
    assert_int_equal(first_runs, 2);
}

static void cancel_does_not_wait_for_that_time(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, wait_an_hour);
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_true(operation_cancel(ctx, operation_get(ctx, id)));
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_states(ctx, id, OPERATION_CANCELLED, "succeeded cancelled skipped");
}

static bool find_nothing_to_do(Run *run) {
    return run_end_as_needless(run, "The worker is gone.");
}

static bool count_success(Context *ctx, Id cluster_id) {
    first_runs += 10;
    return !failed(ctx) && !cluster_id;
}

static void a_needless_operation_succeeds_without_its_later_steps(void **state) {
    Context *ctx = *state;
    Claim claim;
    Kind kind = KIND;
    kind.undo = (Step){"undo", "Undo", first};
    kind.succeeded = count_success;
    Id id = queue_trial(ctx, find_nothing_to_do);
    assert_true(take_turn(ctx, &kind, &claim));
    assert_states(ctx, id, OPERATION_SUCCEEDED, "succeeded succeeded skipped");
    assert_string_equal(operation_steps(ctx, id, false).items[1].note, "The worker is gone.");
    assert_int_equal(first_runs, 11);
}

static bool fail_with_noise(Run *run) {
    return fail(run->ctx, ERROR_EXTERNAL, "\033[31mdisk\a full\xff");
}

static void a_failure_names_its_step_and_is_printable(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, fail_with_noise);
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_states(ctx, id, OPERATION_FAILED, "succeeded failed skipped");
    assert_string_equal(operation_get(ctx, id)->error, "\"Second\" failed: disk full\uFFFD");
    assert_string_equal(operation_get(ctx, id)->advice, "Try again.");
}

static bool undo_and_lose_claim(Run *run) {
    return fail(run->ctx, ERROR_UNAVAILABLE, "The database is gone");
}

static void undoing_a_failure_outlives_its_runner(void **state) {
    Context *ctx = *state;
    Claim claim;
    Kind kind = KIND;
    kind.undo = (Step){"undo", "Undo", undo_and_lose_claim};
    Id id = queue_trial(ctx, fail_with_noise);
    assert_false(take_turn(ctx, &kind, &claim));
    assert_true(queue_hand_back(ctx, &claim));

    second_step = NULL;
    kind.undo.perform = first;
    assert_true(take_turn(ctx, &kind, &claim));
    assert_states(ctx, id, OPERATION_FAILED, "succeeded failed skipped succeeded");
    assert_non_null(strstr(operation_get(ctx, id)->error, "disk full"));
}

static bool cancel_behind_shield(Run *run) {
    Claim claim = *run->claim;
    assert_true(run_shield(run));
    assert_true(operation_cancel(run->ctx, run->operation));
    assert_true(queue_renew(run->ctx, &claim));
    assert_false(claim.cancel_requested);
    return run_shield(run);
}

static void a_shield_puts_cancel_off_until_the_next(void **state) {
    Context *ctx = *state;
    Claim claim;
    Kind kind = KIND;
    kind.undo = (Step){"undo", "Undo", first};
    Id id = queue_trial(ctx, cancel_behind_shield);
    assert_true(take_turn(ctx, &kind, &claim));
    assert_true(take_turn(ctx, &kind, &claim));
    assert_states(ctx, id, OPERATION_CANCELLED, "succeeded cancelled skipped succeeded");
}

static bool print_too_much(Run *run) {
    Buffer output = {.arena = run->ctx->arena};
    while (output.size < 10 * STEP_OUTPUT_LIMIT)
        buffer_add_bytes(&output, "noise\r\0\n", 8);
    buffer_add(&output, "the end");
    return step_log_output(run->ctx, run->place, "worker-1", 0, buffer_bytes(&output));
}

static void only_the_end_of_a_long_output_is_kept(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, print_too_much);
    assert_true(take_turn(ctx, &KIND, &claim));
    const char *output = step_output_text(ctx, operation_steps(ctx, id, true).items[1].outputs.items, ROLE_ADMIN);
    assert_true(text_starts_with(output, "[...] ") && text_ends_with(output, "\nthe end"));
    assert_true(strlen(output) < 2 * STEP_OUTPUT_LIMIT);
}

static bool lose_the_database(Run *run) {
    return fail(run->ctx, ERROR_UNAVAILABLE, "gone");
}

static void a_step_that_keeps_crashing_fails_in_the_end(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, lose_the_database);
    for (int crashes = 0; crashes < ENGINE_INTERRUPTION_LIMIT; crashes++) {
        assert_false(take_turn(ctx, &KIND, &claim));
        queue_abandon(ctx, &claim);
        db_run(ctx, "update operations set resume_after = now()", NO_PARAMS);
    }
    assert_true(take_turn(ctx, &KIND, &claim));
    assert_states(ctx, id, OPERATION_FAILED, "succeeded failed skipped");
    assert_non_null(strstr(operation_get(ctx, id)->error, "interrupted 5 times"));
    assert_int_equal(first_runs, 1);
}

static void an_unknown_kind_fails(void **state) {
    Context *ctx = *state;
    Claim claim;
    Id id = queue_trial(ctx, NULL);
    assert_true(take_turn(ctx, NULL, &claim));
    assert_states(ctx, id, OPERATION_FAILED, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_waiting_step_is_done_again_at_its_time),
        DATABASE_TEST(a_needless_operation_succeeds_without_its_later_steps),
        DATABASE_TEST(undoing_a_failure_outlives_its_runner),
        DATABASE_TEST(a_shield_puts_cancel_off_until_the_next),
        DATABASE_TEST(cancel_does_not_wait_for_that_time),
        DATABASE_TEST(a_failure_names_its_step_and_is_printable),
        DATABASE_TEST(only_the_end_of_a_long_output_is_kept),
        DATABASE_TEST(a_step_that_keeps_crashing_fails_in_the_end),
        DATABASE_TEST(an_unknown_kind_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
