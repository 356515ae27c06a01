// The JSON calls. routes.c says what each takes and answers.
#include "model/clusters/action.h"
#include "model/clusters/cluster_clone.h"
#include "model/clusters/overview.h"
#include "web/clusters/actions.h"
#include "web/clusters/fields.h"
#include "web/clusters/routes.h"
#include "web/kit/kit.h"

void call_list_clusters(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    ClusterList clusters = cluster_list(request->ctx, request->project->id, &listing, &total);
    REPLY_PAGE(request, clusters, &listing, total, NULL);
}

void call_get_cluster(Request *request) {
    REPLY(request, request->cluster);
}

// The model is asked also after a fault in reading, so that one answer names them all.
void call_create_cluster(Request *request) {
    ClusterRequest wanted = {0};
    input_read(request, &CLUSTER_INPUT, &wanted);
    Id operation_id = 0;
    const Cluster *cluster = cluster_create(request->ctx, request->project, &wanted, &operation_id);
    reply_queued(request, operation_id, ANSWER_OF(request, cluster));
}

void call_submit_action(Request *request) {
    ActionRequest wanted = action_request_of(request);
    const Preview *preview = NULL;
    if (wanted.action->inputs && !input_read(request, wanted.action->inputs, &wanted))
        return;
    Id operation_id = action_submit(request->ctx, request->cluster, &wanted, &preview);
    if (!operation_id)
        return;
    json_t *body = ANSWER_OF(request, cluster_get(request->ctx, request->cluster->id));
    JSON_SET(body, "{so}", "preview", json_of(request, &PREVIEW_ANSWER, preview));
    reply_queued(request, operation_id, body);
}

void call_get_clone(Request *request) {
    REPLY(request, cluster_clone(request->ctx, request->project, request->cluster));
}

void call_get_script(Request *request) {
    Id cluster_id = request->cluster->id;
    LifecycleScriptChange script = {
        .text = text_or(lifecycle_script_read(request->ctx, request->project, cluster_id), NULL),
        .skip = lifecycle_script_is_skipped(request->ctx, cluster_id)};
    REPLY(request, &script);
}

void call_change_script(Request *request) {
    LifecycleScriptChange change = {.skip = lifecycle_script_is_skipped(request->ctx, request->cluster->id)};
    if (input_read(request, &LIFECYCLE_SCRIPT_INPUT, &change) &&
        lifecycle_script_change(request->ctx, request->project, request->cluster, &change))
        call_get_script(request);
}

void call_get_overview(Request *request) {
    if (request->cluster->status != STATUS_RUNNING) {
        fail(request->ctx, ERROR_CONFLICT, "Cluster overview is available when the cluster is running.");
        return;
    }
    Overview overview = overview_get(request->ctx, request->cluster);
    REPLY(request, &overview);
}
