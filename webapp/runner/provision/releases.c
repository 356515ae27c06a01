#include "runner/provision/releases.h"

#include "model/catalog/slurm_support.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/provisioning.h"

static bool is_new(Run *run, const Node *node) {
    return !provisioning_node_facts(run->ctx, node->id).hostname;
}

// A node that is in service stays there, whatever its root has installed since.
static bool is_joining(Run *run, const Node *node) {
    return run->blueprint->cluster->status != STATUS_RUNNING || is_new(run, node) ||
           (node->roles == NODE_WORKER && node->old_image_id == run->blueprint->image->id);
}

static const char *advice_for(const Run *run) {
    if (run->blueprint->cluster->status != STATUS_RUNNING)
        return "A machine keeps the Slurm that it has. Have an operator upgrade the older ones, and retry.";
    if (text_equal(run->blueprint->plan->provider, "local"))
        return "The image was built anew. Have an operator duplicate its version, and use Update Image first.";
    return "Have an operator give the image a package source with the controller's release, and retry. Or have one add "
           "a version for the newer release, and use Update Image first.";
}

// slurmctld does not talk to a newer slurmd, and an older one may not read the configuration that it is sent.
static bool refuse_others(Run *run, ScriptCalls calls) {
    Arena *arena = run->ctx->arena;
    const Cluster *cluster = cluster_get(run->ctx, run->blueprint->cluster->id);
    NodeSlurmList others = cluster ? cluster_other_releases(run->ctx, cluster) : (NodeSlurmList){0};
    TextList culprits = {0};
    TextList versions = {0};
    FOR_EACH (other, others)
        FOR_EACH (call, calls) {
            if (!text_equal(call->node->name, other->node) || !is_joining(run, call->node))
                continue;
            text_list_add(arena, &culprits, other->node);
            if (!text_list_has(versions, other->version))
                text_list_add(arena, &versions, other->version);
        }
    if (!cluster || !culprits.count)
        return !failed(run->ctx);
    return run_blame(run, culprits,
                     text_format(arena, "Slurm %s cannot join a controller that has Slurm %s",
                                 text_join(arena, versions, " and "), cluster->found_slurm),
                     advice_for(run));
}

bool releases_record(Run *run, ScriptCalls calls) {
    Context *ctx = run->ctx;
    const char *of_image = NULL;
    FOR_EACH (call, calls) {
        const char *version = script_reported(ctx->arena, call, "slurm");
        cluster_release_note(ctx, call->node, version);
        // Every project goes by the image's record, so only a node that no tenant has been root on may write it.
        if (!of_image && !call->node->old_image_id && slurm_release_of(ctx->arena, version) && is_new(run, call->node))
            of_image = version;
    }
    return image_note_slurm(ctx, run->blueprint->image->id, run->blueprint->plan->provider, of_image) &&
           refuse_others(run, calls);
}
