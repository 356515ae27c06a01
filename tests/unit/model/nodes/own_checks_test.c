// From what a worker says of its own checks to what people and the repair are told.
#include "db/db.h"
#include "model/nodes/node.h"
#include "model/nodes/node_health.h"
#include "model/nodes/node_kit.h"
#include "model/nodes/worker.h"
#include "runner/collector/node_answer.h"
#include "support/billed.h"
#include "support/database.h"

#define RAN "health-drains 1\nhealth-ran 50\n"
#define DISK "health-fault disk\t/tmp\t40\t50\tsure\tother\tnone\tstays\tIt is full\t-\n"
#define PORT(certainty, kind)                                                                                          \
    "health-fault port\tmlx5_0/1\t40\t50\t" certainty "\t" kind "\tmay-kill\tyields\tDown\tPolling\n"
#define XID "health-fault xid\t0000:01:00\t40\t50\tsure\thardware\tkills\tstays\tIt has XID 79\t-\n"
#define COUNT "health-fault gpu-count\tall\t40\t50\tsure\thardware\tmay-kill\tstays\tIt has 7\t-\n"

static Id cluster_id;

static Context *set_up(void **state) {
    Context *ctx = *state;
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "100000", "1");
    cluster_id = billed_run(ctx, "gpus", (OrderRequest){.workers = 1})->id;
    nodes_add_for_new_cluster(ctx, cluster_id, 1);
    return ctx;
}

// It booted a minute ago, and nvidia-smi finds its 8 GPUs.
static const Worker *worker_that_says(Context *ctx, const char *lines) {
    Arena *arena = ctx->arena;
    long long now = ctx->now / SECOND_MS;
    const char *text = text_format(arena, "began %lld\nended %lld\nboot a-1 0 60\n%s", now, now, lines);
    for (int gpu = 0; gpu < 8; gpu++)
        text = text_format(arena, "%ssmi %d, 0000:0%d:00.0, GPU-a, 0, 0, 1, 30, 70, H100\n", text, gpu, gpu);
    NodeQuestion question = {.asked_at = ctx->now, .heard_at = ctx->now, .has_gpus = true};
    NodeReading reading;
    assert_true(node_answer_parse(arena, &question, text, &(CpuTicks){0}, &reading));
    node_reading_store(ctx, db_int(ctx, "select id from nodes where is_worker", NO_PARAMS), &reading);
    const Worker *worker = worker_find(ctx, cluster_id, "worker-1");
    assert_not_failed(ctx);
    return worker;
}

static const char *overview_line(Context *ctx) {
    HealthCheckList checks = node_health_checks(ctx, cluster_id);
    return text_format(ctx->arena, "%s: %s", checks.items[checks.count - 1].verdict,
                       checks.items[checks.count - 1].detail);
}

static void sure_faults_come_worst_first(void **state) {
    Context *ctx = set_up(state);
    const Worker *worker = worker_that_says(ctx, RAN DISK PORT("sure", "hardware") "health-fault torn\tline\n");
    assert_int_equal(worker->health, HEALTH_NODE_FAULT);
    assert_int_equal(worker->node_faults.count, 2);
    const NodeFault *port = worker->node_faults.items;
    assert_true(port->is_hardware && port->harm == HARM_MAY_KILL && !port->bus);
    assert_string_equal(port->evidence, "Polling");
    assert_int_equal(port->since, ctx->now - 20 * SECOND_MS);
    assert_string_equal(node_faults_lasting(worker->node_faults)->what, "It is full");
    assert_string_equal(overview_line(ctx), "fault: worker-1: Down");

    worker = worker_that_says(ctx, RAN PORT("unsure", "hardware") PORT("sure", "starting") "health-failed clock\n");
    assert_int_equal(worker->node_faults.count, 0);
    assert_string_equal(overview_line(ctx), "warning: worker-1: could not check clock");
}

static void what_the_console_reads_itself_is_told_once(void **state) {
    Context *ctx = set_up(state);
    const Worker *worker = worker_that_says(ctx, RAN XID COUNT);
    assert_int_equal(worker->node_faults.count, 1);
    assert_string_equal(worker->node_faults.items[0].bus, "0000:01:00");
    assert_string_equal(worker->gpus.items[1].problem, "It has XID 79");
    assert_string_equal(node_health_checks(ctx, cluster_id).items[0].verdict, "fault");
    worker = worker_that_says(ctx, RAN XID COUNT "xid [40.0] NVRM: Xid (PCI:0000:01:00): 79, fell off\n");
    assert_int_equal(worker->health, HEALTH_XID_ERROR);
    assert_int_equal(worker->node_faults.count, 0);
}

static void checks_are_awaited_after_a_boot_but_not_for_ever(void **state) {
    Context *ctx = set_up(state);
    assert_false(worker_that_says(ctx, "")->awaits_own_checks);
    assert_false(worker_that_says(ctx, RAN)->awaits_own_checks);
    assert_true(worker_that_says(ctx, "health-drains 0\n")->awaits_own_checks);
    assert_string_equal(overview_line(ctx), "unknown: No data from 1 node");
    ctx->now += START_GRACE_MS;
    assert_false(worker_find(ctx, cluster_id, "worker-1")->awaits_own_checks);
}

static void the_prolog_waits_for_the_last_workers_kit(void **state) {
    Context *ctx = set_up(state);
    assert_true(node_kits_have_checks(ctx, cluster_id));
    Id id = db_int(ctx, "insert into workers_without_checks select id from nodes where is_worker returning node_id",
                   NO_PARAMS);
    assert_false(node_kits_have_checks(ctx, cluster_id));
    node_kit_set_current(ctx, id);
    assert_true(node_kits_have_checks(ctx, cluster_id));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(sure_faults_come_worst_first),
        DATABASE_TEST(what_the_console_reads_itself_is_told_once),
        DATABASE_TEST(checks_are_awaited_after_a_boot_but_not_for_ever),
        DATABASE_TEST(the_prolog_waits_for_the_last_workers_kit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
