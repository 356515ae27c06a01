#include "model/action.h"

#define HAS_MACHINES                                                                                                   \
    (IN_STATUS(STATUS_CREATING) | IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING) | IN_STATUS(STATUS_FAILED))

static const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_CONNECT] = {"connect", "Connect", ROLE_VIEWER, IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING),
                        "while the login node is up", false},
    [ACTION_RETRY] = {"retry", "Retry", ROLE_ADMIN, IN_STATUS(STATUS_FAILED), "when creation has failed", false},
    [ACTION_TERMINATE] = {"terminate", "Terminate Cluster", ROLE_ADMIN, HAS_MACHINES, "until the cluster is shut down",
                          true},
    [ACTION_DELETE] = {"delete", "Delete Training Cluster", ROLE_ADMIN, HAS_MACHINES | IN_STATUS(STATUS_TERMINATED),
                       "except while the cluster is shutting down", true},
};

const ActionInfo *action_info(Action action) {
    return &ACTIONS[action];
}

bool action_is_permitted(Action action, const Project *project) {
    return project->role >= ACTIONS[action].role;
}

const char *action_obstacle(Arena *arena, Action action, const Cluster *cluster) {
    const ActionInfo *info = &ACTIONS[action];
    if (info->statuses & IN_STATUS(cluster->status))
        return NULL;
    return text_format(arena, "%s is available %s. Its status is %s.", info->label, info->when,
                       status_info(cluster->status)->label);
}

Cluster *action_begin(Context *ctx, Action action, const Project *project, const Cluster *cluster) {
    if (!project_require_role(ctx, project, ACTIONS[action].role))
        return NULL;
    Cluster *locked = cluster_lock(ctx, cluster->id);
    const char *obstacle = locked ? action_obstacle(ctx->arena, action, locked) : NULL;
    if (!obstacle)
        return locked;
    fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return NULL;
}
