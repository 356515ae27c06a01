#include "model/clusters/cluster_clone.h"

#include <string.h>

#include "db/db.h"
#include "model/access/ssh_key.h"
#include "model/billing/billing.h"
#include "model/billing/private_cluster.h"
#include "model/catalog/image.h"
#include "model/clusters/action.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/lifecycle_script.h"
#include "model/kit/name.h"
#include "model/machines/machine_tenants.h"
#include "model/network/security_group.h"
#include "model/repair/repair_mode.h"
#include "model/slurm_config/slurm_change.h"
#include "model/volumes/volume.h"

// Things are matched by id: a name may have passed to something else since.
typedef struct {
    Context *ctx;
    const Cluster *source;
    const Plan *plan; // NULL where it cannot be carried over
    ClusterClone *clone;
} Cloning;

__attribute__((format(printf, 2, 3))) static void note(const Cloning *cloning, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_list_add(cloning->ctx->arena, &cloning->clone->notes, text_vformat(cloning->ctx->arena, format, arguments));
    va_end(arguments);
}

static const char *free_name(Context *ctx, const Cluster *source) {
    for (int number = 1;; number++) {
        const char *suffix = number == 1 ? "-clone" : text_format(ctx->arena, "-clone-%d", number);
        const char *name = text_format(ctx->arena, "%.*s%s", NAME_LIMIT - (int)strlen(suffix), source->name, suffix);
        if (!cluster_name_is_taken(ctx, source->project_id, name))
            return name;
    }
}

static const Plan *plan_on_offer(Context *ctx, const Cluster *source) {
    PlanList plans = tenants_plans_for(ctx, source->project_id);
    FOR_EACH (plan, plans)
        if (plan->id == source->plan_id)
            return plan;
    return NULL;
}

static const PrivateCluster *lasting_reservation(Context *ctx, const Cluster *source) {
    Id id = db_int(ctx, "select private_cluster_id from clusters where id = $1 and private_cluster_id is not null",
                   PARAMS(DB_INT(source->id)));
    const PrivateCluster *reserved = id ? private_cluster_get(ctx, id) : NULL;
    return reserved && !reserved->ended ? reserved : NULL;
}

// False where there is no room at all.
static bool fit_workers(const Cloning *cloning, const char *place, int64_t free_nodes) {
    Arena *arena = cloning->ctx->arena;
    if (free_nodes < 1) {
        note(cloning, "Inventory not available: %s has no free node. Choose another plan.", place);
        return false;
    }
    if (free_nodes < cloning->source->workers) {
        cloning->clone->request.workers = free_nodes;
        note(cloning, "%s has only %s, so the clone has %s in place of %d.", place,
             text_count(arena, free_nodes, "free node"), text_count(arena, free_nodes, "worker"),
             cloning->source->workers);
    }
    return true;
}

static void carry_plan(Cloning *cloning) {
    const Cluster *source = cloning->source;
    ClusterRequest *request = &cloning->clone->request;
    const Plan *plan = plan_on_offer(cloning->ctx, source);
    const PrivateCluster *reserved = lasting_reservation(cloning->ctx, source);
    if (source->private_cluster && !reserved)
        note(cloning, "The Private Cluster %s has ended, so the clone is billed On-Demand.", source->private_cluster);
    if (!plan) {
        note(cloning, "The plan %s is no longer offered. Choose another.", source->plan);
        return;
    }
    if (plan->obstacle) {
        note(cloning, "%s", plan->obstacle);
        return;
    }
    if (!reserved && plan->withheld && plan->free_nodes < source->workers)
        note(cloning, "%s", plan->withheld);
    const char *place =
        reserved ? text_format(cloning->ctx->arena, "The Private Cluster %s", reserved->name) : plan->name;
    if (!fit_workers(cloning, place, reserved ? reserved->free_nodes : plan->free_nodes))
        return;
    cloning->plan = plan;
    request->plan = plan->name;
    request->private_cluster = reserved ? reserved->name : NULL;
}

static void carry_term(const Cloning *cloning) {
    const Term *term = billing_of_cluster(cloning->ctx, cloning->source).term;
    if (term && cloning->plan && plan_offers_term(cloning->plan, term->months))
        cloning->clone->request.term = term->name;
    else if (term)
        note(cloning, "The %s is not on offer for the clone, so it is billed On-Demand.", term->label);
}

