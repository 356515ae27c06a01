// The actions that end no job: Update SSH Keys, Install Packages, the restarts, and Reconfigure.
#include "model/access/ssh_key.h"
#include "model/catalog/package_names.h"
#include "model/clusters/action.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/provisioning.h"
#include "model/nodes/node.h"

ActionPart preview_ssh_keys, store_ssh_keys, preview_packages, store_packages, preview_restart_workers,
    preview_restart_login, preview_restart_cluster, preview_reconfigure;

bool preview_ssh_keys(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    if (request->ssh_keys.count && !ssh_keys_check_choice(ctx, cluster->project_id, request->ssh_keys))
        return false;
    preview_add(ctx, &preview->effects,
                "The chosen keys become root's only ones on the login node. Open sessions go on.");
    if (provisioning_is_on_pool(ctx, cluster->id))
        preview_add(ctx, &preview->effects, "The keys that the operator had on the machine before this cluster stay.");
    preview_add(ctx, &preview->warnings,
                "Any other key of root's stops working, also one that was added on the node itself.");
    return true;
}

bool store_ssh_keys(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    preview->audited = text_join(ctx->arena, request->ssh_keys, ", ");
    return ssh_keys_check_choice(ctx, cluster->project_id, request->ssh_keys) &&
           ssh_keys_set_for_cluster(ctx, cluster->project_id, cluster->id, request->ssh_keys);
}

bool preview_packages(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    TextList wanted = package_names_read(ctx, "packages", request->packages);
    // Taking a name off stays possible, since it may be what stops the update.
    bool adds = text_list_except(ctx->arena, wanted, further_packages(ctx, cluster->id)).count > 0;
    NodeList nodes = nodes_of_cluster(ctx, cluster->id);
    FOR_EACH (node, nodes)
        if (adds && node->old_image_id)
            return fail(ctx, ERROR_CONFLICT,
                        "%s still has an earlier image, and would not get the packages. Finish Update Image first.",
                        node->name);
    preview_add(ctx, &preview->effects,
                "Every node installs those that it lacks. If that succeeds, so do nodes that come later.");
    preview_add(ctx, &preview->effects,
                "Nothing is removed: a package that you take off the list stays where it is. Slurm and the GPU driver "
                "stay as they are.");
    preview_add(ctx, &preview->warnings,
                "What a new package needs may be upgraded beside running jobs, and its service restarted.");
    return !failed(ctx);
}

// A new name joins the list only once the nodes have it. A misspelt one would otherwise fail every later repair.
bool store_packages(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    TextList wanted = package_names_read(ctx, "packages", request->packages);
    json_object_set_new(preview->parameters, "packages", json_texts(wanted));
    preview->audited = text_or(text_join(ctx->arena, wanted, ", "), "none");
    return further_packages_store(ctx, cluster->id,
                                  text_list_among(ctx->arena, further_packages(ctx, cluster->id), wanted));
}

bool preview_restart_workers(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    preview_add(ctx, &preview->restarts, "slurmd and munge on %s", text_count(ctx->arena, cluster->workers, "worker"));
    preview_add(ctx, &preview->effects, "No machine reboots, and a worker that is drained stays so.");
    preview_add(ctx, &preview->warnings,
                "A job or step that starts in those seconds can be delayed, or fail to launch.");
    return true;
}

bool preview_restart_login(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)cluster;
    (void)request;
    preview_add(ctx, &preview->restarts, "sshd and munge on the login node");
    preview_add(ctx, &preview->effects,
                "The login node keeps its host key. Open SSH sessions go on, and their srun too.");
    preview_add(ctx, &preview->warnings, "A new login or Slurm command can fail for a few seconds.");
    return true;
}

bool preview_restart_cluster(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    preview_add(ctx, &preview->restarts, "slurmctld, slurmdbd, MariaDB and munge on the controller");
    preview_add(ctx, &preview->effects, "The queue, the accounting history, partitions and reservations are kept.");
    preview_add(ctx, &preview->warnings, "No job starts and none can be submitted until the controller is back.");
    return preview_restart_login(ctx, cluster, request, preview) &&
           preview_restart_workers(ctx, cluster, request, preview);
}

bool preview_reconfigure(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    action_tell_job_defaults(ctx, cluster, false, preview);
    if (!preview->effects.count)
        preview_add(ctx, &preview->effects, "On a healthy cluster it changes and restarts nothing.");
    if (further_packages(ctx, cluster->id).count)
        preview_add(ctx, &preview->effects, "A node that lacks one of the further packages installs it.");
    if (lifecycle_script_exists(ctx, cluster->id) && !lifecycle_script_is_skipped(ctx, cluster->id))
        preview_add(ctx, &preview->effects, "The lifecycle script runs on any node where it has not succeeded.");
    preview_add(ctx, &preview->effects,
                "It starts a service that has stopped, and restarts one only if its files had to be mended.");
    preview_add(
        ctx, &preview->effects,
        "What root has made with scontrol and sacctmgr stays. A worker that Slurm has lost, or that one of Drover's "
        "partitions lacks, is put back.");
    preview_add(ctx, &preview->warnings,
                "Changes made by hand to the files that Drover writes, such as slurm.conf, are lost.");
    return true;
}
