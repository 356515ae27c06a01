// Runs the short tasks of model/operations/task.h, each in a child named drover-task.
#include <poll.h>
#include <string.h>

#include "base/unicode.h"
#include "db/db.h"
#include "model/jobs/job_output.h"
#include "model/operations/task.h"
#include "remote/script.h"
#include "runner/engine/chores.h"
#include "runner/engine/forked.h"

enum {
    AT_ONCE = 32,
    BUSY_TURN_MS = 250,
    IDLE_TURN_MS = 5 * SECOND_MS,
    CAUSE_LIMIT = 500,
};

static const char *cause_of(Arena *arena, const Task *task, const ScriptCall *call) {
    if (call->outcome == SCRIPT_SUCCEEDED)
        return NULL;
    if (call->outcome == SCRIPT_TIMED_OUT)
        return text_format(arena, "%s did not finish in %d s", call->node->name, task->request.seconds);
    size_t size = call->output.size < CAUSE_LIMIT ? call->output.size : CAUSE_LIMIT;
    const char *end =
        text_trim(arena, unicode_scrub(arena, (Bytes){call->output.data + call->output.size - size, size}));
    const char *line = strrchr(end, '\n');
    const char *cause = text_or(line ? line + 1 : end, text_format(arena, "Exit code %d", call->exit_code));
    if (task->request.changes && script_is_in_doubt(call))
        return text_format(arena, "The connection to %s was lost, so the outcome is unknown: %s", call->node->name,
                           cause);
    return call->outcome == SCRIPT_FAILED ? cause : text_format(arena, "Cannot reach %s: %s", call->node->name, cause);
}

static bool run_on(Context *ctx, const Task *task, Node *node) {
    bool reads_job_file = text_equal(task->request.script, JOB_OUTPUT_SCRIPT);
    Script script = {.path = task->request.script,
                     .seconds = task->request.seconds,
                     .files = {.arena = ctx->arena},
                     .output_limit = reads_job_file ? JOB_OUTPUT_ANSWER_LIMIT : TASK_OUTPUT_LIMIT};
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)task->request.inputs, name, value)
        bundle_add(&script.files, name, bytes_of(json_string_value(value)));
    ScriptCalls calls = script_calls(ctx->arena, (NodeList){.items = node, .count = 1});
    if (!script_run(ctx, &script, calls, NULL, NULL))
        return task_finish(ctx, task, (TaskEnd){.error = error_take(ctx).message});
    const ScriptCall *call = calls.items;
    const char *cause = cause_of(ctx->arena, task, call);
    if (reads_job_file)
        return task_finish(ctx, task, cause ? (TaskEnd){.error = cause} : job_output_digest(ctx, call->output));
    return task_finish(ctx, task,
                       (TaskEnd){.output = unicode_scrub(ctx->arena, call->output),
                                 .error = cause,
                                 .in_doubt = script_is_in_doubt(call)});
}

static bool perform(Context *ctx, const void *argument) {
    const Task *task = argument;
    NodeList nodes = nodes_of_cluster(ctx, task->request.cluster_id);
    FOR_EACH (node, nodes)
        if (text_equal(node->name, task->request.node))
            return run_on(ctx, task, node);
    return task_finish(ctx, task, (TaskEnd){.error = "The node is gone"});
}

static void take_turn(Context *ctx, pid_t children[AT_ONCE]) {
    bool busy = false;
    bool waiting = true;
    for (size_t i = 0; i < AT_ONCE; i++) {
        bool succeeded;
        if (children[i] && forked_has_ended(children[i], &succeeded))
            children[i] = 0;
        if (!children[i] && waiting) {
            const Task *task = task_claim(ctx);
            waiting = task != NULL;
            children[i] = task ? forked_start(ctx, "drover-task", perform, task) : 0;
        }
        busy = busy || children[i];
    }
    if (db_notifications(ctx).count || failed(ctx))
        return;
    poll(&(struct pollfd){.fd = db_socket(ctx->db), .events = POLLIN}, 1, busy ? BUSY_TURN_MS : IDLE_TURN_MS);
    db_notifications(ctx);
}

static bool serve_tasks(Context *ctx) {
    pid_t children[AT_ONCE] = {0};
    db_listen(ctx, TASK_CHANNEL);
    while (!failed(ctx)) {
        Context *turn = context_new(ctx->settings, ctx->db);
        take_turn(turn, children);
        if (failed(turn))
            fail(ctx, turn->error.kind, "%s", turn->error.message);
        context_free(turn);
    }
    return false;
}

const Chore CHORE_TASKS = {"drover-tasks", serve_tasks, SECOND_MS};
const Chore CHORE_SWEEP_TASKS = {"drover-sweep", task_sweep, 5 * MINUTE_MS};
