#include "api/clusters.h"

#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/clusters/action.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/provisioning.h"
#include "model/network/security_group.h"
#include "model/volumes/volume.h"

static json_t *ssh_of(Arena *arena, const Cluster *cluster) {
    const char *command = cluster_ssh_command(arena, cluster);
    if (!command)
        return json_null();
    return json_pack("{s:s, s:i, s:s, s:s, s:s?}", "host", cluster->ssh_host, "port", cluster->ssh_port, "user", "root",
                     "command", command, "host_key_fingerprint", cluster->host_key_fingerprint);
}

static json_t *cluster_in_brief(Arena *arena, const Cluster *cluster) {
    json_t *object = json_object();
    json_object_set_new(object, "name", json_text(cluster->name));
    json_object_set_new(object, "status", json_text(status_info(cluster->status)->label));
    json_object_set_new(object, "plan", json_text(cluster->plan));
    json_object_set_new(object, "private_cluster", json_text(cluster->private_cluster));
    json_object_set_new(object, "simulated_gpus", json_boolean(cluster->simulated));
    json_object_set_new(object, "image", json_text(cluster->image));
    json_object_set_new(object, "workers", json_integer(cluster->workers));
    json_object_set_new(object, "ssh", ssh_of(arena, cluster));
    json_object_set_new(object, "created_by", json_text(cluster->created_by));
    json_object_set_new(object, "created_at", json_time(cluster->created_at));
    json_object_set_new(object, "terminated_at", json_time(cluster->terminated_at));
    return object;
}

static json_t *mounts_of(Context *ctx, const Cluster *cluster) {
    MountList mounts = mounts_of_cluster(ctx, cluster->id);
    json_t *items = json_array();
    for (size_t i = 0; i < mounts.count; i++)
        json_array_append_new(
            items, json_pack("{s:s, s:s}", "name", mounts.items[i].volume.name, "mount_path", mounts.items[i].path));
    return items;
}

static json_t *groups_of(Context *ctx, const Cluster *cluster) {
    SecurityGroupList groups = security_groups_of_cluster(ctx, cluster->id);
    json_t *names = json_array();
    for (size_t i = 0; i < groups.count; i++)
        json_array_append_new(names, json_text(groups.items[i].name));
    return names;
}

static json_t *billing_of(Context *ctx, const Cluster *cluster) {
    ClusterBilling billing = billing_of_cluster(ctx, cluster);
    return json_pack("{s:s, s:s?, s:s?, s:s, s:o, s:o, s:o, s:o}", "plan_type", plan_type_name(billing.type), "term",
                     billing.term ? billing.term->name : NULL, "private_cluster", billing.private_cluster, "currency",
                     currency_get(ctx), "node_hourly", json_money(ctx->arena, billing.node_hourly), "hourly",
                     json_money(ctx->arena, billing.hourly), "prepaid", json_money(ctx->arena, billing.prepaid),
                     "ends_at", json_time(billing.ends_at));
}

static json_t *confinement_of(Context *ctx, const Cluster *cluster) {
    Confinement confinement = provisioning_confinement(ctx, cluster->id);
    return confinement == CONFINEMENT_UNKNOWN ? json_null() : json_boolean(confinement == CONFINEMENT_CGROUPS);
}

static json_t *actions_of(Request *request, const Cluster *cluster) {
    json_t *names = json_array();
    ActionFacts facts = action_facts(request->ctx, cluster);
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (action_is_permitted(action, request->project) && !action_obstacle(request->arena, action, &facts).refusal)
            json_array_append_new(names, json_text(action_info(action)->name));
    return names;
}

json_t *api_cluster_in_full(Request *request, const Cluster *cluster) {
    Context *ctx = request->ctx;
    json_t *object = cluster_in_brief(request->arena, cluster);
    json_object_set_new(object, "ssh_keys", json_texts(cluster_key_names(ctx, cluster->id)));
    json_object_set_new(object, "volumes", mounts_of(ctx, cluster));
    json_object_set_new(object, "security_groups", groups_of(ctx, cluster));
    json_object_set_new(object, "billing", billing_of(ctx, cluster));
    json_object_set_new(object, "has_lifecycle_script", json_boolean(lifecycle_script_exists(ctx, cluster->id)));
    json_object_set_new(object, "confines_jobs", confinement_of(ctx, cluster));
    json_object_set_new(object, "versions",
                        json_pack("{s:s?, s:s?, s:s?, s:s?}", "slurm", cluster->found_slurm, "driver",
                                  cluster->found_driver, "cuda", cluster->found_cuda, "nccl", cluster->found_nccl));
    json_object_set_new(object, "actions", actions_of(request, cluster));
    return object;
}

void api_reply_with_cluster(Request *request, Id cluster_id, Id operation_id) {
    const Cluster *cluster = failed(request->ctx) ? NULL : cluster_get(request->ctx, cluster_id);
    if (cluster)
        reply_accepted(request, operation_id, api_cluster_in_full(request, cluster));
}

static void list_clusters(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    int64_t total;
    ClusterList clusters = cluster_list(request->ctx, request->project->id, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < clusters.count; i++)
        json_array_append_new(items, cluster_in_brief(request->arena, &clusters.items[i]));
    reply_page(request, items, &listing, total);
}

static void get_cluster(Request *request) {
    reply(request, 200, api_cluster_in_full(request, request->cluster));
}

const Route api_cluster_routes[] = {
    {"GET", PROJECT_API "/clusters", list_clusters, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_API, get_cluster, ACCESS_VIEWER, 0},
    {0},
};
