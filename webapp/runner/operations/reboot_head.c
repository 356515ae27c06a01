// Reboot of the controller or the login node, which is the blueprint's one target.
#include "model/monitoring/watch.h"
#include "model/nodes/head_swap.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/provision/launchers.h"

enum {
    STOP_SECONDS = 300,
    START_SECONDS = 900,
};

static const Node *head_of(const Run *run) {
    return run->blueprint->targets.items;
}

static bool await_launchers(Run *run) {
    if (head_swap_last(run->ctx, head_of(run)->id).id != json_get_int(run->parameters, "last_swap"))
        return run_end_as_needless(run, "No longer needed: the machine has been replaced");
    return launchers_await(run, head_of(run));
}

// A machine that is off or hangs is what a reboot is for, so its silence is no failure. A refusal is: the script stops
// nothing where Slurm could not save its state.
static bool run_unless_silent(Run *run, const char *path, int seconds) {
    Context *ctx = run->ctx;
    Script script = step_script(run, path, seconds);
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->targets);
    const ScriptCall *call = calls.items;
    if (!script_run(ctx, &script, calls, NULL, NULL))
        return false;
    if (call->outcome == SCRIPT_UNREACHABLE || call->outcome == SCRIPT_TIMED_OUT)
        return step_log_note(ctx, run->place, "It does not answer");
    return step_log_output(ctx, run->place, call->node->name, call->exit_code, call->output) &&
           (call->outcome == SCRIPT_SUCCEEDED ||
            run_blame(run, text_words(ctx->arena, call->node->name), step_script_cause(ctx->arena, call), NULL));
}

static bool stop(Run *run) {
    return run_shield(run) && run_unless_silent(run, "steps/wind-down.sh", STOP_SECONDS);
}

static bool reboot(Run *run) {
    return provider_of(run->blueprint)->reboot(run, head_of(run));
}

static bool await_services(Run *run) {
    Script script = step_script(run, "steps/wind-up.sh", START_SECONDS);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->targets));
}

static bool start_again(Run *run) {
    return run_unless_silent(run, "steps/wind-up.sh", START_SECONDS);
}

static const Step STEPS[] = {
    {"wait", "Wait for the jobs of srun and salloc", await_launchers},
    {"stop", "Stop its services in good order", stop},
    {"reboot", "Reboot it", reboot},
    {"start", "Wait for its services", await_services},
};

const Kind KIND_REBOOT_HEAD = {
    .name = "reboot-head",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and the node's logs, then retry. A machine that stays dead can be replaced.",
    .has_targets = true,
    .undo = {"undo", "Start any service that was stopped", start_again},
    .succeeded = watch_ask_refresh,
};
