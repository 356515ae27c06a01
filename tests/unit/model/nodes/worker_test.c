#include "model/nodes/worker.h"

#include "db/db.h"
#include "model/clusters/overview.h"
#include "model/monitoring/sampling.h"
#include "model/nodes/node.h"
#include "model/nodes/worker_action.h"
#include "model/nodes/worker_guard.h"
#include "support/billed.h"
#include "support/database.h"

static const Cluster *cluster;
static NodeReading reading;

// One idle worker whose reading, not yet stored, has 8 sound GPUs.
static Context *set_up(void **state) {
    Context *ctx = *state;
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "100000", "1");
    cluster = billed_run(ctx, "gpus", (OrderRequest){.workers = 1});
    nodes_add_for_new_cluster(ctx, cluster->id, 1);
    db_run(ctx,
           "with answered as (insert into snapshots select id, 'controller', $1, $1 from clusters)"
           " insert into slurm_nodes select cluster_id, name, 'IDLE', null, null, null, 1, 0, 1, 0, 8, 0, 0, null, '{}'"
           " from nodes where is_worker",
           PARAMS(DB_TIME(ctx->now)));
    db_run(ctx, "update nodes set ssh_route = '{}'", NO_PARAMS);
    reading = (NodeReading){.boot = "first", .gpu_source = "nvidia-smi"};
    for (int index = 0; index < 8; index++)
        *LIST_PUSH(ctx->arena, &reading.gpus) = (Gpu){.index = index, .bus = text_format(ctx->arena, "bus%d", index)};
    return ctx;
}

static void add_xid(Context *ctx, int number, const char *bus) {
    int64_t stamp = (int64_t)reading.xids.count;
    *LIST_PUSH(ctx->arena, &reading.xids) = (Xid){number, bus, stamp, ""};
}

static const Worker *read_worker(Context *ctx) {
    node_reading_store(ctx, db_int(ctx, "select id from nodes where is_worker", NO_PARAMS), &reading);
    const Worker *worker = worker_find(ctx, cluster->id, "worker-1");
    assert_not_failed(ctx);
    return worker;
}

static void each_gpu_has_its_own_worst_fault(void **state) {
    Context *ctx = set_up(state);
    read_worker(ctx);
    add_xid(ctx, 79, "bus7");
    add_xid(ctx, 13, "bus0");
    add_xid(ctx, 48, "bus3");
    add_xid(ctx, 95, "bus3");
    reading.gpus.items[1].fault = "needs a reset";
    reading.gpus.count = 6;
    const Worker *worker = read_worker(ctx);
    assert_int_equal(worker->health, HEALTH_XID_ERROR);
    assert_string_equal(worker->problem, "GPU 3 (bus3) has XID 48, Double-bit memory error; "
                                         "GPU 7 (bus7) has XID 79, GPU has fallen off the bus; "
                                         "GPU 1 (bus1) needs a reset; GPU 6 (bus6) is missing, 6 of 8 found");
    assert_int_equal(worker->gpus.items[0].health, HEALTH_HEALTHY);
    assert_int_equal(worker->gpus.items[1].health, HEALTH_GPU_ERROR);
    assert_int_equal(worker->gpus.items[6].health, HEALTH_MISSING_GPU);
    assert_int_equal(worker->gpus.items[7].health, HEALTH_XID_ERROR);
    assert_false(gpu_faults_concern(worker->gpu_faults, 0));
}

static void a_tool_that_fails_after_an_xid_blames_no_other_gpu(void **state) {
    Context *ctx = set_up(state);
    read_worker(ctx);
    add_xid(ctx, 79, "bus2");
    reading.gpu_fault = "nvidia-smi hangs";
    reading.gpus.count = 0;
    const Worker *worker = read_worker(ctx);
    assert_true(gpu_faults_concern(worker->gpu_faults, 2));
    assert_false(gpu_faults_concern(worker->gpu_faults, 0));
    assert_int_equal(worker->gpus.items[0].health, HEALTH_NO_DATA);
}

static void a_flood_on_one_gpu_hides_no_other(void **state) {
    Context *ctx = set_up(state);
    add_xid(ctx, 48, "bus5");
    for (int i = 0; i < XIDS_KEPT + 100; i++)
        add_xid(ctx, 119, "bus3");
    assert_int_equal(read_worker(ctx)->gpu_faults.count, 2);
    assert_int_equal(db_int(ctx, "select count(*) from xids", NO_PARAMS), XIDS_KEPT);
}

