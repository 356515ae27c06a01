#include "runner/step_script.h"

#include <string.h>

enum {
    CAUSE_LIMIT = 400
};

static const struct {
    const char *cause; // NULL for the output's last line alone
    bool quotes_output;
    const char *advice;
} FAULTS[] = {
    [SCRIPT_FAILED] = {NULL, true, NULL},
    [SCRIPT_TIMED_OUT] =
        {"It did not finish within its time limit", false,
         "See the step's output for how far it came, and check the node's load and disks. Then retry."},
    [SCRIPT_UNREACHABLE] = {"SSH did not reach the node", true,
                            "Check that the machine is up and that its sshd accepts the console's key. Then retry."},
    [SCRIPT_WRONG_HOST_KEY] = {"Its SSH host key is not the one on record, so nothing was sent to it", false,
                               "Find out why the key changed: another machine may be answering in its place. Put the "
                               "node's own key back and retry, or terminate the cluster."},
    [SCRIPT_STALE] =
        {NULL, true,
         "Newer work has reached this node, or the database was put back without `drover restore`. If no other console manages "
         "the machine, remove /var/lib/drover/fence on it. Then retry."},
    [SCRIPT_LOCKED_OUT] = {NULL, true, "It ends by itself at its time limit. Retry in a few minutes."},
};

Script step_script(const Run *run, const char *path, int seconds) {
    return (Script){.path = path, .seconds = seconds, .fence = run->claim->fence, .files = {.arena = run->ctx->arena}};
}

static bool record(Context *ctx, const ScriptCall *call, void *run) {
    return step_log_output(ctx, ((Run *)run)->place, call->node->name, call->exit_code, call->output);
}

const char *step_script_cause(Arena *arena, const ScriptCall *call) {
    const char *cause = FAULTS[call->outcome].cause;
    if (!FAULTS[call->outcome].quotes_output)
        return cause;
    const char *output = text_trim(arena, step_log_printable(arena, call->output, STEP_OUTPUT_LIMIT));
    const char *last_break = strrchr(output, '\n');
    const char *line = step_log_printable(arena, bytes_of(last_break ? last_break + 1 : output), CAUSE_LIMIT);
    if (text_is_empty(line))
        return cause ? cause : text_format(arena, "It exited with %d and printed nothing", call->exit_code);
    return cause ? text_format(arena, "%s (%s)", cause, line) : line;
}

bool step_script_run(Run *run, const Script *script, ScriptCalls calls) {
    Context *ctx = run->ctx;
    if (failed(ctx) || !step_log_expect_nodes(ctx, run->place, calls.count) ||
        !script_run(ctx, script, calls, record, run))
        return false;
    TextList culprits = {0};
    const ScriptCall *first = NULL;
    for (size_t i = 0; i < calls.count; i++) {
        if (calls.items[i].outcome == SCRIPT_SUCCEEDED)
            continue;
        first = first ? first : &calls.items[i];
        text_list_add(ctx->arena, &culprits, calls.items[i].node->name);
    }
    return !first || run_blame(run, culprits, step_script_cause(ctx->arena, first), FAULTS[first->outcome].advice);
}
