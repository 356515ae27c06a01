#include "model/cluster_lifecycle.h"

#include "model/action.h"
#include "model/audit.h"

// An action that gives the cluster a new status and queues the operation that will make it true.
typedef struct {
    Action action;
    ClusterStatus status;
    const char *kind;
    const char *title;
    const char *overrides; // why other operations end; NULL where they do not
} Transition;

static Id begin_transition(Context *ctx, const Project *project, const Cluster *cluster, const Transition *transition) {
    Id operation_id = 0;
    db_begin(ctx);
    if (action_begin(ctx, transition->action, project, cluster)) {
        if (transition->overrides)
            operation_override_all(ctx, cluster->id, transition->overrides);
        cluster_set_status(ctx, cluster->id, transition->status);
        audit_record(ctx, project->id, text_format(ctx->arena, "cluster.%s", action_info(transition->action)->name),
                     cluster->name, NULL);
        operation_id = operation_queue(ctx, &(OperationRequest){.kind = transition->kind,
                                                                .title = transition->title,
                                                                .project_id = project->id,
                                                                .cluster_id = cluster->id,
                                                                .cancellable = !transition->overrides});
    }
    return db_end(ctx) ? operation_id : 0;
}

Id cluster_retry(Context *ctx, const Project *project, const Cluster *cluster) {
    static const Transition RETRY = {ACTION_RETRY, STATUS_CREATING, "create", "Retry creation", NULL};
    return begin_transition(ctx, project, cluster, &RETRY);
}

Id cluster_terminate(Context *ctx, const Project *project, const Cluster *cluster) {
    static const Transition TERMINATE = {ACTION_TERMINATE, STATUS_TERMINATING, "terminate", "Terminate cluster",
                                         "Stopped because the cluster was terminated"};
    return begin_transition(ctx, project, cluster, &TERMINATE);
}

Id cluster_delete(Context *ctx, const Project *project, const Cluster *cluster) {
    static const Transition DELETE = {ACTION_DELETE, STATUS_DELETING, "delete", "Delete cluster",
                                      "Stopped because the cluster was deleted"};
    return begin_transition(ctx, project, cluster, &DELETE);
}

bool operation_is_retryable(const Operation *operation) {
    return operation->newest && (operation->state == OPERATION_FAILED || operation->state == OPERATION_CANCELLED);
}

static Id queue_again(Context *ctx, const Operation *operation) {
    audit_record(ctx, operation->project_id, "operation.retry", operation->cluster, operation->title);
    return operation_queue(ctx, &(OperationRequest){
                                    .kind = operation->kind,
                                    .title = operation->title,
                                    .project_id = operation->project_id,
                                    .cluster_id = operation->cluster_id,
                                    .parameters = json_parse(ctx, bytes_of(operation->parameters)),
                                    .cancellable = operation->cancellable,
                                });
}

Id operation_retry(Context *ctx, const Project *project, const Operation *operation) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return 0;
    Id operation_id = 0;
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, operation->cluster_id);
    operation = operation_get(ctx, operation->id);
    if (!cluster || !operation || !operation_is_retryable(operation))
        fail(ctx, ERROR_CONFLICT, "Only a cluster's newest operation can be retried, after it failed or was cancelled");
    else if (text_equal(operation->kind, "create"))
        operation_id = cluster_retry(ctx, project, cluster);
    else
        operation_id = queue_again(ctx, operation);
    return db_end(ctx) ? operation_id : 0;
}
