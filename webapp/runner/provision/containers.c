#include "runner/provision/containers.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "model/nodes/node_change.h"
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
                               .has_plugin = script_reported(arena, call, "plugin") != NULL,
                               .has_importer = script_reported(arena, call, "importer") != NULL,
                               .has_toolkit = script_reported(arena, call, "toolkit") != NULL,
                               .pyxis_fault = script_reported_text(arena, call, "fault", FAULT_LIMIT)};
}

// Then every node has exactly what the login node has.
static bool has_just_booted(const Blueprint *blueprint) {
    return provider_of(blueprint)->boots_from_image && blueprint->cluster->status != STATUS_RUNNING;
}

static NodeList nodes_to_visit(Arena *arena, const Blueprint *blueprint) {
    NodeList nodes = {0};
    FOR_EACH (node, blueprint->nodes)
        if (node->roles & (NODE_CONTROLLER | NODE_LOGIN) ||
            (!has_just_booted(blueprint) && node_named(blueprint->targets, node->name)))
            *LIST_PUSH(arena, &nodes) = *node;
    return nodes;
}

// Local nodes share their host's processors, so they take the login node's build of the plugin. Each checks it, and
// builds its own if that one does not fit. False if the login node has none to give.
static bool add_logins_build(Run *run, Script *script) {
    Context *ctx = run->ctx;
    if (!provider_of(run->blueprint)->boots_from_image ||
        !container_runtimes(ctx, run->blueprint->cluster->id).has_plugin)
        return false;
    Script asking = {.path = "containers/hand-over.sh", .seconds = STEP_SECONDS, .files = {.arena = ctx->arena}};
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->login);
    Bytes stamp;
    Bytes build;
    if (!script_run(ctx, &asking, calls, NULL, NULL) || calls.items->outcome != SCRIPT_SUCCEEDED ||
        !base64_decode(ctx->arena, text_or(script_reported(ctx->arena, calls.items, "stamp"), ""), &stamp) ||
        !base64_decode(ctx->arena, text_or(script_reported(ctx->arena, calls.items, "build"), ""), &build))
        return false;
    bundle_add(&script->files, "plugin/stamp", stamp);
    bundle_add(&script->files, "plugin/containers.so", build);
    return true;
}

// A worker without a plugin would ignore --container-image, and run the job outside any container. So every node
// withholds the option until all can serve it, and from then on a node that cannot fails this step.
static Script configuring_script(Run *run, bool is_offered, bool withholds) {
    Context *ctx = run->ctx;
    const Cluster *cluster = run->blueprint->cluster;
    Script script = step_script(run, "containers/configure.sh", STEP_SECONDS);
    bundle_add_shipped(ctx, &script.files, "oci.conf", "containers/oci.conf");
    bundle_add_shipped(ctx, &script.files, "enroot-hook.sh", "containers/enroot-hook.sh");
    bundle_add_flag(&script.files, "is-too-old", container_support(ctx, cluster) != CONTAINERS_OFFERED);
    bundle_add_flag(&script.files, "is-offered", is_offered);
    bundle_add_flag(&script.files, "withholds", withholds);
    MountList mounts = container_mounts(ctx, cluster->id);
    if (mounts.count)
        bundle_add_value(&script.files, "volume", "%s", mounts.items->path);
    return script;
}

static ScriptCalls calls_for(Arena *arena, NodeList nodes) {
    ScriptCalls calls = script_calls(arena, nodes);
    FOR_EACH (call, calls) {
        bundle_add_flag(&call->files, "is-worker", call->node->roles & NODE_WORKER);
        bundle_add_flag(&call->files, "is-head", call->node->roles & (NODE_CONTROLLER | NODE_LOGIN));
        bundle_add_flag(&call->files, "runs-srun", call->node->roles & (NODE_WORKER | NODE_LOGIN));
    }
    return calls;
}

static bool record(Run *run, ScriptCalls calls, bool withholds) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    db_begin(ctx);
    FOR_EACH (call, calls) {
        if (call->outcome != SCRIPT_SUCCEEDED)
            continue;
        ContainerRuntimes found = read_report(ctx->arena, call);
        found.is_withheld = withholds && (found.has_plugin || found.has_pyxis);
        container_runtimes_set(ctx, call->node->id, &found);
        if (call->node->roles & NODE_LOGIN && has_just_booted(blueprint))
            FOR_EACH (worker, blueprint->workers)
                container_runtimes_set(ctx, worker->id, &found);
    }
    return db_end(ctx);
}

// A node that does not answer goes on withholding the option, until this step next runs.
static bool offer_everywhere(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    NodeList nodes = nodes_named(ctx->arena, run->blueprint->nodes, container_runtimes_withheld(ctx, cluster_id));
    if (!nodes.count || !container_runtimes(ctx, cluster_id).serves_images)
        return !failed(ctx);
    Script script = configuring_script(run, true, false);
    ScriptCalls calls = calls_for(ctx->arena, nodes);
    return script_run(ctx, &script, calls, NULL, NULL) && record(run, calls, false);
}

bool containers_configure(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    bool is_running = blueprint->cluster->status == STATUS_RUNNING;
    bool is_offered = is_running && container_runtimes(ctx, blueprint->cluster->id).serves_images;
    bool withholds = !is_offered && !has_just_booted(blueprint);
    Script script = configuring_script(run, is_offered, withholds);
    if (is_offered && blueprint->new_workers.count)
        add_logins_build(run, &script);
    ScriptCalls calls = calls_for(ctx->arena, nodes_to_visit(ctx->arena, blueprint));
    return step_script_run(run, &script, calls) && record(run, calls, withholds) && offer_everywhere(run);
}

bool containers_add_for_join(Run *run, Script *script) {
    Context *ctx = run->ctx;
    if (!has_just_booted(run->blueprint) || !container_runtimes(ctx, run->blueprint->cluster->id).has_plugin)
        return !failed(ctx);
    bundle_add_flag(&script->files, "is-worker", true);
    return add_logins_build(run, script) ||
           fail(ctx, ERROR_EXTERNAL, "The login node did not give its build of the plugin for containers");
}