// A reading that many seconds after the last, which the guard then sees.
static const Worker *read_later(Context *ctx, int seconds) {
    ctx->now += (Time)seconds * SECOND_MS;
    db_run(ctx, "update snapshots set taken_at = $1, tried_at = $1", PARAMS(DB_TIME(ctx->now)));
    const Worker *worker = read_worker(ctx);
    worker_guard(ctx, cluster->id, worker_find(ctx, cluster->id, worker->name));
    assert_not_failed(ctx);
    return worker;
}

static bool is_held_after(Context *ctx, int seconds) {
    return worker_hold(ctx, read_later(ctx, seconds)) != NULL;
}

static void set_tool_fault(const char *fault) {
    reading.gpu_fault = fault;
    reading.gpus.count = fault ? 0 : 8;
}

static void gpus_that_are_late_after_a_boot_are_no_fault(void **state) {
    Context *ctx = set_up(state);
    reading.booted_at = ctx->now;
    reading.awaits_slurmd = true;
    set_tool_fault("nvidia-smi finds no GPU: No devices were found");
    assert_false(is_held_after(ctx, 20) || is_held_after(ctx, 25));
    set_tool_fault(NULL);
    reading.gpus.count = 4;
    assert_false(is_held_after(ctx, 10));
    reading.gpus.count = 8;
    reading.cuda_fault = "CUDA fails with error 802";
    const Worker *worker = read_later(ctx, 300);
    assert_int_equal(worker->health, HEALTH_REBOOTING);
    assert_string_equal(worker->problem, "It has booted, and waits for its GPUs. CUDA fails with error 802");
    assert_false(worker->gpus_are_sound || worker_hold(ctx, worker));
    reading.cuda_fault = NULL;
    reading.awaits_slurmd = false;
    assert_int_equal(read_later(ctx, 10)->health, HEALTH_HEALTHY);
}

static void gpus_that_never_come_are_held_with_the_cause(void **state) {
    Context *ctx = set_up(state);
    reading.booted_at = ctx->now;
    reading.cuda_fault = "CUDA fails with error 802";
    const Worker *worker = read_later(ctx, 600);
    assert_int_equal(worker->health, HEALTH_GPU_ERROR);
    assert_string_equal(worker_hold(ctx, worker), "CUDA fails with error 802");

    // Nor may a start that is stuck hide a fault for ever.
    reading.awaits_slurmd = true;
    assert_int_equal(read_later(ctx, 600)->health, HEALTH_GPU_ERROR);
}

static void an_xid_holds_from_the_start_until_another_boot(void **state) {
    Context *ctx = set_up(state);
    reading.booted_at = ctx->now;
    reading.awaits_slurmd = true;
    add_xid(ctx, 20034, "switch");
    reading.xids.items[0].text = "Fatal, Link 30 LTSSM Fault Up";
    assert_string_equal(worker_hold(ctx, read_later(ctx, 5)), "The NVSwitch at switch has SXid 20034");
    reading.awaits_slurmd = false;
    reading.xids.count = 0;
    assert_true(is_held_after(ctx, 60) && is_held_after(ctx, 86400));
    reading.boot = "second";
    reading.booted_at = ctx->now;
    reading.awaits_slurmd = true;
    assert_true(is_held_after(ctx, 10));
    reading.awaits_slurmd = false;
    assert_false(is_held_after(ctx, 10));
}

static void a_hold_on_the_tool_lifts_and_a_relapse_takes_longer(void **state) {
    Context *ctx = set_up(state);
    set_tool_fault("nvidia-smi hangs");
    assert_false(is_held_after(ctx, 0));
    assert_true(is_held_after(ctx, 10));
    db_run(ctx, "update slurm_nodes set state = 'IDLE+DRAIN', reason = 'Drover: GPU fault: nvidia-smi hangs'",
           NO_PARAMS);
    assert_non_null(worker_action_refusal(ctx, WORKER_RESUME, cluster, read_later(ctx, 10)));
    set_tool_fault(NULL);
    assert_null(worker_action_refusal(ctx, WORKER_RESUME, cluster, read_later(ctx, 10)));
    assert_true(is_held_after(ctx, 20));
    assert_false(is_held_after(ctx, 10));
    assert_true(db_exists(ctx, "select from tasks where inputs ->> 'lifts' = 'Drover: GPU fault: '", NO_PARAMS));

    reading.gpus.count = 7;
    assert_true(is_held_after(ctx, 10));
    reading.gpus.count = 8;
    assert_true(is_held_after(ctx, 10) && is_held_after(ctx, 110));
    reading.gpus.count = 7;
    assert_true(is_held_after(ctx, 5));
    reading.gpus.count = 8;
    assert_true(is_held_after(ctx, 10) && is_held_after(ctx, 110));
    assert_false(is_held_after(ctx, 10));
}

