#include "model/clusters/cluster_create.h"

#include <inttypes.h>

#include "base/secret.h"
#include "model/access/audit.h"
#include "model/access/ssh_key.h"
#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/catalog/image.h"
#include "model/catalog/package_names.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/user_script.h"
#include "model/containers/image_containers.h"
#include "model/kit/name.h"
#include "model/kit/preview.h"
#include "model/network/security_group.h"
#include "model/nodes/node.h"
#include "model/operations/operation.h"
#include "model/repair/repair_mode.h"
#include "model/slurm_config/slurm_change.h"
#include "model/volumes/mount_path.h"
#include "model/volumes/volume.h"

enum {
    MUNGE_KEY_BYTES = 128
};

const char *cluster_suggest_name(Context *ctx) {
    return text_format(ctx->arena, "training-cluster-%" PRId64, ctx->now / SECOND_MS);
}

// A name that is free has no row to lock, so the name itself is locked. Of two creates with one name, the second waits
// and then gets this field's message.
static void check_name(Context *ctx, Id project_id, const char *name) {
    if (!name_check(ctx, "name", "Cluster name", name))
        return;
    db_lock(ctx, text_format(ctx->arena, "cluster %" PRId64 "/%s", project_id, name));
    if (cluster_name_is_taken(ctx, project_id, name))
        fail_field(ctx, "name", "This project already has a cluster named %s", name);
}

static Order check_order(Context *ctx, Id project_id, const ClusterRequest *request) {
    bool too_many = request->workers > WORKER_LIMIT;
    if (too_many)
        fail_field(ctx, "workers", "A cluster may have at most %d workers", WORKER_LIMIT);
    return billing_check_order(ctx, &(OrderRequest){.project_id = project_id,
                                                    .plan = request->plan,
                                                    .workers = too_many ? 1 : request->workers,
                                                    .term = request->term,
                                                    .private_cluster = request->private_cluster});
}

static const Image *check_image(Context *ctx, const char *name, const Plan *plan) {
    if (text_is_empty(name)) {
        const Image *usual = plan ? image_default_for(ctx, plan) : NULL;
        if (plan && !usual)
            fail_field(ctx, "image", "No image suits the plan %s. Ask an operator to add one", plan->name);
        else if (usual && image_lack(ctx->arena, usual))
            fail_field(ctx, "image", "%s", image_lack(ctx->arena, usual));
        return usual;
    }
    const Image *image = image_named(ctx, name);
    const char *obstacle = image && plan ? image_obstacle(ctx->arena, image, plan) : NULL;
    if (image && !obstacle)
        obstacle = image_lack(ctx->arena, image);
    if (!image || obstacle)
        fail_field(ctx, "image", "%s", text_or(obstacle, "There is no such image version"));
    return image;
}

// `known` are those of the wanted names that exist.
static void check_all_known(Context *ctx, const char *field, const char *what, TextList wanted, TextList known) {
    for (size_t i = 0; i < wanted.count; i++)
        if (!text_list_has(known, wanted.items[i]))
            fail_field(ctx, field, "This project has no %s named %s", what, name_quote(ctx->arena, wanted.items[i]));
}

static void check_groups(Context *ctx, Id project_id, TextList names, const Plan *plan) {
    const char *field = "security_groups";
    if (!names.count) {
        fail_field(ctx, field, "Please select a Security Group");
        return;
    }
    if (names.count > CLUSTER_GROUP_LIMIT) {
        fail_field(ctx, field, "Select at most %d security groups", CLUSTER_GROUP_LIMIT);
        return;
    }
    check_all_known(ctx, field, "security group", names,
                    db_texts(ctx, "select name from security_groups where project_id = $1 and name = any($2) for share",
                             PARAMS(DB_INT(project_id), db_array(ctx->arena, names))));
    SecurityGroupList groups = security_group_list(ctx, project_id);
    Reach reach = plan ? reach_of_site(ctx, plan->site_id) : (Reach){0};
    bool has_port = false;
    FOR_EACH (group, groups) {
        if (!group->allows_ssh || !text_list_has(names, group->name))
            continue;
        if (!plan || security_group_admits_ssh(ctx->arena, group, reach))
            return;
        has_port = true;
    }
    if (has_port)
        fail_field(ctx, field, "No rule for port 22 in these groups can reach this cluster. It needs %s",
                   reach_source_needed(reach));
    else
        fail_field(ctx, field, "Security Group with port 22 is required when SSH Key is added");
}

