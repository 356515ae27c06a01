// Brings this release's kit to the nodes of a cluster that an earlier one set up. Drover queues it by itself, so it
// restarts nothing that a job needs.
#include "base/secret.h"
#include "model/nodes/node_change.h"
#include "model/nodes/node_kit.h"
#include "remote/step_script.h"
#include "runner/engine/chores.h"
#include "runner/provision/member_ssh.h"
#include "runner/provision/members.h"

enum {
    STEP_SECONDS = 120
};

static bool record(Context *ctx, const ScriptCall *call, void *run) {
    return step_log_output(ctx, ((Run *)run)->place, call->node->name, call->exit_code, call->output) &&
           (call->outcome != SCRIPT_SUCCEEDED || node_kit_set_current(ctx, call->node->id));
}

// A node that does not answer is no failure: it stays outdated, and gets its turn when it answers again.
static bool update_kit(Run *run) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "steps/kit.sh", STEP_SECONDS);
    TextList outdated = node_kit_outdated(ctx, run->blueprint->cluster->id);
    ScriptCalls calls = script_calls(ctx->arena, nodes_named(ctx->arena, run->blueprint->nodes, outdated));
    FOR_EACH (call, calls)
        if (call->node->roles & NODE_LOGIN)
            banner_add(ctx, run->blueprint, &call->files);
    if (!members_add_files(run, &script, calls) || !step_log_expect_nodes(ctx, run->place, calls.count) ||
        !script_run(ctx, &script, calls, record, run))
        return false;
    TextList silent = {0};
    FOR_EACH (call, calls) {
        if (call->outcome == SCRIPT_UNREACHABLE)
            text_list_add(ctx->arena, &silent, call->node->name);
        else if (call->outcome != SCRIPT_SUCCEEDED)
            return run_blame(run, text_words(ctx->arena, call->node->name), step_script_cause(ctx->arena, call), NULL);
    }
    return !silent.count ||
           step_log_note(ctx, run->place,
                         text_format(ctx->arena, "Left until they answer: %s", text_join(ctx->arena, silent, ", ")));
}

static const Step STEPS[] = {
    {"kit", "Install this release's scripts", update_kit},
};

const Kind KIND_KIT = {
    .name = "kit",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Jobs are not affected. Mend the cause; Drover tries again every 15 minutes.",
};

static bool note_shipped_kit(Context *ctx) {
    Buffer kit = {.arena = ctx->arena};
    return bundle_add_shipped(ctx, &kit, "kit", "kit") &&
           node_kit_set_shipped(ctx, base64_encode(ctx->arena, secret_sha256(ctx->arena, buffer_bytes(&kit)))) &&
           node_kit_queue_updates(ctx);
}

const Chore CHORE_NOTE_KIT = {"drover-kit", note_shipped_kit, CHORE_ONCE};
const Chore CHORE_UPDATE_KITS = {"drover-kits", node_kit_queue_updates, 10 * SECOND_MS};
