#include "model/clusters/update_image.h"

#include "model/clusters/action.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/gap.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/mpi.h"
#include "model/clusters/provisioning.h"
#include "model/containers/container_image.h"
#include "model/containers/container_runtime.h"
#include "model/containers/image_containers.h"
#include "model/nodes/node_change.h"
#include "slurm/release.h"

ActionPart preview_image;

const char *update_image_backlog(Context *ctx, const Cluster *cluster) {
    const Gap *gap = gap_in(gaps_of_cluster(ctx, cluster), "image");
    return gap ? text_format(ctx->arena, "%s. %s", gap->label, gap->summary) : NULL;
}

// Going back to an older image is allowed while an update is unfinished. Otherwise a cluster whose trial worker failed
// on the new image could go neither on nor back.
static bool is_downgrade(Context *ctx, const Cluster *cluster, const Image *image) {
    return db_exists(ctx,
                     "select from images wanted join images present using (family_id)"
                     " where wanted.id = $2 and present.id = $3 and wanted.position < present.position and not exists ("
                     "  select from nodes where cluster_id = $1 and removal is null and old_image_id in ($2, $3))",
                     PARAMS(DB_INT(cluster->id), DB_INT(image->id), DB_INT(cluster->image_id)));
}

static const char *present_slurm(Context *ctx, const Cluster *cluster) {
    const Image *image = image_of_cluster(ctx, cluster);
    return image ? image->slurm_version : "";
}

static const char *coming_slurm(Context *ctx, const Cluster *cluster, const Image *image) {
    const Plan *plan = plan_get(ctx, cluster->plan_id);
    return (plan ? image_on(ctx->arena, image, plan->provider) : image)->slurm_version;
}

const char *update_image_older_slurm(Context *ctx, const Cluster *cluster) {
    TextList releases = db_texts(ctx,
                                 "select coalesce(left(n.found_slurm, 5), i.slurm_version) from nodes n"
                                 " join images i on i.id = n.old_image_id"
                                 " where n.cluster_id = $1 and n.removal is null order by 1 limit 1",
                                 PARAMS(DB_INT(cluster->id)));
    return releases.count && slurm_release_is_before(ctx->arena, releases.items[0], present_slurm(ctx, cluster))
               ? releases.items[0]
               : NULL;
}

// A controller cannot talk to workers that are too far behind it either, and would lose their jobs.
const char *update_image_slurm_obstacle(Context *ctx, const Cluster *cluster, const Image *image) {
    const char *coming = coming_slurm(ctx, cluster, image);
    const char *obstacle = slurm_upgrade_obstacle(ctx->arena, present_slurm(ctx, cluster), coming);
    const char *older = update_image_older_slurm(ctx, cluster);
    if (obstacle || !older || !slurm_upgrade_obstacle(ctx->arena, older, coming))
        return obstacle;
    return text_format(ctx->arena,
                       "Some nodes still have Slurm %s, which is too old for %s. Finish the last update first", older,
                       coming);
}

const char *update_image_obstacle(Context *ctx, const Cluster *cluster, const Image *image) {
    const Plan *plan = plan_get(ctx, cluster->plan_id);
    const Image *present = image_get(ctx, cluster->image_id);
    if (!plan || !present)
        return "The cluster's image cannot be read";
    if (image->id == present->id)
        return update_image_backlog(ctx, cluster) ? NULL : "The cluster has this image already";
    const char *obstacle = text_or(text_or(image_obstacle(ctx->arena, image, plan), image_lack(ctx->arena, image)),
                                   update_image_slurm_obstacle(ctx, cluster, image));
    if (obstacle)
        return obstacle;
    if (image_volume_need(ctx->arena, image) && !container_mounts(ctx, cluster->id).count)
        return image_volume_need(ctx->arena, image);
    bool has_newer_slurm =
        slurm_release_is_before(ctx->arena, present_slurm(ctx, cluster), coming_slurm(ctx, cluster, image));
    obstacle = has_newer_slurm ? container_plugin_obstacle(ctx, cluster, image) : NULL;
    if (obstacle)
        return obstacle;
    if (!has_newer_slurm && is_downgrade(ctx, cluster, image))
        return text_format(ctx->arena, "That would be a downgrade: %s is older than %s", image->name, present->name);
    if (text_equal(image->release, present->release) || !provisioning_is_on_pool(ctx, cluster->id))
        return NULL;
    return text_format(ctx->arena,
                       "It needs %s, and the machines run %s. Only the site's reimage command changes that, and it "
                       "erases a machine: have an operator reimage free ones, and clone the cluster onto them, which "
                       "starts with no queue and no history. To keep those, have one add an image for %s with Slurm "
                       "%s packages of the site's own",
                       image->release, present->release, present->release, image->slurm_version);
}

