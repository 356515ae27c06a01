#include "runner/provision/containers.h"

#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "providers/providers.h"
#include "remote/step_script.h"

enum {
    STEP_SECONDS = 120,
    VERSION_LIMIT = 40,
    FAULT_LIMIT = 200
};

static ContainerRuntimes read_report(Arena *arena, const ScriptCall *call) {
    return (ContainerRuntimes){.crun = script_reported_text(arena, call, "crun", VERSION_LIMIT),
                               .enroot = script_reported_text(arena, call, "enroot", VERSION_LIMIT),
                               .has_pyxis = script_reported(arena, call, "pyxis") != NULL,
                               .has_importer = script_reported(arena, call, "importer") != NULL,
                               .has_toolkit = script_reported(arena, call, "toolkit") != NULL,
                               .pyxis_fault = script_reported_text(arena, call, "fault", FAULT_LIMIT)};
}

// Workers that have just booted from the image have exactly what the login node has, and crun needs nothing done on
// them.
static NodeList nodes_to_visit(Arena *arena, const Blueprint *blueprint) {
    bool may_differ = !provider_of(blueprint)->boots_from_image || blueprint->cluster->status == STATUS_RUNNING;
    NodeList nodes = {0};
    FOR_EACH (node, blueprint->nodes)
        if (node->roles & (NODE_CONTROLLER | NODE_LOGIN) || (may_differ && node_named(blueprint->targets, node->name)))
            *LIST_PUSH(arena, &nodes) = *node;
    return nodes;
}

static Script configuring_script(Run *run) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "containers/configure.sh", STEP_SECONDS);
    bundle_add_shipped(ctx, &script.files, "oci.conf", "containers/oci.conf");
    bundle_add_shipped(ctx, &script.files, "cache.sh", "containers/cache.sh");
    bundle_add_shipped(ctx, &script.files, "enroot-hook.sh", "containers/enroot-hook.sh");
    MountList mounts = container_mounts(ctx, run->blueprint->cluster->id);
    if (mounts.count)
        bundle_add_value(&script.files, "volume", "%s", mounts.items->path);
    return script;
}

// A worker without Pyxis would ignore --container-image and run the job outside any container. So the login node
// offers the option only when all have it.
static bool settle_pyxis_on_login(Run *run) {
    Script script = configuring_script(run);
    bundle_add_flag(&script.files, "withholds-pyxis",
                    !container_runtimes(run->ctx, run->blueprint->cluster->id).has_pyxis);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->login));
}

bool containers_configure(Run *run) {
    Context *ctx = run->ctx;
    Script script = configuring_script(run);
    ScriptCalls calls = script_calls(ctx->arena, nodes_to_visit(ctx->arena, run->blueprint));
    for (size_t i = 0; i < calls.count; i++) {
        bundle_add_flag(&calls.items[i].files, "awaits-workers", calls.items[i].node->roles & NODE_LOGIN);
        bundle_add_flag(&calls.items[i].files, "only-works", calls.items[i].node->roles == NODE_WORKER);
    }
    if (!step_script_run(run, &script, calls))
        return false;
    bool login_has_pyxis = false;
    FOR_EACH (call, calls) {
        ContainerRuntimes found = read_report(ctx->arena, call);
        container_runtimes_set(ctx, call->node->id, &found);
        login_has_pyxis = login_has_pyxis || (found.has_pyxis && call->node->roles & NODE_LOGIN);
    }
    return !failed(ctx) && (!login_has_pyxis || settle_pyxis_on_login(run));
}
