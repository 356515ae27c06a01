#include "runner/repair/hands.h"

#include <inttypes.h>

#include "model/nodes/node_change.h"
#include "model/repair/repair_silence.h"
#include "model/repair/repair_turn.h"
#include "providers/providers.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    RESCUE_SECONDS = 60,
    CALL_SECONDS = 15,
    CAUSE_LIMIT = 300,
    OUTPUT_LIMIT = 64 * 1024,
};

// Gives the output. Fails unless the script has succeeded.
static const char *run_on_controller(Context *ctx, const Blueprint *blueprint, Script *script) {
    script->output_limit = OUTPUT_LIMIT;
    ScriptCalls calls = script_calls(ctx->arena, blueprint->controller);
    if (!script_run(ctx, script, calls, NULL, NULL))
        return NULL;
    if (calls.count && calls.items->outcome == SCRIPT_SUCCEEDED)
        return step_log_printable(ctx->arena, calls.items->output, OUTPUT_LIMIT);
    fail(ctx, ERROR_EXTERNAL, "%s",
         calls.count ? step_log_printable(ctx->arena, bytes_of(step_script_cause(ctx->arena, calls.items)), CAUSE_LIMIT)
                     : "It has no machine");
    return NULL;
}

static const char *rescue(Context *ctx, const Repair *repair, const RescueOrder *order) {
    Script script = {.path = "repair/rescue.sh", .seconds = RESCUE_SECONDS, .files = {.arena = ctx->arena}};
    Buffer *files = &script.files;
    bundle_add_value(files, "node", "%s", repair->node);
    if (order->drain_reason)
        bundle_add_value(files, "reason", "%s", order->drain_reason);
    bundle_add_flag(files, "takes-over", order->takes_over_drain);
    bundle_add_flag(files, "may-act", order->may_act);
    bundle_add_flag(files, "is-lost", order->is_lost);
    bundle_add_flag(files, "is-cleared", order->is_cleared);
    bundle_add_lines(files, "killed", order->killed);
    bundle_add_lines(files, "suspect", order->suspect);
    bundle_add_value(files, "suspect-until", "%" PRId64, order->suspect_until);
    bundle_add_lines(files, "cleared-workers", order->cleared_workers);
    bundle_add_lines(files, "jobs", order->jobs);
    const Blueprint *blueprint = blueprint_load(ctx, repair->cluster_id);
    return blueprint ? run_on_controller(ctx, blueprint, &script) : NULL;
}

static PowerOutcome cut_power(Context *ctx, const Repair *repair, const char **fault) {
    const Blueprint *blueprint = blueprint_load(ctx, repair->cluster_id);
    const Node *node = blueprint ? node_named(blueprint->workers, repair->node) : NULL;
    if (!node || node->id != repair->node_id) {
        *fault = "It has left the cluster";
        return POWER_IN_DOUBT;
    }
    PowerOutcome outcome = provider_of(blueprint)->power_cycle(ctx, node, fault);
    ssh_close(ctx, (NodeList){.items = (Node[]){*node}, .count = 1});
    return outcome;
}

bool hands_perform_turn(Context *ctx, const void *incident_id) {
    Repair *repair = repair_take_turn(ctx, *(const Id *)incident_id);
    const Cluster *cluster = repair ? cluster_get(ctx, repair->cluster_id) : NULL;
    const Plan *plan = cluster ? plan_get(ctx, cluster->plan_id) : NULL;
    return plan &&
           repair_perform_turn(ctx, repair, &(RepairHands){rescue, cut_power, provider_named(plan->provider)->boot_ms});
}

static TextList named_after(Arena *arena, const char *output, const char *word, TextList names) {
    TextList lines = text_split(arena, output, '\n');
    TextList found = {0};
    FOR_EACH_TEXT (name, names)
        if (text_list_has(lines, text_format(arena, "%s %s", word, name)))
            text_list_add(arena, &found, name);
    return found;
}

// Where the controller does not answer, nothing is known of the workers, and a silence begins anew.
bool hands_call_silent_workers(Context *ctx, const void *cluster_id) {
    Arena *arena = ctx->arena;
    const Blueprint *blueprint = blueprint_load(ctx, *(const Id *)cluster_id);
    if (!blueprint)
        return false;
    TextList names = silence_take_suspects(ctx, blueprint->cluster->id);
    NodeList suspects = nodes_named(arena, blueprint->workers, names);
    TextList lines = {0};
    FOR_EACH (node, suspects)
        text_list_format(arena, &lines, "%s %s", node->name, node->address);
    Script script = {.path = "repair/call.sh", .seconds = CALL_SECONDS, .files = {.arena = arena}};
    bundle_add_lines(&script.files, "workers", lines);
    const char *output = lines.count ? run_on_controller(ctx, blueprint, &script) : NULL;
    if (failed_fatally(ctx))
        return false;
    error_take(ctx);
    TextList silent = named_after(arena, output, "silent", names);
    ctx->now = clock_now();
    return silence_record_calls(ctx, blueprint->cluster->id, text_list_except(arena, names, silent), silent);
}