static void a_slow_tool_is_neither_a_fault_nor_a_recovery(void **state) {
    Context *ctx = set_up(state);
    reading.gpus.count = 0;
    reading.gpus_are_pending = true;
    assert_string_equal(read_later(ctx, 0)->problem, "nvidia-smi is slow to answer");
    reading.gpus.count = 8;
    reading.gpus_are_pending = false;
    read_later(ctx, 30);
    reading.gpus.count = 0;
    reading.gpus_are_pending = true;
    const Worker *worker = read_later(ctx, 30);
    assert_int_equal(worker->health, HEALTH_HEALTHY);
    assert_int_equal(worker->overall.utilisation, GPU_NO_DATA);
    assert_int_equal(read_later(ctx, 70)->health, HEALTH_NO_DATA);
    assert_false(is_held_after(ctx, 10));

    reading.gpus.count = 7;
    reading.gpus_are_pending = false;
    assert_true(is_held_after(ctx, 10));
    reading.gpus.count = 0;
    reading.gpus_are_pending = true;
    assert_true(is_held_after(ctx, 10) && is_held_after(ctx, 60));
}

static void health_overview_and_charts_agree_on_each_state(void **state) {
    static const struct {
        const char *state;
        bool works;
        const char *words;
    } CASES[] = {
        {"IDLE+DYNAMIC_NORM+RESERVED", true, "reserved"},
        {"MIXED+CLOUD", true, ""},
        {"IDLE+PLANNED", true, "planned for a waiting job"},
        {"ALLOCATED+COMPLETING+REBOOT_REQUESTED", true, "cleaning up after a job, to reboot when idle"},
        {"IDLE+MAINTENANCE+RESERVED", false, "in maintenance"},
        {"IDLE+DRAIN+RESERVED", false, "drained, reserved"},
        {"IDLE+CLOUD+POWERED_DOWN", false, "powered down"},
        {"DOWN+INVALID_REG+NOT_RESPONDING", false, "not as configured, not responding"},
        {"IDLE+NEW_FLAG", false, "new flag"},
        {"FUTURE", false, ""},
    };
    Context *ctx = set_up(state);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        db_run(ctx, "with gone as (delete from samples) update slurm_nodes set state = $1", PARAMS(CASES[i].state));
        samples_take(ctx);
        const Worker *worker = read_worker(ctx);
        assert_string_equal(node_state_flags_in_words(ctx->arena, &worker->slurm->state, false), CASES[i].words);
        assert_int_equal(worker->health, CASES[i].works ? HEALTH_HEALTHY : HEALTH_UNAVAILABLE);
        assert_int_equal(overview_get(ctx, cluster).gpus_unavailable, CASES[i].works ? 0 : 8);
        assert_int_equal(db_int(ctx, "select max(nodes_available)::integer from samples", NO_PARAMS), CASES[i].works);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(each_gpu_has_its_own_worst_fault),
        DATABASE_TEST(a_tool_that_fails_after_an_xid_blames_no_other_gpu),
        DATABASE_TEST(a_flood_on_one_gpu_hides_no_other),
        DATABASE_TEST(gpus_that_are_late_after_a_boot_are_no_fault),
        DATABASE_TEST(gpus_that_never_come_are_held_with_the_cause),
        DATABASE_TEST(an_xid_holds_from_the_start_until_another_boot),
        DATABASE_TEST(a_hold_on_the_tool_lifts_and_a_relapse_takes_longer),
        DATABASE_TEST(a_slow_tool_is_neither_a_fault_nor_a_recovery),
        DATABASE_TEST(health_overview_and_charts_agree_on_each_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
