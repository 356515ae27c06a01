// Reboot Node, and the reboot of a repair. Where it stops early, the guard in model/nodes/worker_guard.h lifts its
// drain.
#include <inttypes.h>

#include "model/monitoring/watch.h"
#include "model/nodes/worker_guard.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/provision/vacate.h"

enum {
    STEP_SECONDS = 180,
    LOOK_AGAIN_MS = SECOND_MS,
    CHECK_PATIENCE_MS = 3 * MINUTE_MS
};

static const char *parameter(const Run *run, const char *name) {
    return json_get_text(run->parameters, name);
}

// NULL once the worker has been removed or replaced: a machine that has its name now was never meant.
static const Node *node_of(const Run *run) {
    const Node *node = node_named(run->blueprint->workers, parameter(run, "node"));
    return node && node->id == json_get_int(run->parameters, "node_id") ? node : NULL;
}

static bool end_without_worker(Run *run) {
    return run_end_as_needless(run, "No longer needed: the worker has been removed or replaced");
}

static TextList only(const Run *run, const char *name) {
    TextList names = {0};
    text_list_add(run->ctx->arena, &names, name);
    return names;
}

static bool vacate(Run *run) {
    const Node *node = node_of(run);
    if (!node)
        return end_without_worker(run);
    return vacate_workers(run, only(run, node->name), REASON_REBOOT, text_equal(parameter(run, "when"), "now"));
}

// The repair has seen the worker empty, but for jobs that cannot be killed. Somebody may have resumed it since.
static bool vacate_for_repair(Run *run) {
    const Node *node = node_of(run);
    if (!node)
        return end_without_worker(run);
    return vacate_running(run, only(run, node->name), REASON_REPAIR);
}

// Notes the worker's present boot in the operation before it reboots. The guard lifts no drain while the worker still
// shows that boot, so no job can start on a machine that is about to go down.
static bool reboot_by(Run *run, bool (*call)(Run *, const Node *)) {
    Context *ctx = run->ctx;
    const Node *node = node_of(run);
    if (!node)
        return end_without_worker(run);
    const Worker *worker = worker_find(ctx, run->blueprint->cluster->id, node->name);
    return worker &&
           operation_set_parameter(ctx, run->operation->id, "boot", json_keep(ctx->arena, json_text(worker->boot))) &&
           call(run, node) && watch_ask_refresh(ctx, run->blueprint->cluster->id);
}

static bool reboot(Run *run) {
    return reboot_by(run, provider_of(run->blueprint)->reboot);
}

// The repair waits for the boot, so that the cluster's turn is free meanwhile.
static bool begin_reboot(Run *run) {
    return reboot_by(run, provider_of(run->blueprint)->begin_reboot);
}

static Time step_time(Run *run, const char *name, bool end) {
    StepRecordList steps = operation_steps(run->ctx, run->operation->id, false);
    FOR_EACH (step, steps)
        if (text_equal(step->name, name))
            return end ? step->finished_at : step->started_at;
    return 0;
}

// Waits for the collector's first reading of the worker after the reboot, and judges its GPUs by that. An older reading
// would still show the fault that the reboot was meant to mend. A worker that answers gets more time, for GPUs that are
// late.
static bool check(Run *run) {
    Context *ctx = run->ctx;
    if (!node_of(run))
        return end_without_worker(run);
    const Worker *worker = worker_find(ctx, run->blueprint->cluster->id, parameter(run, "node"));
    if (!worker)
        return false;
    Time rebooted_at = step_time(run, "reboot", true);
    bool read = worker->fresh && worker->read_at > rebooted_at;
    if (read && worker->gpu_fault_is_certain)
        return run_blame(run, only(run, worker->name), worker->gpu_fault,
                         "The reboot did not mend it. Its hardware or driver needs attention.");
    if (read && worker->gpus_are_sound)
        return true;
    if (clock_now() - rebooted_at > CHECK_PATIENCE_MS + (worker->read_at > rebooted_at ? START_GRACE_MS : 0))
        return run_blame(run, only(run, worker->name), "It cannot be read since the reboot", NULL);
    return watch_ask_refresh(ctx, run->blueprint->cluster->id) && run_wait(run, LOOK_AGAIN_MS);
}

static bool return_to_service(Run *run) {
    Script script = step_script(run, "steps/return.sh", STEP_SECONDS);
    bundle_add_value(&script.files, "node", "%s", parameter(run, "node"));
    bundle_add_value(&script.files, "booted_seconds_ago", "%" PRId64,
                     (clock_now() - step_time(run, "reboot", false)) / SECOND_MS + 2);
    bundle_add_lines(&script.files, "lifts", text_split(run->ctx->arena, REASON_REBOOT "\n" REASON_GPU_FAULT, '\n'));
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller)) &&
           watch_ask_refresh(run->ctx, run->blueprint->cluster->id);
}

static const Step STEPS[] = {
    {"vacate", "Drain the worker and wait for its jobs", vacate},
    {"reboot", "Reboot it", reboot},
    {"check", "Check its GPUs", check},
    {"return", "Return it to service", return_to_service},
};

const Kind KIND_REBOOT_NODE = {
    .name = "reboot-node",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and the worker's logs, then retry.",
};

static const Step REPAIR_STEPS[] = {
    {"vacate", "Make sure that no job runs on the worker", vacate_for_repair},
    {"reboot", "Reboot it", begin_reboot},
};

const Kind KIND_REPAIR = {
    .name = "repair",
    .steps = REPAIR_STEPS,
    .step_count = COUNT_OF(REPAIR_STEPS),
    .advice = "Read the step's output, and then approve the repair on its incident's page to try again.",
};
