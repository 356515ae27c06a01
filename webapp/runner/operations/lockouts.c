// Sends lockouts to all the login nodes that lack them, at once. Workers take members only through their login node, so
// its answer is the one that counts. They get a member's lockout beside it, and else with the next change of members.
#include <inttypes.h>

#include "model/access/lockout.h"
#include "remote/step_script.h"
#include "runner/engine/chores.h"

enum {
    SCRIPT_SECONDS = 120,
    OUTCOME_LIMIT = 200,
};

static bool concerns(const Lockout *lockout, const Node *node) {
    return lockout->cluster_id == node->cluster_id &&
           (node->roles & NODE_LOGIN || (!lockout->is_applied && !text_equal(lockout->login, "root")));
}

static bool any_concerns(LockoutList lockouts, const Node *node) {
    FOR_EACH (lockout, lockouts)
        if (concerns(lockout, node))
            return true;
    return false;
}

// The login nodes first. A worker that does not answer would hold up the next lockout.
static NodeList receivers(Context *ctx, LockoutList lockouts) {
    NodeList chosen = {0};
    NodeList workers = {0};
    for (size_t i = 0; i < lockouts.count; i++) {
        if (i && lockouts.items[i].cluster_id == lockouts.items[i - 1].cluster_id)
            continue;
        NodeList nodes = nodes_of_cluster(ctx, lockouts.items[i].cluster_id);
        TextList silent = lockout_silent_nodes(ctx, lockouts.items[i].cluster_id);
        FOR_EACH (node, nodes) {
            if (!node->ssh_route || node->released_at || !any_concerns(lockouts, node))
                continue;
            if (node->roles & NODE_LOGIN)
                *LIST_PUSH(ctx->arena, &chosen) = *node;
            else if (node->roles & NODE_WORKER && node->joined_at && !text_list_has(silent, node->name))
                *LIST_PUSH(ctx->arena, &workers) = *node;
        }
    }
    FOR_EACH (worker, workers)
        *LIST_PUSH(ctx->arena, &chosen) = *worker;
    return chosen;
}

// members/lockout.sh describes the file.
static void add_lockouts(Arena *arena, ScriptCall *call, LockoutList lockouts) {
    TextList lines = {0};
    FOR_EACH (lockout, lockouts)
        if (concerns(lockout, call->node))
            text_list_format(arena, &lines, "%" PRId64 " %s %s %" PRId64 " %s %s %s", lockout->id, lockout->kind,
                             lockout->login, lockout->uid, lockout->is_applied ? "again" : "first",
                             lockout->cancels_jobs ? "cancel" : "-", text_or(lockout->public_key, "-"));
    bundle_add_lines(&call->files, "lockouts", lines);
    bundle_add_flag(&call->files, "is-worker", call->node->roles & NODE_WORKER);
}

static bool record(Context *ctx, const ScriptCall *call, void *listener) {
    const LockoutList *lockouts = listener;
    FOR_EACH (lockout, *lockouts) {
        if (lockout->cluster_id != call->node->cluster_id || !(call->node->roles & NODE_LOGIN))
            continue;
        const char *outcome = script_reported(ctx->arena, call, text_format(ctx->arena, "done %" PRId64, lockout->id));
        if (outcome)
            lockout_record_done(ctx, lockout, step_log_printable(ctx->arena, bytes_of(outcome), OUTCOME_LIMIT));
        else
            lockout_record_fault(ctx, lockout, step_script_cause(ctx->arena, call));
    }
    return !failed(ctx);
}

static bool send_lockouts(Context *ctx) {
    LockoutList lockouts = lockouts_due(ctx);
    ScriptCalls calls = script_calls(ctx->arena, receivers(ctx, lockouts));
    if (!calls.count)
        return !failed(ctx);
    for (size_t i = 0; i < calls.count; i++)
        add_lockouts(ctx->arena, &calls.items[i], lockouts);
    Script script = {.path = "members/lockout.sh", .seconds = SCRIPT_SECONDS, .files = {.arena = ctx->arena}};
    return script_run(ctx, &script, calls, record, &lockouts);
}

const Chore CHORE_LOCKOUTS = {"drover-lockout", send_lockouts, 3 * SECOND_MS};
