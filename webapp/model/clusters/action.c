#include "model/clusters/action.h"

#include "model/operations/operation.h"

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

ActionFacts action_facts(Context *ctx, const Cluster *cluster) {
    return (ActionFacts){.status = cluster->status,
                         .plan_type = billing_of_cluster(ctx, cluster).type,
                         .under_way = operation_kinds_under_way(ctx, cluster->id)};
}

static bool is_under_way(const ActionFacts *facts, const char *kind) {
    for (size_t i = 0; i < facts->under_way.count; i++)
        if (text_starts_with(facts->under_way.items[i], kind))
            return true;
    return false;
}

static ActionObstacle obstacle_of(Arena *arena, const ActionInfo *info, const char *condition, const char *more) {
    return (ActionObstacle){condition, text_format(arena, "%s is available %s. %s", info->label, condition, more)};
}

ActionObstacle action_obstacle(Arena *arena, Action action, const ActionFacts *facts) {
    const ActionInfo *info = &ACTIONS[action];
    if (!(info->statuses & IN_STATUS(facts->status)))
        return obstacle_of(arena, info, info->when,
                           text_format(arena, "Its status is %s.", status_info(facts->status)->label));
    if (info->plan_types && !(info->plan_types & OF_TYPE(facts->plan_type)))
        return obstacle_of(arena, info, info->for_whom,
                           text_format(arena, "Its plan type is %s.", plan_type_label(facts->plan_type)));
    if (info->waits_for && is_under_way(facts, info->waits_for))
        return obstacle_of(arena, info, info->once, "You can cancel that in Activity.");
    return (ActionObstacle){0};
}

const char *action_refusal(Context *ctx, Action action, const Cluster *cluster) {
    bool status_decides = !ACTIONS[action].plan_types && !ACTIONS[action].waits_for;
    ActionFacts facts = status_decides ? (ActionFacts){.status = cluster->status} : action_facts(ctx, cluster);
    return action_obstacle(ctx->arena, action, &facts).refusal;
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
