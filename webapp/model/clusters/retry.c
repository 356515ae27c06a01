#include "model/clusters/retry.h"

#include "model/access/audit.h"
#include "model/clusters/action.h"
#include "model/clusters/cluster_outcome.h"
#include "model/clusters/further_packages.h"
#include "model/nodes/node.h"
#include "model/slurm_config/slurm_change.h"

ActionPart preview_retry, store_retry;
void prepare_retry(Context *ctx, const Cluster *cluster);

// If the runner gave a creation up without recording its end, the cluster still says Creating, and Retry would be
// refused. This marks it Failed first.
void prepare_retry(Context *ctx, const Cluster *cluster) {
    if (cluster_lock(ctx, cluster->id) && !text_list_has(operation_kinds_under_way(ctx, cluster->id), "create"))
        cluster_mark_failed(ctx, cluster->id);
}

bool preview_retry(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    preview->kind = "create";
    preview->title = "Retry creation";
    preview_add(ctx, &preview->effects, "What is already done is kept.");
    preview_add(ctx, &preview->effects, "%s", text_or(billing_reopening_in_words(ctx, cluster), ""));
    return true;
}

bool store_retry(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    preview->audited = NULL;
    if (!billing_reopen(ctx, cluster) || !cluster_set_status(ctx, cluster->id, STATUS_CREATING))
        return false;
    // Each part is checked even if another was refused, so that one answer names all the faults.
    TextList earlier = further_packages(ctx, cluster->id);
    if (further_packages_store(ctx, cluster->id, request->packages) &&
        text_list_except(ctx->arena, further_packages(ctx, cluster->id), earlier).count)
        preview->audited = text_format(ctx->arena, "with the packages %s",
                                       text_join(ctx->arena, further_packages(ctx, cluster->id), ", "));
    lifecycle_script_change(ctx, request->project, cluster, &request->script);
    return slurm_change_correct_first(ctx, cluster, &request->slurm);
}

bool operation_is_retryable(const Operation *operation) {
    return operation->newest && (operation->state == OPERATION_FAILED || operation->state == OPERATION_CANCELLED);
}

// The admin agreed to end the jobs that ran at the first attempt, not those that run now. So a retry waits for jobs.
static const json_t *parameters_that_wait(Context *ctx, const Operation *operation) {
    json_t *parameters = json_parse(ctx, bytes_of(operation->parameters));
    json_object_del(parameters, "now");
    json_object_del(parameters, "when");
    json_object_del(parameters, "shown_jobs");
    return parameters;
}

static Id queue_again(Context *ctx, const Operation *operation) {
    preview_show(ctx, operation->title);
    if (!preview_confirm(ctx))
        return 0;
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

// The action that must be asked for anew, since inventory, credit or images may have changed. NULL for an operation
// that is simply queued again, as where the size is right or the old worker is gone: only the rest of the work is left.
static const Action *action_to_repeat(Context *ctx, const Cluster *cluster, const char *kind,
                                      const json_t *parameters) {
    if (text_starts_with(kind, "scale-"))
        return json_get_int(parameters, "workers") == cluster->workers ? NULL : action_named("scale");
    if (text_equal(kind, "replace")) {
        const Node *node = node_named(nodes_of_cluster(ctx, cluster->id), json_get_text(parameters, "node"));
        return node && node->id == json_get_int(parameters, "node_id") ? action_named(kind) : NULL;
    }
    if (text_equal(kind, "create"))
        return action_named("retry");
    return text_equal(kind, "update-image") ? action_named(kind) : NULL;
}

static Id retry(Context *ctx, const Project *project, const Cluster *cluster, const Operation *operation) {
    const json_t *parameters = json_parse(ctx, bytes_of(operation->parameters));
    const Action *action = action_to_repeat(ctx, cluster, operation->kind, parameters);
    if (!action)
        return queue_again(ctx, operation);
    ActionRequest request = action_request(ctx, action, project, cluster);
    request.image = json_get_text(parameters, "image");
    request.workers = json_get_int(parameters, "workers");
    request.node = json_get_text(parameters, "node");
    request.is_retry = true;
    request.named_ties = json_get_texts(ctx->arena, parameters, "ties");
    if (json_get_bool(parameters, "picked"))
        request.remove = json_get_texts(ctx->arena, parameters, "nodes");
    return action_submit(ctx, cluster, &request, NULL);
}

Id operation_retry(Context *ctx, const Project *project, const Operation *operation) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return 0;
    Id operation_id = 0;
    db_begin(ctx);
    const Cluster *cluster = cluster_lock(ctx, operation->cluster_id);
    operation = operation_get(ctx, operation->id);
    if (cluster && operation && operation_is_retryable(operation))
        operation_id = retry(ctx, project, cluster, operation);
    else
        fail(ctx, ERROR_CONFLICT,
             "An operation can be retried after it failed or was cancelled, until a later one takes over its work");
    fail_fields_as_conflict(ctx);
    return db_end(ctx) ? operation_id : 0;
}
