#include "runner/provision/lifecycle.h"

#include <inttypes.h>

#include "model/clusters/lifecycle_script.h"
#include "remote/step_script.h"

enum {
    SCRIPT_SECONDS = LIFECYCLE_SCRIPT_MINUTES * 60,
    REPORTING_SECONDS = 60,
    SPARED_SECONDS = 10,
};

static const char *roles_of(Arena *arena, const Node *node) {
    static const struct {
        unsigned role;
        const char *name;
    } ROLES[] = {{NODE_CONTROLLER, "controller"}, {NODE_LOGIN, "login"}, {NODE_WORKER, "worker"}};
    TextList names = {0};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        if (node->roles & ROLES[i].role)
            text_list_add(arena, &names, ROLES[i].name);
    return text_join(arena, names, " ");
}

bool lifecycle_run(Run *run) {
    Context *ctx = run->ctx;
    const LifecycleScript *lifecycle = lifecycle_script_load(ctx, run->blueprint->cluster->id);
    if (!lifecycle || lifecycle->is_skipped)
        return !failed(ctx);
    Script script = step_script(run, "steps/lifecycle.sh", SCRIPT_SECONDS + REPORTING_SECONDS);
    step_script_delivers(&script, (NodePart){PART_LIFECYCLE, lifecycle->mark});
    bundle_add(&script.files, "lifecycle", bytes_of(lifecycle->text));
    bundle_add_value(&script.files, "limit", "%d", SCRIPT_SECONDS);
    bundle_add_value(&script.files, "cluster", "%s", run->blueprint->cluster->name);
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->targets);
    FOR_EACH (call, calls) {
        bundle_add_value(&call->files, "mark", "%s %" PRId64, lifecycle->mark, call->node->id);
        bundle_add_value(&call->files, "node", "%s", call->node->name);
        bundle_add_value(&call->files, "roles", "%s", roles_of(ctx->arena, call->node));
    }
    if (step_script_run_foreign(run, &script, calls, SPARED_SECONDS))
        return true;
    run->advice = text_or(run->advice,
                          "Read the script's output. Correct or skip it under Edit Lifecycle Script, then retry. Nodes "
                          "where it has succeeded do not run it again.");
    return false;
}
