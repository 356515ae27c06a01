#include "runner/provision/launchers.h"

#include "remote/step_script.h"
#include "runner/provision/vacate.h"

enum {
    STEP_SECONDS = 60,
    REPORT_LIMIT = 400,
    SILENCE_MS = 2 * MINUTE_MS,
};

// Jobs that were there a moment ago may outlive a short cut in the network. A Retry starts afresh.
static bool was_busy_lately(const Run *run) {
    Time busy_at = json_get_int(run->parameters, "busy_at");
    return busy_at > run->operation->created_at && run->ctx->now - busy_at < SILENCE_MS;
}

bool launchers_await(Run *run, const Node *node) {
    Context *ctx = run->ctx;
    if (!(node->roles & NODE_LOGIN))
        return step_log_note(ctx, run->place, "None run on the controller");
    Script script = {.path = "steps/launchers.sh", .seconds = STEP_SECONDS, .files = {.arena = ctx->arena}};
    if (json_get_bool(run->parameters, "now"))
        vacate_add_leave(run, &script.files, "agreed");
    ScriptCalls calls = script_calls(ctx->arena, (NodeList){.items = (Node[]){*node}, .count = 1});
    if (!script_run(ctx, &script, calls, NULL, NULL))
        return false;
    if (calls.items->outcome != SCRIPT_SUCCEEDED)
        return step_log_note(ctx, run->place, "It does not say what runs on it") &&
               (!was_busy_lately(run) || vacate_wait(run));
    const char *jobs = script_reported_text(ctx->arena, calls.items, "jobs", REPORT_LIMIT);
    const char *people = script_reported_text(ctx->arena, calls.items, "people", REPORT_LIMIT);
    if (!jobs)
        return step_log_note(ctx, run->place,
                             people ? text_format(ctx->arena, "This ends the sessions of: %s", people) : NULL);
    return operation_set_parameter(ctx, run->operation->id, "busy_at", json_keep(ctx->arena, json_integer(ctx->now))) &&
           step_log_note(ctx, run->place, text_format(ctx->arena, "Waiting for srun and salloc. Jobs: %s", jobs)) &&
           vacate_wait(run);
}
