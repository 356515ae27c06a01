#include "model/access/audit.h"

#include "db/db.h"
#include "model/network/firewall.h"
#include "model/operations/operation.h"
#include "model/operations/task.h"
#include "support/billed.h"
#include "support/database.h"

static const Cluster *a_cluster(Context *ctx) {
    billed_set_up(ctx, "2030-01-20T00:00:00Z", "1000000", "8");
    const Cluster *cluster = billed_run(ctx, "trainer", (OrderRequest){.workers = 1});
    db_run(ctx, "insert into nodes (cluster_id, name, is_controller, ssh_route) values ($1, 'head', true, '{}')",
           PARAMS(DB_INT(cluster->id)));
    return cluster;
}

static Id queue(Context *ctx, const Cluster *cluster) {
    return operation_queue(ctx, &(OperationRequest){.kind = "kit",
                                                    .title = "Work",
                                                    .project_id = cluster->project_id,
                                                    .cluster_id = cluster->id,
                                                    .cancellable = true});
}

static void finish(Context *ctx, Id operation, const char *state, const char *error) {
    db_run(ctx, "update operations set state = $2, error = $3 where id = $1", PARAMS(DB_INT(operation), state, error));
}

static void assert_outcome(Context *ctx, const char *action, const char *outcome, const char *reason) {
    int64_t total;
    AuditEntryList entries = audit_log_list(ctx, &(AuditFilter){.action = action}, &(Listing){.limit = 1}, &total);
    assert_not_failed(ctx);
    assert_int_equal(entries.count, 1);
    assert_string_equal(text_or(entries.items->outcome, ""), outcome);
    assert_string_equal(text_or(entries.items->outcome_reason, ""), reason);
}

static void an_entry_needs_all_of_its_operations_and_outlives_them(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = a_cluster(ctx);
    static const char *const CASES[][4] = {{"succeeded", "succeeded", "succeeded", ""},
                                           {"failed", "succeeded", "failed", "Work on trainer: No answer"},
                                           {"cancelled", "failed", "failed", "Work on trainer: No answer"},
                                           {"succeeded", "cancelled", "cancelled", "Work on trainer: No answer"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        db_begin(ctx);
        Id first = queue(ctx, cluster);
        audit_record(ctx, 0, "test.both", "", NULL);
        audit_record_done(ctx, 0, "test.done", "", NULL);
        Id second = queue(ctx, cluster);
        db_end(ctx);
        assert_outcome(ctx, "test.both", "pending", "");
        finish(ctx, first, CASES[i][0], "No answer");
        if (text_equal(CASES[i][0], "succeeded"))
            assert_outcome(ctx, "test.both", "pending", "");
        finish(ctx, second, CASES[i][1], "No answer");
        db_run(ctx, "delete from operations where kind = 'kit'", NO_PARAMS);
        assert_outcome(ctx, "test.both", CASES[i][2], CASES[i][3]);
        assert_outcome(ctx, "test.done", "succeeded", "");
    }
    audit_record(ctx, 0, "test.alone", "", NULL);
    assert_outcome(ctx, "test.alone", "", "");
}

static void an_operation_that_is_shared_or_done_at_once_counts(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = a_cluster(ctx);
    Id shared = firewall_change_cluster(ctx, cluster->project_id, cluster->id);
    db_begin(ctx);
    audit_record(ctx, 0, "test.shared", "", NULL);
    assert_int_equal(firewall_change_cluster(ctx, cluster->project_id, cluster->id), shared);
    db_end(ctx);
    finish(ctx, shared, "succeeded", NULL);
    assert_outcome(ctx, "test.shared", "succeeded", "");

    db_begin(ctx);
    audit_record(ctx, 0, "test.at_once", "", NULL);
    operation_record_done(ctx, queue(ctx, cluster), "kit", "Done");
    db_end(ctx);
    assert_outcome(ctx, "test.at_once", "succeeded", "");
}

static void a_cancel_succeeds_only_if_it_stops_the_operation(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = a_cluster(ctx);
    Id stopped = queue(ctx, cluster);
    operation_cancel(ctx, operation_get(ctx, stopped));
    assert_outcome(ctx, "operation.cancel", "pending", "");
    finish(ctx, stopped, "cancelled", NULL);
    assert_outcome(ctx, "operation.cancel", "succeeded", "");

    Id too_quick = queue(ctx, cluster);
    operation_cancel(ctx, operation_get(ctx, too_quick));
    finish(ctx, too_quick, "succeeded", NULL);
    assert_outcome(ctx, "operation.cancel", "failed", "Work on trainer succeeded before it could be stopped");
}

static void a_project_does_not_learn_why_work_failed_in_another(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = a_cluster(ctx);
    db_begin(ctx);
    audit_record(ctx, db_int(ctx, "insert into projects (name) values ('second') returning id", NO_PARAMS),
                 "test.other", "", NULL);
    audit_record(ctx, cluster->project_id, "test.own", "", NULL);
    Id operation = queue(ctx, cluster);
    db_end(ctx);
    finish(ctx, operation, "failed", "No answer");
    assert_outcome(ctx, "test.other", "failed", "It was not done on a cluster of another project");
    assert_outcome(ctx, "test.own", "failed", "Work on trainer: No answer");
}

static const Task *ask(Context *ctx, const Cluster *cluster) {
    db_begin(ctx);
    const Task *task = task_start(
        ctx, &(TaskRequest){.cluster_id = cluster->id, .roles = NODE_CONTROLLER, .script = "a.sh", .changes = true});
    audit_record(ctx, 0, "test.task", "", NULL);
    db_end(ctx);
    assert_outcome(ctx, "test.task", "pending", "");
    return task;
}

static void no_task_leaves_its_entry_pending(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = a_cluster(ctx);
    task_finish(ctx, ask(ctx, cluster), (TaskEnd){.error = "Refused"});
    db_run(ctx, "delete from tasks", NO_PARAMS);
    assert_outcome(ctx, "test.task", "failed", "Refused");

    task_finish(ctx, ask(ctx, cluster), (TaskEnd){.error = "Too slow", .in_doubt = true});
    assert_outcome(ctx, "test.task", "unknown", "Too slow");

    const char *unanswered = "Socket timed out on send/recv operation for job 5";
    task_finish(ctx, ask(ctx, cluster), (TaskEnd){.error = unanswered});
    assert_outcome(ctx, "test.task", "unknown", unanswered);

    ask(ctx, cluster);
    db_run(ctx, "update tasks set deadline = now()", NO_PARAMS);
    assert_outcome(ctx, "test.task", "failed", "No runner took this in time, so nothing was done");

    ask(ctx, cluster);
    db_run(ctx, "update tasks set state = 'running', deadline = now() where state = 'queued'", NO_PARAMS);
    assert_outcome(ctx, "test.task", "unknown", "The runner stopped meanwhile, so the outcome is unknown");

    ask(ctx, cluster);
    db_run(ctx, "delete from tasks", NO_PARAMS);
    assert_outcome(ctx, "test.task", "unknown", "The task was dropped before its end was recorded");
}

int main(void) {
    const struct CMUnitTest tests[] = {DATABASE_TEST(an_entry_needs_all_of_its_operations_and_outlives_them),
                                       DATABASE_TEST(an_operation_that_is_shared_or_done_at_once_counts),
                                       DATABASE_TEST(a_cancel_succeeds_only_if_it_stops_the_operation),
                                       DATABASE_TEST(a_project_does_not_learn_why_work_failed_in_another),
                                       DATABASE_TEST(no_task_leaves_its_entry_pending)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
