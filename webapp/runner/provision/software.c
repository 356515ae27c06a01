#include "runner/provision/software.h"

#include "model/clusters/further_packages.h"
#include "model/containers/container_image.h"
#include "providers/providers.h"
#include "remote/step_script.h"

enum {
    LOOK_SECONDS = 60,
    EXAMPLE_SECONDS = 60,
    INSTALL_SECONDS = 1800,
    SPARED_SECONDS = 600,
};

static Script packages_script(Run *run, const char *path, int seconds, TextList packages) {
    Script script = step_script(run, path, seconds);
    bundle_add_shipped(run->ctx, &script.files, "lacking.sh", "software/lacking.sh");
    bundle_add_lines(&script.files, "further", packages);
    return script;
}

// Also records what each node has, since a new disk has lost what the node once confirmed.
static NodeList nodes_lacking(Run *run, NodeList nodes, TextList packages) {
    Arena *arena = run->ctx->arena;
    Script script = packages_script(run, "software/look.sh", LOOK_SECONDS, packages);
    ScriptCalls calls = script_calls(arena, nodes);
    NodeList lacking = {0};
    step_script_run(run, &script, calls);
    FOR_EACH (call, calls) {
        if (call->outcome != SCRIPT_SUCCEEDED || !call->output.data)
            continue;
        TextList has = text_list_except(arena, packages, text_words(arena, script_reported(arena, call, "lacking")));
        node_part_confirm(run->ctx, call->node->id, (NodePart){PART_PACKAGES, text_join(arena, has, " ")});
        if (has.count < packages.count)
            *LIST_PUSH(arena, &lacking) = *call->node;
    }
    return lacking;
}

static bool install(Run *run, NodeList nodes, TextList packages) {
    Context *ctx = run->ctx;
    Script script = packages_script(run, "software/install.sh", INSTALL_SECONDS, packages);
    bundle_add_shipped(ctx, &script.files, "pool", "pool");
    step_script_delivers(&script, (NodePart){PART_PACKAGES, text_join(ctx->arena, packages, " ")});
    if (provider_of(run->blueprint)->supply_packages(run, nodes, packages, &script) &&
        step_script_run_foreign(run, &script, script_calls(ctx->arena, nodes), SPARED_SECONDS))
        return true;
    run->advice = text_or(run->advice, run->blueprint->cluster->status == STATUS_RUNNING
                                           ? "Correct the list under Install Packages, or mend the cause and retry."
                                           : "Correct the list of packages under Retry, or mend the cause.");
    return false;
}

static bool add_packages(Run *run, NodeList nodes, TextList packages) {
    NodeList lacking = packages.count && nodes.count ? nodes_lacking(run, nodes, packages) : (NodeList){0};
    if (failed(run->ctx) || !lacking.count)
        return !failed(run->ctx);
    return install(run, lacking, packages) && step_log_expect_nodes(run->ctx, run->place, nodes.count);
}

// A node that still has an earlier image gets them from Update Image.
bool software_add_packages(Run *run) {
    NodeList nodes = {0};
    FOR_EACH (node, run->blueprint->targets)
        if (!node->old_image_id || node->old_image_id == run->blueprint->image->id)
            *LIST_PUSH(run->ctx->arena, &nodes) = *node;
    return add_packages(run, nodes, further_packages(run->ctx, run->blueprint->cluster->id));
}

bool software_add_packages_in_service(Run *run) {
    NodeList nodes = {0};
    FOR_EACH (node, run->blueprint->nodes)
        if (!node->old_image_id && (node->joined_at || node->roles != NODE_WORKER))
            *LIST_PUSH(run->ctx->arena, &nodes) = *node;
    TextList wanted = json_get_texts(run->ctx->arena, run->parameters, "packages");
    return add_packages(run, nodes, wanted) && further_packages_store(run->ctx, run->blueprint->cluster->id, wanted);
}

bool software_write_example(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    const Node *login = node_named(blueprint->targets, blueprint->login.items->name);
    const Mount *mount = container_usual_mount(ctx, blueprint->cluster->id);
    if (!login || !mount || !blueprint->image->example)
        return !failed(ctx);
    const char *name = text_format(ctx->arena, "%s.sbatch", blueprint->image->name);
    Script script = step_script(run, "software/example.sh", EXAMPLE_SECONDS);
    bundle_add(&script.files, "example", bytes_of(blueprint->image->example));
    bundle_add_value(&script.files, "volume", "%s", mount->path);
    bundle_add_value(&script.files, "name", "%s", name);
    ScriptCalls calls = script_calls(ctx->arena, blueprint->login);
    if (!step_script_run(run, &script, calls))
        return false;
    bool is_there = script_reported(ctx->arena, calls.items, "example") != NULL;
    const char *path = is_there ? text_format(ctx->arena, "%s/examples/%s", mount->path, name) : NULL;
    return node_part_confirm(ctx, login->id, (NodePart){PART_EXAMPLE, path}) &&
           step_log_note(ctx, run->place, text_or(path, "It could not be written. The step's output says why"));
}

// False for a cluster without Lmod.
static bool add_module_volumes(Run *run, MountList mounts, Script *script) {
    const Blueprint *blueprint = run->blueprint;
    if (!text_list_has(blueprint->image->packages, "lmod") &&
        !text_list_has(further_packages(run->ctx, blueprint->cluster->id), "lmod"))
        return false;
    TextList volumes = {0};
    FOR_EACH (mount, mounts)
        text_list_add(run->ctx->arena, &volumes, mount->path);
    bundle_add_lines(&script->files, "module-volumes", volumes);
    return true;
}

void software_add_module_files(Run *run, Script *script) {
    if (!add_module_volumes(run, run->blueprint->mounts, script))
        return;
    const Mount *usual = container_usual_mount(run->ctx, run->blueprint->cluster->id);
    bundle_add_value(&script->files, "usual-volume", "%s", usual ? usual->path : "");
}

bool software_update_modules(Run *run, MountList mounts) {
    Script script = step_script(run, "software/modules.sh", LOOK_SECONDS);
    if (!add_module_volumes(run, mounts, &script))
        return !failed(run->ctx);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->nodes));
}

bool software_omits(Context *ctx, Id cluster_id, const Step *step) {
    if (step->perform == software_add_packages)
        return !further_packages(ctx, cluster_id).count;
    const Cluster *cluster = step->perform == software_write_example ? cluster_get(ctx, cluster_id) : NULL;
    const Image *image = cluster ? image_get(ctx, cluster->image_id) : NULL;
    return image && !image->example;
}
