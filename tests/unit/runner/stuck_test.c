// The database refuses an operation's end, or a slow transaction holds its row.
#include "support/database.h"

#include <string.h>

#include "db/db.h"
#include "runner/engine/engine.h"

enum {
    CLAIM_LIMIT = 3 * ENGINE_INTERRUPTION_LIMIT
};

static bool succeed(Run *run) {
    return !failed(run->ctx);
}

static bool break_down(Run *run) {
    return fail(run->ctx, ERROR_EXTERNAL, "disk full");
}

static bool refuse_end(Context *ctx, Id cluster_id) {
    return db_run(ctx, "select 1 / $1::integer", PARAMS(DB_INT(cluster_id)));
}

static const Step GOOD[] = {{"only", "Only", succeed}};
static const Step BAD[] = {{"only", "Only", break_down}};
static const Kind UNRECORDED = {
    .name = "trial", .steps = GOOD, .step_count = 1, .succeeded = refuse_end, .stopped = refuse_end};

static Id queue_trial(Context *ctx) {
    return operation_queue(ctx, &(OperationRequest){.kind = "trial", .title = "Trial", .cancellable = true});
}

static bool take_turn(Context *ctx, const Kind *kind) {
    Claim claim;
    db_run(ctx, "update operations set resume_after = now()", NO_PARAMS);
    assert_true(queue_claim(ctx, &claim));
    if (engine_perform(database_other_context(ctx), &claim, operation_get(ctx, claim.operation_id), kind))
        return true;
    queue_abandon(ctx, &claim);
    return false;
}

static void assert_fails_in_the_end(Context *ctx, const Kind *kind, const char *error) {
    Id id = queue_trial(ctx);
    for (int claims = 0; !take_turn(ctx, kind); claims++)
        assert_true(claims < CLAIM_LIMIT);
    assert_int_equal(operation_get(ctx, id)->state, OPERATION_FAILED);
    assert_non_null(strstr(operation_get(ctx, id)->error, error));
}

static void a_success_that_cannot_be_recorded_fails_in_the_end(void **state) {
    assert_fails_in_the_end(*state, &UNRECORDED, "Its steps succeeded. Its end could not be recorded");
}

static void so_does_a_failure_whose_undo_succeeds(void **state) {
    Kind kind = UNRECORDED;
    kind.steps = BAD;
    kind.undo = GOOD[0];
    assert_fails_in_the_end(*state, &kind, "disk full");
}

static void so_does_one_whose_steps_cannot_be_listed(void **state) {
    db_run(*state, "alter table operation_steps add check (name <> 'only')", NO_PARAMS);
    assert_fails_in_the_end(*state, &UNRECORDED, "could not be recorded");
}

static void cancel_ends_one_whose_end_cannot_be_recorded(void **state) {
    Context *ctx = *state;
    Id id = queue_trial(ctx);
    assert_false(take_turn(ctx, &UNRECORDED));
    assert_true(operation_cancel(ctx, operation_get(ctx, id)));
    assert_true(take_turn(ctx, &UNRECORDED));
    assert_int_equal(operation_get(ctx, id)->state, OPERATION_CANCELLED);
}

// Waiting for a lock fails this context.
static Context *impatient(Context *ctx) {
    Context *other = database_other_context(ctx);
    db_run_script(other, "set lock_timeout = '100ms'");
    return other;
}

static void a_slow_transaction_of_an_operation_does_not_hold_up_its_runner(void **state) {
    Context *runner = impatient(*state);
    Context *child = database_other_context(*state);
    Claim claim;
    queue_trial(runner);
    assert_true(queue_claim(runner, &claim));
    queue_fence(child, &claim);
    db_begin(child);
    assert_true(queue_renew(runner, &claim));
    assert_false(queue_hand_back(runner, &claim));
    assert_false(queue_abandon(runner, &claim));
    assert_not_failed(runner);
    assert_true(db_end(child));
    assert_true(queue_hand_back(runner, &claim));
    assert_true(queue_claim(runner, &claim));
    assert_int_equal(claim.interruptions, 0);
}

static void nor_does_a_runner_that_froze_while_it_claimed(void **state) {
    Context *runner = impatient(*state);
    Context *frozen = database_other_context(*state);
    Claim claim;
    db_begin(frozen);
    assert_false(queue_claim(frozen, &claim));
    queue_trial(runner);
    assert_false(queue_claim(runner, &claim));
    assert_not_failed(runner);
    assert_true(db_end(frozen));
    assert_true(queue_claim(runner, &claim));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_success_that_cannot_be_recorded_fails_in_the_end),
        DATABASE_TEST(so_does_a_failure_whose_undo_succeeds),
        DATABASE_TEST(so_does_one_whose_steps_cannot_be_listed),
        DATABASE_TEST(cancel_ends_one_whose_end_cannot_be_recorded),
        DATABASE_TEST(a_slow_transaction_of_an_operation_does_not_hold_up_its_runner),
        DATABASE_TEST(nor_does_a_runner_that_froze_while_it_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