static void check_mounts(Context *ctx, Id project_id, const ClusterRequest *request, const Plan *plan,
                         const Image *image) {
    if (!request->volumes.count)
        fail_field(ctx, "volumes", "Please select at least one storage (PFS, SFS, or Dataset)");
    if (request->volumes.count > CLUSTER_MOUNT_LIMIT) {
        fail_field(ctx, "volumes", "A cluster may mount at most %d volumes", CLUSTER_MOUNT_LIMIT);
        return;
    }
    TextList names = {0};
    TextList paths = {0};
    size_t read_only = 0;
    for (size_t i = 0; i < request->volumes.count; i++) {
        const MountRequest *mount = &request->volumes.items[i];
        const char *field = text_format(ctx->arena, "volumes[%zu].name", i);
        const Volume *volume = volume_choose(ctx, field, project_id, mount->name, plan);
        read_only += volume && volume_is_read_only(volume);
        if (text_list_has(names, mount->name))
            fail_field(ctx, field, "This volume is already chosen");
        text_list_add(ctx->arena, &names, text_or(mount->name, ""));
        if (mount_path_check(ctx, text_format(ctx->arena, "volumes[%zu].mount_path", i), mount->mount_path, paths))
            text_list_add(ctx->arena, &paths, mount->mount_path);
    }
    if (image && read_only && read_only == request->volumes.count && image_volume_need(ctx->arena, image))
        fail_field(ctx, "volumes", "%s", image_volume_need(ctx->arena, image));
}

static void attach_choices(Context *ctx, Id project_id, Id id, const ClusterRequest *request) {
    ssh_keys_set_for_cluster(ctx, project_id, id, request->ssh_keys);
    db_run(ctx,
           "insert into cluster_security_groups (cluster_id, group_id, name)"
           " select $1, id, name from security_groups where project_id = $2 and name = any($3)",
           PARAMS(DB_INT(id), DB_INT(project_id), db_array(ctx->arena, request->security_groups)));
    for (size_t i = 0; i < request->volumes.count; i++)
        db_run(ctx,
               "insert into cluster_volumes (cluster_id, volume_id, name, mount_path)"
               " select $1, id, name, $3 from volumes where name = $2",
               PARAMS(DB_INT(id), request->volumes.items[i].name, request->volumes.items[i].mount_path));
}

static Id store(Context *ctx, Id project_id, const ClusterRequest *request, const Order *order, const Image *image) {
    const Plan *plan = order->plan;
    const char *munge_key = secret_seal(ctx, secret_random(ctx->arena, MUNGE_KEY_BYTES));
    Id id =
        db_int(ctx,
               "insert into clusters (project_id, name, status, plan_id, image_id, workers, sealed_munge_key,"
               " created_by, created_at, auto_repair) values ($1, $2, 'creating', $3, $4, $5, $6, $7, $8, $9)"
               " returning id",
               PARAMS(DB_INT(project_id), request->name, DB_INT(plan->id), DB_INT(image->id), DB_INT(request->workers),
                      munge_key, DB_INT(ctx->actor.user_id), DB_TIME(ctx->now), text_or(request->auto_repair, "on")));
    attach_choices(ctx, project_id, id, request);
    billing_open(ctx, id, order);
    nodes_add_for_new_cluster(ctx, id, (int)request->workers);
    audit_record(ctx, project_id, "cluster.create", request->name,
                 text_format(ctx->arena, "%s of %s, image %s", text_count(ctx->arena, request->workers, "worker"),
                             plan->name, image->name));
    return id;
}

void cluster_preview_purchase(Context *ctx, const Plan *plan, bool is_reserved) {
    preview_show(ctx, is_reserved ? "reserved" : credit_prices_as_facts(ctx, plan));
}

Cluster *cluster_create(Context *ctx, const Project *project, const ClusterRequest *request, Id *operation_id) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return NULL;
    db_begin(ctx);
    check_name(ctx, project->id, request->name);
    Order order = check_order(ctx, project->id, request);
    const Image *image = check_image(ctx, request->image, order.plan);
    package_names_read(ctx, "packages", request->packages);
    ssh_keys_check_choice(ctx, project->id, request->ssh_keys);
    check_mounts(ctx, project->id, request, order.plan, image);
    check_groups(ctx, project->id, request->security_groups, order.plan);
    const char *script = user_script_check(ctx, "lifecycle_script", request->lifecycle_script);
    SlurmConfig slurm = slurm_change_check_first(ctx, &request->slurm);
    repair_mode_check(ctx, "auto_repair", text_or(request->auto_repair, "on"));

    Id id = 0;
    if (order.plan)
        cluster_preview_purchase(ctx, order.plan, order.private_cluster_id != 0);
    if (order.plan && image && preview_confirm(ctx)) {
        id = store(ctx, project->id, request, &order, image);
        further_packages_store(ctx, id, request->packages);
        lifecycle_script_store(ctx, id, script);
        slurm_change_store_first(ctx, id, &slurm);
        *operation_id = operation_queue(ctx, &(OperationRequest){.kind = "create",
                                                                 .title = "Create cluster",
                                                                 .project_id = project->id,
                                                                 .cluster_id = id,
                                                                 .cancellable = true});
    }
    return db_end(ctx) ? cluster_get(ctx, id) : NULL;
}
