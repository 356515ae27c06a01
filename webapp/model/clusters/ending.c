// Terminate and Delete. Both override whatever is under way.
#include "model/clusters/action.h"
#include "model/operations/queue.h"
#include "model/slurm_config/config_history.h"

ActionPart preview_terminate, store_terminate, preview_delete, store_delete;

static bool preview_ending(Context *ctx, const Cluster *cluster, Preview *preview) {
    preview->ends_all_jobs = true;
    if (cluster->status == STATUS_TERMINATED)
        return true;
    ClusterBilling billing = billing_of_cluster(ctx, cluster);
    preview->facts = text_format(ctx->arena, "%d %s %s", cluster->workers, plan_type_name(billing.type),
                                 billing.term ? billing.term->name : "");
    preview_add(ctx, &preview->warnings, "Any running jobs end at once, and queued jobs never start.");
    preview_add(ctx, &preview->warnings, "The machines are released. Files outside the volumes are lost.");
    return true;
}

static bool store_ending(Context *ctx, const Cluster *cluster, ClusterStatus status, const char *reason,
                         Preview *preview) {
    preview->audited = NULL;
    return billing_stop(ctx, cluster) && queue_override_all(ctx, cluster->id, reason) &&
           cluster_set_status(ctx, cluster->id, status);
}

bool preview_terminate(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    preview->title = "Terminate cluster";
    return preview_ending(ctx, cluster, preview);
}

bool store_terminate(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    return store_ending(ctx, cluster, STATUS_TERMINATING, "Stopped because the cluster was terminated", preview);
}

bool preview_delete(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    preview->title = "Delete cluster";
    return preview_ending(ctx, cluster, preview);
}

bool store_delete(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    return store_ending(ctx, cluster, STATUS_DELETING, "Stopped because the cluster was deleted", preview) &&
           lifecycle_script_store(ctx, cluster->id, "") && config_history_forget(ctx, cluster->id);
}