static void add_effects(Context *ctx, const Cluster *cluster, Preview *preview) {
    preview_add(ctx, &preview->effects, "The controller's state and the accounting database are backed up first.");
    preview_add(
        ctx, &preview->effects,
        "Then come accounting, the controller, one trial worker, the other workers as each falls idle, and the login node. It stops at the first failure.");
    preview_add(ctx, &preview->effects, "The queue, the history, host keys and mounts are kept.");
    if (further_packages(ctx, cluster->id).count)
        preview_add(ctx, &preview->effects, "Each node has the further packages again before it takes jobs.");
    preview_add(ctx, &preview->warnings, "No job starts and none can be submitted while the controller is updated.");
    if (provisioning_is_on_pool(ctx, cluster->id)) {
        preview_add(
            ctx, &preview->effects,
            "Each machine installs and upgrades the image's packages. A worker reboots if its GPU driver changes.");
        return;
    }
    preview_add(ctx, &preview->restarts,
                "the login node, which ends its SSH sessions; it first waits for any srun or salloc job");
    preview_add(ctx, &preview->warnings,
                "Every node boots from a fresh disk. Files outside volumes, /root and /home are lost.%s",
                lifecycle_script_exists(ctx, cluster->id) && !lifecycle_script_is_skipped(ctx, cluster->id)
                    ? " The lifecycle script runs again."
                    : "");
}

// For a change of release. What the new Slurm can load is known only once it is installed, when there is no way back.
static void warn_of_pmix(Context *ctx, const Cluster *cluster, const Image *image, Preview *preview) {
    const Image *present = image_get(ctx, cluster->image_id);
    if (!present || !mpi_defaults_to_pmix(mpi_launch_of(ctx, cluster->id), present))
        return;
    bool is_debians_26_05 = text_equal(image->os, "debian") && text_list_has(image->packages, "slurmctld") &&
                            !image->sources.count && text_equal(coming_slurm(ctx, cluster, image), "26.05");
    preview_add(
        ctx, &preview->warnings,
        "%s srun can no longer start Open MPI programs. Running batch jobs keep PMIx, but queued and requeued ones "
        "that rely on it fail. Have them call mpirun instead, and submit them again, before the update.",
        is_debians_26_05 ? "Debian's Slurm 26.05 has no PMIx, so" : "If the new Slurm was built without PMIx,");
}

bool preview_image(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    if (text_is_empty(request->image))
        return fail_field(ctx, "image", "Please select an image version");
    const Image *image = image_named(ctx, request->image);
    const char *obstacle = image ? update_image_obstacle(ctx, cluster, image) : "There is no such image version";
    if (!image || obstacle)
        return fail_field(ctx, "image", "%s", obstacle);
    preview->title = text_format(ctx->arena, "Update the image to %s", image->name);
    json_object_set_new(preview->parameters, "image", json_string(image->name));
    json_object_set_new(preview->parameters, "image_id", json_integer(image->id));
    NodeList nodes = nodes_of_cluster(ctx, cluster->id);
    FOR_EACH (node, nodes) {
        if (image->id == cluster->image_id ? !node->old_image_id : node->old_image_id == image->id)
            continue;
        if (node->roles & NODE_CONTROLLER)
            preview_add(ctx, &preview->restarts, "slurmctld, slurmdbd and MariaDB on the controller");
        if (node->roles & NODE_WORKER)
            text_list_add(ctx->arena, &preview->vacated, node->name);
    }
    json_object_set_new(preview->parameters, "vacated", json_texts(preview->vacated));
    if (preview->vacated.count)
        preview_add(ctx, &preview->restarts, "slurmd on %s, each once it has no job",
                    action_name_workers(ctx->arena, preview->vacated));
    if (image->containers.count)
        preview_add(ctx, &preview->effects, "%s", image_containers_in_words(ctx->arena, image));
    const char *slurm = present_slurm(ctx, cluster);
    const char *coming = coming_slurm(ctx, cluster, image);
    if (slurm_release_is_before(ctx->arena, slurm, coming)) {
        preview_add(ctx, &preview->warnings,
                    "Slurm goes from %s to %s, and converts its queue and its accounting. There is no going back, even "
                    "if the update fails. Programs that were built against Slurm's library must be built again.",
                    slurm, coming);
        warn_of_pmix(ctx, cluster, image, preview);
    }
    add_effects(ctx, cluster, preview);
    action_tell_job_defaults(ctx, cluster, false, preview);
    return true;
}
