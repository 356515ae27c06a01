#include "support/database.h"

#include "db/db.h"
#include "model/nodes/head_swap.h"
#include "model/operations/queue.h"

static Id add_cluster(Context *ctx, const char *name) {
    return db_int(ctx,
                  "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at) "
                  "select p.id, $1, 'running', plans.id, images.id, 1, users.id, now() "
                  "from projects p, plans, images, users limit 1 returning id",
                  PARAMS(name));
}

static Id add_operation(Context *ctx, Id cluster_id) {
    return operation_queue(ctx, &(OperationRequest){.kind = "trial", .title = "Trial", .cluster_id = cluster_id});
}

static Claim claim_expecting(Context *ctx, Id operation_id) {
    Claim claim;
    assert_true(queue_claim(ctx, &claim));
    assert_int_equal(claim.operation_id, operation_id);
    return claim;
}

static void assert_nothing_to_claim(Context *ctx) {
    Claim claim;
    assert_false(queue_claim(ctx, &claim));
    assert_not_failed(ctx);
}

static void a_cluster_has_one_operation_at_a_time_in_order(void **state) {
    Context *ctx = *state;
    Id cluster = add_cluster(ctx, "one");
    Id first = add_operation(ctx, cluster);
    Id second = add_operation(ctx, cluster);
    Id elsewhere = add_operation(ctx, add_cluster(ctx, "two"));
    Claim claim = claim_expecting(ctx, first);
    claim_expecting(ctx, elsewhere);
    assert_nothing_to_claim(database_other_context(ctx));
    queue_finish(ctx, &claim, OPERATION_SUCCEEDED, (Failure){0});
    assert_true(claim_expecting(ctx, second).fence > claim.fence);
}

static void a_waiting_operation_gives_up_its_turn(void **state) {
    Context *ctx = *state;
    Id cluster = add_cluster(ctx, "one");
    Id waiting = add_operation(ctx, cluster);
    Id quick = add_operation(ctx, cluster);
    Claim claim = claim_expecting(ctx, waiting);
    queue_wait(ctx, &claim, clock_now() + HOUR_MS);
    claim = claim_expecting(ctx, quick);
    db_run(ctx, "update operations set wake_at = now() where state = 'waiting'", NO_PARAMS);
    assert_nothing_to_claim(ctx);
    queue_finish(ctx, &claim, OPERATION_SUCCEEDED, (Failure){0});
    claim_expecting(ctx, waiting);
}

static Id add_replacement(Context *ctx, Id cluster_id) {
    return operation_queue(
        ctx, &(OperationRequest){.kind = "replace-controller", .title = "Replace", .cluster_id = cluster_id});
}

static void a_new_controller_goes_first_and_other_work_waits_until_it_has_its_state(void **state) {
    Context *ctx = *state;
    Id cluster = add_cluster(ctx, "one");
    db_run(ctx,
           "insert into nodes (cluster_id, name, is_controller, address) values ($1, 'controller', true, '10.0.0.1')",
           PARAMS(DB_INT(cluster)));
    Id other = add_operation(ctx, cluster);
    Claim claim = claim_expecting(ctx, add_replacement(ctx, cluster));
    assert_true(head_swap_begin(ctx, nodes_of_cluster(ctx, cluster).items));
    queue_finish(ctx, &claim, OPERATION_FAILED, (Failure){0});
    assert_nothing_to_claim(ctx);

    claim = claim_expecting(ctx, add_replacement(ctx, cluster));
    assert_true(head_swap_finish(ctx, cluster, NODE_CONTROLLER));
    queue_finish(ctx, &claim, OPERATION_SUCCEEDED, (Failure){0});
    claim_expecting(ctx, other);
}

static void a_runner_that_outsleeps_its_lease_can_write_no_more(void **state) {
    Context *ctx = *state;
    Context *stale = database_other_context(ctx);
    Id id = add_operation(ctx, add_cluster(ctx, "one"));
    Claim old = claim_expecting(stale, id);
    queue_fence(stale, &old);
    assert_true(db_run(stale, "update clusters set workers = 2", NO_PARAMS));

    db_run(ctx, "update operations set lease_until = now()", NO_PARAMS);
    Claim new = claim_expecting(ctx, id);
    assert_int_equal(new.interruptions, 1);
    assert_false(queue_renew(ctx, &old));
    assert_true(queue_renew(ctx, &new));
    assert_false(db_run(stale, "update clusters set workers = 3", NO_PARAMS));
    assert_int_equal(stale->error.kind, ERROR_UNAVAILABLE);
    assert_int_equal(db_int(ctx, "select workers from clusters", NO_PARAMS), 2);
}

static void a_dead_runner_loses_its_claim_before_the_lease_ends(void **state) {
    Context *ctx = *state;
    Id id = add_operation(ctx, 0);
    claim_expecting(database_other_context(ctx), id);
    assert_nothing_to_claim(ctx);
    db_run(ctx, "select pg_terminate_backend(claimant, 60000) from operations", NO_PARAMS);
    claim_expecting(ctx, id);
}

static void handing_back_is_no_interruption(void **state) {
    Context *ctx = *state;
    Id id = add_operation(ctx, 0);
    Claim claim = claim_expecting(ctx, id);
    queue_hand_back(ctx, &claim);
    assert_int_equal(claim_expecting(ctx, id).interruptions, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_cluster_has_one_operation_at_a_time_in_order),
        DATABASE_TEST(a_waiting_operation_gives_up_its_turn),
        DATABASE_TEST(a_new_controller_goes_first_and_other_work_waits_until_it_has_its_state),
        DATABASE_TEST(a_runner_that_outsleeps_its_lease_can_write_no_more),
        DATABASE_TEST(a_dead_runner_loses_its_claim_before_the_lease_ends),
        DATABASE_TEST(handing_back_is_no_interruption),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