static void carry_image(const Cloning *cloning) {
    ImageList images = image_list(cloning->ctx);
    const char *fault = "is no longer offered";
    FOR_EACH (image, images) {
        if (image->id != cloning->source->image_id)
            continue;
        if (!cloning->plan || !image_obstacle(cloning->ctx->arena, image, cloning->plan)) {
            cloning->clone->request.image = image->name;
            return;
        }
        fault = "no longer suits the plan";
    }
    note(cloning, "The image %s %s. The clone gets the default image unless you choose another.",
         cloning->source->image, fault);
}

static void carry_keys(const Cloning *cloning) {
    Context *ctx = cloning->ctx;
    TextList *kept = &cloning->clone->request.ssh_keys;
    SshKeyList keys = ssh_keys_of_cluster(ctx, cloning->source->id);
    FOR_EACH (key, keys)
        text_list_add(ctx->arena, kept, key->name);
    TextList names = cluster_key_names(ctx, cloning->source->id);
    FOR_EACH_TEXT (name, names)
        if (!text_list_has(*kept, name))
            note(cloning, "The SSH key %s was deleted.", name);
}

static const char *mount_obstacle(const Cloning *cloning, VolumeList granted, const Volume *volume) {
    Arena *arena = cloning->ctx->arena;
    for (size_t i = 0; i < granted.count; i++)
        if (granted.items[i].id == volume->id)
            return volume_obstacle(arena, &granted.items[i], cloning->plan);
    return text_format(arena, "%s %s.", volume->name,
                       volume->id ? "is no longer granted to this project" : "was deleted");
}

static void carry_mounts(const Cloning *cloning) {
    Context *ctx = cloning->ctx;
    VolumeList granted = volume_list(ctx, cloning->source->project_id);
    MountList mounts = mounts_of_cluster(ctx, cloning->source->id);
    FOR_EACH (mount, mounts) {
        const char *obstacle = mount_obstacle(cloning, granted, &mount->volume);
        if (obstacle)
            note(cloning, "Nothing is mounted at %s: the volume %s", mount->path, obstacle);
        else if (mount->is_for_filling)
            note(cloning, "Nothing is mounted at %s: %s was there only for filling.", mount->path, mount->volume.name);
        else
            *LIST_PUSH(ctx->arena, &cloning->clone->request.volumes) = (MountRequest){mount->volume.name, mount->path};
    }
}

static void carry_groups(const Cloning *cloning) {
    SecurityGroupList groups = security_groups_of_cluster(cloning->ctx, cloning->source->id);
    FOR_EACH (group, groups) {
        if (group->id && group->allows_ssh)
            text_list_add(cloning->ctx->arena, &cloning->clone->request.security_groups, group->name);
        else
            note(cloning, "The security group %s %s.", group->name,
                 group->id ? "is left out, as it has port 22 disabled" : "was deleted");
    }
}

static void carry_slurm(const Cloning *cloning) {
    cloning->clone->request.slurm = slurm_change_portable(cloning->ctx, cloning->source);
    if (config_history_current(cloning->ctx, cloning->source->id)->config.partitions.count)
        note(cloning, "The partitions of %s are not copied. Add them once the clone is running.",
             cloning->source->name);
}

const ClusterClone *cluster_clone(Context *ctx, const Project *project, const Cluster *cluster) {
    if (!project_require_role(ctx, project, action_named("clone")->role))
        return NULL;
    const char *refusal = action_refusal(ctx, action_named("clone"), cluster);
    if (refusal) {
        fail(ctx, ERROR_CONFLICT, "%s", refusal);
        return NULL;
    }
    Cloning cloning = {.ctx = ctx, .source = cluster, .clone = ARENA_NEW(ctx->arena, ClusterClone)};
    cloning.clone->request = (ClusterRequest){.name = free_name(ctx, cluster),
                                              .workers = cluster->workers,
                                              .packages = further_packages(ctx, cluster->id),
                                              .auto_repair = repair_mode_name(repair_mode_of(ctx, cluster->id)),
                                              .lifecycle_script = lifecycle_script_read(ctx, project, cluster->id)};
    carry_plan(&cloning);
    carry_term(&cloning);
    carry_image(&cloning);
    carry_keys(&cloning);
    carry_mounts(&cloning);
    carry_groups(&cloning);
    carry_slurm(&cloning);
    return failed(ctx) ? NULL : cloning.clone;
}
