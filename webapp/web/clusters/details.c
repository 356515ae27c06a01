#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/catalog/catalog_entry.h"
#include "model/catalog/slurm_support.h"
#include "model/clusters/action.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/gap.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/mpi.h"
#include "model/clusters/provisioning.h"
#include "model/containers/container_image.h"
#include "model/network/security_group.h"
#include "model/volumes/volume.h"
#include "web/clusters/routes.h"
#include "web/clusters/tab.h"
#include "web/containers/images.h"
#include "web/kit/kit.h"

static void add_found(View *view, const char *label, const char *version) {
    View *item = view_append(view, "found");
    view_set(item, "label", label);
    view_set(item, "version", version);
}

static void add_cluster(View *view, const Cluster *cluster) {
    view_set(view, "image", cluster->whole_image);
    add_found(view, "Slurm", cluster->found_slurm);
    add_found(view, "Driver", cluster->found_driver);
    add_found(view, "CUDA", cluster->found_cuda);
    add_found(view, "NCCL", cluster->found_nccl);
    view_set_flag(view, "has_driver", !text_is_empty(cluster->found_driver));
    view_set_int(view, "workers", cluster->workers);
    view_set(view, "created_by", cluster->created_by);
    view_set_time(view, "created_at", cluster->created_at);
    view_set_time(view, "terminated_at", cluster->terminated_at);
}

static void add_release(Request *request, View *view) {
    Arena *arena = request->arena;
    view_set(view, "past_support", slurm_support_note(arena, request->cluster->found_slurm, request->ctx->now));
    NodeSlurmList others = cluster_other_releases(request->ctx, request->cluster);
    TextList nodes = {0};
    FOR_EACH (other, others)
        text_list_format(arena, &nodes, "%s (%s)", other->node, other->version);
    view_set(view, "other_slurm", text_or(catalog_name_users(arena, nodes), NULL));
}

static void add_billing(Request *request, View *view) {
    ClusterBilling billing = billing_of_cluster(request->ctx, request->cluster);
    const char *currency = currency_get(request->ctx);
    view_set(view, "type", plan_type_label(billing.type));
    view_set(view, "term", billing.term ? billing.term->label : NULL);
    view_set(view, "private_cluster", billing.private_cluster);
    view_set_time(view, "ends_at", billing.ends_at);
    view_set(view, "hourly", money_format(request->arena, billing.hourly, currency));
    view_set(view, "node_hourly", money_format(request->arena, billing.node_hourly, currency));
    if (billing.prepaid)
        view_set(view, "prepaid", money_format(request->arena, billing.prepaid, currency));
    view_set_flag(view, "stopped", request->cluster->status == STATUS_FAILED || request->cluster->terminated_at);
}

static void add_connection(Request *request, View *view) {
    const Cluster *cluster = request->cluster;
    view_set_texts(view, "keys", cluster_actual_key_names(request->ctx, cluster));
    if (!action_refusal(request->ctx, action_named("connect"), cluster))
        view_set(view, "ssh_command", cluster_ssh_command(request->arena, cluster));

    view_set_texts(view, "security_groups", security_group_names_of_cluster(request->ctx, cluster->id));

    MountList mounts = mounts_of_cluster(request->ctx, cluster->id);
    FOR_EACH (mount, mounts) {
        View *item = view_append(view, "mounts");
        view_set(item, "volume", mount->volume.name);
        view_set(item, "path", mount->path);
    }
}

static void add_script(Request *request, View *view) {
    view_set_flag(view, "has_script", lifecycle_script_exists(request->ctx, request->cluster->id));
    view_set_flag(view, "skips_script", lifecycle_script_is_skipped(request->ctx, request->cluster->id));
    if (request->project->role >= ROLE_ADMIN && !lifecycle_script_obstacle(request->cluster))
        view_set(view, "script_url", url_in_cluster(request, "/lifecycle-script"));
}

static void add_software(Request *request, View *view) {
    Context *ctx = request->ctx;
    const Action *install = action_named("install-packages");
    view_set(view, "packages",
             text_or(text_join(request->arena, further_packages(ctx, request->cluster->id), ", "), NULL));
    if (action_is_permitted(install, request->project) && !action_refusal(ctx, install, request->cluster))
        view_set(view, "packages_url", url_in_cluster(request, "/actions/%s", install->name));
    view_set(view, "example", container_example_path(ctx, request->cluster));
}

Handler page_show_details;

void page_show_details(Request *request) {
    const Plan *plan = plan_get(request->ctx, request->cluster->plan_id);
    View *view = plan ? tab_view(request, "details") : NULL;
    if (!view)
        return;
    add_cluster(view_child(view, "cluster"), request->cluster);
    add_release(request, view_child(view, "cluster"));
    present_plan(request->arena, view_child(view, "plan"), plan);
    add_billing(request, view_child(view, "billing"));
    add_software(request, view);
    add_script(request, view);
    Confinement confinement = provisioning_confinement(request->ctx, request->cluster->id);
    view_set_flag(view, "confined", confinement == CONFINEMENT_CGROUPS);
    view_set_flag(view, "unconfined", confinement == CONFINEMENT_NONE);
    view_set(view, "mpi", mpi_launch_name(mpi_launch_of(request->ctx, request->cluster->id)));
    add_connection(request, view);
    runtimes_add(request, view);
    frame_send(request, "console/clusters/details.cs", view);
}

void page_redirect_to_details(Request *request) {
    respond_redirect(request, url_in_cluster(request, "/details"), NULL);
}
