#include "remote/script.h"

#include <inttypes.h>
#include <string.h>

#include "base/process.h"
#include "model/machines/machine_check.h"
#include "remote/ssh.h"

// From templates/node/enter.sh, timeout and ssh.
enum {
    EXIT_STALE = 120,
    EXIT_LOCKED_OUT = 121,
    EXIT_TIMED_OUT = 124,
    EXIT_SSH = 255,
};

enum {
    CONNECTING_SECONDS = 30
};

typedef struct {
    ScriptCall *call;
    ScriptEnded *ended;
    void *listener;
    StepPlace place;
} Delivery;

ScriptCalls script_calls(Arena *arena, NodeList nodes) {
    ScriptCalls calls = {ARENA_ARRAY(arena, ScriptCall, nodes.count), nodes.count};
    for (size_t i = 0; i < nodes.count; i++)
        calls.items[i] = (ScriptCall){.node = &nodes.items[i], .files = {.arena = arena}};
    return calls;
}

static ScriptOutcome outcome_of(const Process *process) {
    switch (process->timed_out ? EXIT_TIMED_OUT : process->exit_code) {
    case 0:
        return SCRIPT_SUCCEEDED;
    case EXIT_STALE:
        return SCRIPT_STALE;
    case EXIT_LOCKED_OUT:
        return SCRIPT_LOCKED_OUT;
    case EXIT_TIMED_OUT:
        return SCRIPT_TIMED_OUT;
    case EXIT_SSH:
        return strstr(process->output.data, "Host key verification failed") ? SCRIPT_WRONG_HOST_KEY
                                                                            : SCRIPT_UNREACHABLE;
    default:
        return SCRIPT_FAILED;
    }
}

// ssh has one exit code for all its failures, so only its words tell that it never logged in.
bool script_is_in_doubt(const ScriptCall *call) {
    static const char *const BEFORE_LOGIN[] = {"ssh: connect to host ",         "ssh: Could not resolve hostname ",
                                               "kex_exchange_identification: ", "during banner exchange",
                                               "stdio forwarding failed",       "Permission denied (publickey"};
    if (call->outcome != SCRIPT_UNREACHABLE)
        return call->outcome == SCRIPT_TIMED_OUT;
    for (size_t i = 0; i < COUNT_OF(BEFORE_LOGIN); i++)
        if (strstr(call->output.data, BEFORE_LOGIN[i]))
            return false;
    return true;
}

static bool deliver(Context *ctx, Process *process) {
    const Delivery *delivery = process->tag;
    delivery->call->outcome = outcome_of(process);
    delivery->call->exit_code = process->timed_out ? EXIT_TIMED_OUT : process->exit_code;
    delivery->call->output = process->output;
    return !delivery->ended || delivery->ended(ctx, delivery->call, delivery->listener);
}

static void show_progress(Context *ctx, void *tag, Bytes so_far) {
    const Delivery *delivery = tag;
    step_log_progress(ctx, delivery->place, delivery->call->node->name, so_far);
}

// What every node reads first: enter.sh, and the start of the archive that it unpacks.
static bool add_common_input(Context *ctx, Buffer *input, const Script *script) {
    Bytes enter;
    if (!bundle_read_shipped(ctx, "enter.sh", &enter))
        return false;
    buffer_add_bytes(input, enter.data, enter.size);
    bundle_add_value(input, "seconds", "%d", script->seconds);
    if (script->fence) {
        bundle_add_value(input, "fence", "%" PRId64, script->fence);
        bundle_add_value(input, "abandoned", "%" PRId64, script->abandoned);
    }
    buffer_add_bytes(input, buffer_text(&script->files), script->files.size);
    return bundle_add_shipped(ctx, input, "script.sh", script->path) && bundle_add_shipped(ctx, input, "kit", "kit");
}

static Bytes input_for(Arena *arena, const Buffer *common, const ScriptCall *call) {
    Buffer input = {.arena = arena};
    buffer_add_bytes(&input, common->data, common->size);
    buffer_add_bytes(&input, buffer_text(&call->files), call->files.size);
    if (call->node->cluster_id)
        bundle_add_value(&input, "for-cluster", "%" PRId64, call->node->cluster_id);
    bundle_close(&input);
    return buffer_bytes(&input);
}

