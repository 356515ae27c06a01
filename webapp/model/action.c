#include "model/action.h"

#include "model/billing.h"
#include "model/operation.h"

#define HAS_MACHINES                                                                                                   \
    (IN_STATUS(STATUS_CREATING) | IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING) | IN_STATUS(STATUS_FAILED))

#define OF_TYPE(type) (1U << (type))

#define WHILE_RUNNING ROLE_ADMIN, IN_STATUS(STATUS_RUNNING), .when = "when the cluster is running"
#define AFTER_SCALING .waits_for = "scale-", .once = "once the present scaling has ended"

static const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_CONNECT] = {"connect", "Connect", ROLE_VIEWER, IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING),
                        .when = "while the login node is up"},
    [ACTION_RETRY] = {"retry", "Retry", ROLE_ADMIN, IN_STATUS(STATUS_FAILED), .when = "when creation has failed"},
    [ACTION_UPDATE_SSH_KEYS] = {"update-ssh-keys", "Update SSH Keys", WHILE_RUNNING},
    [ACTION_UPDATE_IMAGE] = {"update-image", "Update Image", WHILE_RUNNING, .waits_for = "update-image",
                             .once = "once the present update has ended"},
    [ACTION_CONFIGURE] = {"configure", "Slurm Configuration", WHILE_RUNNING},
    [ACTION_SCALE] = {"scale", "Scale Cluster", WHILE_RUNNING, .plan_types = ~OF_TYPE(PLAN_COMMITTED),
                      .for_whom = "for clusters that are not committed", AFTER_SCALING},
    [ACTION_COMMIT] = {"commit", "Convert to Committed", WHILE_RUNNING, .plan_types = OF_TYPE(PLAN_ON_DEMAND),
                       .for_whom = "for On-Demand clusters only", AFTER_SCALING},
    [ACTION_RESTART_WORKERS] = {"restart-workers", "Restart All Workers", WHILE_RUNNING},
    [ACTION_RESTART_CLUSTER] = {"restart-cluster", "Restart Cluster", WHILE_RUNNING},
    [ACTION_RESTART_LOGIN] = {"restart-login", "Restart Login Service", WHILE_RUNNING},
    [ACTION_RECONFIGURE] = {"reconfigure", "Reconfigure Cluster", WHILE_RUNNING},
    [ACTION_CLONE] = {"clone", "Clone Cluster", ROLE_ADMIN, HAS_MACHINES | IN_STATUS(STATUS_TERMINATED),
                      .when = "except while the cluster is shutting down"},
    [ACTION_TERMINATE] = {"terminate", "Terminate Cluster", ROLE_ADMIN, HAS_MACHINES,
                          .when = "until the cluster is shut down", .destructive = true},
    [ACTION_DELETE] = {"delete", "Delete Training Cluster", ROLE_ADMIN, HAS_MACHINES | IN_STATUS(STATUS_TERMINATED),
                       .when = "except while the cluster is shutting down", .destructive = true},
};

const ActionInfo *action_info(Action action) {
    return &ACTIONS[action];
}

bool action_is_permitted(Action action, const Project *project) {
    return project->role >= ACTIONS[action].role;
}

const char *action_condition(Context *ctx, Action action, const Cluster *cluster) {
    const ActionInfo *info = &ACTIONS[action];
    if (!(info->statuses & IN_STATUS(cluster->status)))
        return info->when;
    bool excluded = info->plan_types && !(info->plan_types & OF_TYPE(billing_of_cluster(ctx, cluster).type));
    if (excluded)
        return info->for_whom;
    return info->waits_for && operation_is_under_way(ctx, cluster->id, info->waits_for) ? info->once : NULL;
}

const char *action_refusal(Context *ctx, Action action, const Cluster *cluster) {
    const ActionInfo *info = &ACTIONS[action];
    const char *condition = action_condition(ctx, action, cluster);
    if (!condition)
        return NULL;
    if (condition == info->once)
        return text_format(ctx->arena, "%s is available %s. You can cancel that in Activity.", info->label, condition);
    if (condition == info->when)
        return text_format(ctx->arena, "%s is available %s. Its status is %s.", info->label, condition,
                           status_info(cluster->status)->label);
    return text_format(ctx->arena, "%s is available %s. Its plan type is %s.", info->label, condition,
                       plan_type_label(billing_of_cluster(ctx, cluster).type));
}

Cluster *action_begin(Context *ctx, Action action, const Project *project, const Cluster *cluster) {
    if (!project_require_role(ctx, project, ACTIONS[action].role))
        return NULL;
    Cluster *locked = cluster_lock(ctx, cluster->id);
    const char *obstacle = locked ? action_refusal(ctx, action, locked) : NULL;
    if (!obstacle)
        return locked;
    fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return NULL;
}
