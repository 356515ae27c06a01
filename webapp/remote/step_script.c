#include "remote/step_script.h"

#include <string.h>

enum {
    CAUSE_LIMIT = 400,
    STOP_SECONDS = 5,
    TRANSFER_SECONDS = 900,
    BATCH_BYTES = 256 * 1024 * 1024,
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

// `abandoned` says which leftover scripts a node may end to make way. Those from before this operation's turn belong to
// work that is over. One from an earlier claim in this turn is waited for, unless the operation is being undone.
Script step_script(const Run *run, const char *path, int seconds) {
    return (Script){.path = path,
                    .seconds = seconds,
                    .fence = run->claim->fence,
                    .abandoned = run->is_undoing ? run->claim->fence : run->claim->turn_fence - 1,
                    .place = run->place,
                    .files = {.arena = run->ctx->arena}};
}

void step_script_delivers(Script *script, NodePart part) {
    *LIST_PUSH(script->files.arena, &script->parts) = part;
}

typedef struct {
    const Run *run;
    const Script *script;
} Sending;

static bool record(Context *ctx, const ScriptCall *call, void *listener) {
    const Sending *sending = listener;
    FOR_EACH (part, sending->script->parts)
        if (call->outcome == SCRIPT_SUCCEEDED)
            node_part_confirm(ctx, call->node->id, *part);
    return step_log_output(ctx, sending->run->place, call->node->name, call->exit_code, call->output);
}

static bool doubt_parts(Context *ctx, const Script *script, ScriptCalls calls) {
    NodeList nodes = {0};
    FOR_EACH (call, calls)
        *LIST_PUSH(ctx->arena, &nodes) = *call->node;
    FOR_EACH (part, script->parts)
        node_part_doubt(ctx, nodes, *part);
    return !failed(ctx);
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
    if (!doubt_parts(ctx, script, calls) || !step_log_expect_nodes(ctx, run->place, calls.count) ||
        !script_run(ctx, script, calls, record, &(Sending){run, script}))
        return false;
    TextList culprits = {0};
    const ScriptCall *first = NULL;
    FOR_EACH (call, calls) {
        if (call->outcome == SCRIPT_SUCCEEDED)
            continue;
        first = first ? first : call;
        text_list_add(ctx->arena, &culprits, call->node->name);
    }
    if (!first)
        return true;
    run_blame(run, culprits, step_script_cause(ctx->arena, first), FAULTS[first->outcome].advice);
    run->plain_cause =
        text_or(FAULTS[first->outcome].cause, text_format(ctx->arena, "Its script exited with %d", first->exit_code));
    return false;
}

bool step_script_run_foreign(Run *run, const Script *script, ScriptCalls calls, int spared_seconds) {
    bool succeeded = queue_limit_shield(run->ctx, run->claim, spared_seconds) && step_script_run(run, script, calls);
    return queue_limit_shield(run->ctx, run->claim, 0) && succeeded;
}

// Works in a context of its own, which is freed after each batch: every node's input holds a whole copy of the file.
static bool send_batch(Run *run, const char *name, Bytes content, NodeList nodes) {
    Run part = *run;
    part.ctx = context_new(run->ctx->settings, run->ctx->db);
    Script script = step_script(&part, "software/receive.sh", TRANSFER_SECONDS);
    bundle_add_value(&script.files, "name", "%s", name);
    bundle_add(&script.files, "package.deb", content);
    bool sent = step_script_run(&part, &script, script_calls(part.ctx->arena, nodes));
    if (!sent) {
        run->culprits = text_copy(run->ctx->arena, part.culprits);
        run->advice = text_copy(run->ctx->arena, part.advice);
        fail(run->ctx, part.ctx->error.kind, "%s", part.ctx->error.message);
    }
    context_free(part.ctx);
    return sent;
}

bool step_script_send_package(Run *run, const char *name, Bytes content, NodeList nodes) {
    size_t batch = 1 + BATCH_BYTES / (content.size + 1);
    for (size_t at = 0; at < nodes.count && !failed(run->ctx); at += batch) {
        size_t left = nodes.count - at;
        send_batch(run, name, content, (NodeList){.items = &nodes.items[at], .count = left < batch ? left : batch});
    }
    return !failed(run->ctx);
}

static NodeList nodes_with_scripts(const Run *run) {
    TextList names = step_log_running_nodes(run->ctx, run->operation->id);
    NodeList all = names.count ? nodes_of_cluster(run->ctx, run->operation->cluster_id) : (NodeList){0};
    NodeList nodes = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].ssh_route && text_list_has(names, all.items[i].name))
            *LIST_PUSH(run->ctx->arena, &nodes) = all.items[i];
    return nodes;
}

// Killing ssh does not end its command on the node. So this sends a script that does nothing, and that counts every
// earlier one as abandoned: enter.sh ends those on its way to the node's lock.
bool step_script_stop_all(Run *run) {
    Context *ctx = run->ctx;
    ScriptCalls calls = script_calls(ctx->arena, nodes_with_scripts(run));
    Script script = step_script(run, "steps/stop.sh", STOP_SECONDS);
    script.abandoned = script.fence;
    script.place = (StepPlace){0};
    if (calls.count && !script_run(ctx, &script, calls, NULL, NULL))
        return false;
    TextList missed = {0};
    FOR_EACH (call, calls)
        if (call->outcome != SCRIPT_SUCCEEDED)
            text_list_add(ctx->arena, &missed, call->node->name);
    if (!missed.count)
        return !failed(ctx);
    return step_log_note(
        ctx, run->place,
        text_format(ctx->arena, "Its script may still run on %s. The next operation there ends it, or its time limit.",
                    text_join(ctx->arena, missed, ", ")));
}

enum {
    VOLUME_SECONDS = 90
};

bool step_script_check_volume(Run *run, const ClusterMount *change, const char *check) {
    const Mount *mount = &change->mount;
    Script script = step_script(run, "steps/volume.sh", VOLUME_SECONDS);
    bundle_add_value(&script.files, "check", "%s", check);
    bundle_add_value(&script.files, "path", "%s", mount->path);
    bundle_add_flag(&script.files, "hides-nothing",
                    change->is_begun || text_equal(mount->volume.source.source, mount->path));
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->nodes));
}
