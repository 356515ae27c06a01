#include "model/clusters/cluster_lifecycle.h"

#include "model/access/audit.h"
#include "model/billing/billing.h"
#include "model/clusters/action.h"
#include "model/clusters/change.h"
#include "model/clusters/cluster_outcome.h"
#include "model/clusters/lifecycle_script.h"
#include "model/operations/queue.h"
#include "model/slurm_config/slurm_change.h"

// An action that gives the cluster a new status and queues the operation that will make it true.
typedef struct {
    Action action;
    ClusterStatus status;
    const char *kind;
    const char *title;
    const char *overrides; // why other operations end; NULL where they do not
    bool (*bill)(Context *ctx, const Cluster *cluster);
} Transition;

static Id begin_transition(Context *ctx, const Project *project, const Cluster *cluster, const Transition *transition) {
    Id operation_id = 0;
    db_begin(ctx);
    const Cluster *locked = action_begin(ctx, transition->action, project, cluster);
    if (locked && transition->bill(ctx, locked)) {
        if (transition->overrides)
            queue_override_all(ctx, cluster->id, transition->overrides);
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

Id cluster_retry(Context *ctx, const Project *project, const Cluster *cluster, const RetryRequest *request) {
    static const Transition RETRY = {ACTION_RETRY, STATUS_CREATING, "create", "Retry creation", NULL, billing_reopen};
    db_begin(ctx);
    // A creation that was given up could not even record that the cluster failed.
    if (cluster_lock(ctx, cluster->id) && !text_list_has(operation_kinds_under_way(ctx, cluster->id), RETRY.kind))
        cluster_mark_failed(ctx, cluster->id);
    Id operation_id = begin_transition(ctx, project, cluster, &RETRY);
    if (operation_id) {
        lifecycle_script_change(ctx, project, cluster, &request->script);
        slurm_change_correct_first(ctx, cluster, &request->slurm);
    }
    return db_end(ctx) ? operation_id : 0;
}

Id cluster_terminate(Context *ctx, const Project *project, const Cluster *cluster) {
    static const Transition TERMINATE = {ACTION_TERMINATE,
                                         STATUS_TERMINATING,
                                         "terminate",
                                         "Terminate cluster",
                                         "Stopped because the cluster was terminated",
                                         billing_stop};
    return begin_transition(ctx, project, cluster, &TERMINATE);
}

Id cluster_delete(Context *ctx, const Project *project, const Cluster *cluster) {
    static const Transition DELETE = {
        ACTION_DELETE, STATUS_DELETING, "delete", "Delete cluster", "Stopped because the cluster was deleted",
        billing_stop};
    db_begin(ctx);
    Id operation_id = begin_transition(ctx, project, cluster, &DELETE);
    if (operation_id && lifecycle_script_store(ctx, cluster->id, ""))
        config_history_forget(ctx, cluster->id);
    return db_end(ctx) ? operation_id : 0;
}

bool operation_is_retryable(const Operation *operation) {
    return operation->newest && (operation->state == OPERATION_FAILED || operation->state == OPERATION_CANCELLED);
}

// Leave to end jobs was given for those that ran then, so a retry waits for today's.
static const json_t *parameters_that_wait(Context *ctx, const Operation *operation) {
    json_t *parameters = json_parse(ctx, bytes_of(operation->parameters));
    json_object_del(parameters, "now");
    json_object_del(parameters, "when");
    return parameters;
}

static Id queue_again(Context *ctx, const Operation *operation) {
    audit_record(ctx, operation->project_id, "operation.retry", operation->cluster, operation->title);
    return operation_queue(ctx, &(OperationRequest){
                                    .kind = operation->kind,
                                    .title = operation->title,
                                    .project_id = operation->project_id,
                                    .cluster_id = operation->cluster_id,
                                    .parameters = parameters_that_wait(ctx, operation),
                                    .cancellable = operation->cancellable,
                                });
}

Id operation_retry(Context *ctx, const Project *project, const Operation *operation) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return 0;
    Id operation_id = 0;
    ChangeRequest change;
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, operation->cluster_id);
    operation = operation_get(ctx, operation->id);
    if (!cluster || !operation || !operation_is_retryable(operation))
        fail(ctx, ERROR_CONFLICT,
             "An operation can be retried after it failed or was cancelled, until a later one takes over its work");
    else if (text_equal(operation->kind, "create"))
        operation_id = cluster_retry(ctx, project, cluster,
                                     &(RetryRequest){.script.skip = lifecycle_script_is_skipped(ctx, cluster->id)});
    else if (change_request_for_retry(ctx, cluster, operation, &change))
        operation_id = change_submit(ctx, project, cluster, &change, NULL);
    else
        operation_id = queue_again(ctx, operation);
    fail_fields_as_conflict(ctx);
    return db_end(ctx) ? operation_id : 0;
}