// Asks for a look at the host keys of machines that refused, so that an operator hears of a key that has changed.
// Silent machines behind a jump host count too: on a shared connection, the jump host's changed key looks like silence.
static bool suspect_keys(Context *ctx, ScriptCalls calls) {
    for (size_t i = 0; i < calls.count && ctx->db; i++) {
        const ScriptCall *call = &calls.items[i];
        bool in_doubt = call->outcome == SCRIPT_UNREACHABLE && ssh_has_jump(ctx, call->node);
        if (in_doubt || call->outcome == SCRIPT_WRONG_HOST_KEY)
            machine_suspect_key(ctx, call->node->id, in_doubt);
    }
    return !failed(ctx);
}

bool script_run(Context *ctx, const Script *script, ScriptCalls calls, ScriptEnded *ended, void *listener) {
    Buffer common = {.arena = ctx->arena};
    if (failed(ctx) || !add_common_input(ctx, &common, script))
        return false;
    // A fenced script may wait for the lock as long as it may run.
    int64_t seconds = CONNECTING_SECONDS + (script->fence ? 2 : 1) * (int64_t)script->seconds;
    Process *processes = ARENA_ARRAY(ctx->arena, Process, calls.count);
    const char *const *(*arguments)(Context *, const Node *, const char *) =
        script->own_connection ? ssh_arguments_unshared : ssh_arguments;
    bool through_jump = false;
    bool is_shown = script->place.operation_id && calls.count;
    TextList names = {0};
    Delivery *deliveries = ARENA_ARRAY(ctx->arena, Delivery, calls.count);
    for (size_t i = 0; i < calls.count; i++) {
        through_jump = through_jump || ssh_has_jump(ctx, calls.items[i].node);
        deliveries[i] = (Delivery){&calls.items[i], ended, listener, script->place};
        text_list_add(ctx->arena, &names, calls.items[i].node->name);
        processes[i] = (Process){.arguments = arguments(ctx, calls.items[i].node, "bash -s"),
                                 .input = input_for(ctx->arena, &common, &calls.items[i]),
                                 .timeout_ms = seconds * SECOND_MS,
                                 .output_limit = script->output_limit,
                                 .merge_errors = true,
                                 .tag = &deliveries[i],
                                 .printed = is_shown ? show_progress : NULL};
    }
    size_t at_once = ssh_at_once(ctx, through_jump && script->own_connection);
    if (is_shown)
        step_log_start_scripts(ctx, script->place, names);
    if (failed(ctx) || !process_run_all(ctx, processes, calls.count, at_once, deliver))
        return false;
    if (is_shown && !step_log_end_scripts(ctx, script->place, names))
        return false;
    return script->own_connection || suspect_keys(ctx, calls);
}

bool script_run_through(Context *ctx, const Script *script, const char *const *arguments, int64_t timeout_ms,
                        ScriptCall *call) {
    Buffer common = {.arena = ctx->arena};
    if (failed(ctx) || !add_common_input(ctx, &common, script))
        return false;
    Process process = {.arguments = arguments,
                       .input = input_for(ctx->arena, &common, call),
                       .timeout_ms = timeout_ms,
                       .output_limit = script->output_limit,
                       .merge_errors = true,
                       .tag = &(Delivery){.call = call}};
    return process_run_all(ctx, &process, 1, 1, deliver);
}

const char *script_reported(Arena *arena, const ScriptCall *call, const char *name) {
    const char *prefix = text_format(arena, "%s: ", name);
    const char *last = NULL;
    // Without copying the lines: this is asked for each member on each node, and a node chooses how many it sends.
    for (const char *at = text_or(call->output.data, ""); (at = strstr(at, prefix)); at++)
        if (at == call->output.data || at[-1] == '\n')
            last = at + strlen(prefix);
    return last ? text_slice(arena, last, strcspn(last, "\n")) : NULL;
}

const char *script_reported_text(Arena *arena, const ScriptCall *call, const char *name, size_t limit) {
    const char *text = script_reported(arena, call, name);
    return text_is_empty(text) ? NULL : step_log_printable(arena, bytes_of(text), limit);
}
