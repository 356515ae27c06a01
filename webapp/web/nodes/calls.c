// The JSON calls. routes.c says what each takes and answers.
#include "model/nodes/worker_action.h"
#include "model/nodes/worker_guard.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/fields.h"
#include "web/nodes/heads.h"
#include "web/nodes/routes.h"
#include "web/nodes/worker_view.h"

void call_list_nodes(Request *request) {
    Listing listing;
    ClusterStatus status = request->cluster->status;
    if (status != STATUS_INITIALIZING && status != STATUS_RUNNING)
        fail(request->ctx, ERROR_CONFLICT, "Nodes are available once the controller is up. The cluster's status is %s.",
             status_info(status)->label);
    if (!listing_from_query(request, LISTING_SIZE_LIMIT, &listing))
        return;
    NodeFilter filter = {0};
    query_read(request, &NODE_QUERY, &filter);
    WorkerList workers = worker_list(request->ctx, request->cluster->id);
    WorkerList shown = {0};
    int64_t total = 0;
    FOR_EACH (worker, workers) {
        if (!worker_fits(worker, listing.search, filter.state, filter.health))
            continue;
        if (total >= listing.offset && total < listing.offset + listing.limit)
            *LIST_PUSH(request->arena, &shown) = *worker;
        total++;
    }
    RepairMode mode = repair_mode_of(request->ctx, request->cluster->id);
    json_t *beside = json_pack("{sb ss so}", "auto_drain", mode != REPAIR_OFF, "auto_repair", repair_mode_name(mode),
                               "snapshot", snapshot_json(request, SOURCE_CONTROLLER));
    REPLY_PAGE(request, shown, &listing, total, heads_add_to_json(request, beside));
}

void call_get_node(Request *request) {
    REPLY(request, worker_of_request(request));
}

void call_drain_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    OneText reason = {0};
    if (worker && input_read(request, &DRAIN_INPUT, &reason))
        reply_with_task(request, worker_drain(request->ctx, request->project, request->cluster, worker, reason.text));
}

void call_resume_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    if (worker)
        reply_with_task(request, worker_resume(request->ctx, request->project, request->cluster, worker));
}

void call_reboot_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    OneText when = {0};
    if (!worker || !input_read(request, &REBOOT_INPUT, &when))
        return;
    Id operation_id = worker_reboot(request->ctx, request->project, request->cluster, worker, when.text);
    PlacementList jobs = worker_preview_jobs(request->ctx, request->cluster->id, worker);
    reply_queued(request, operation_id, ANSWER_OF(request, &jobs));
}

void call_set_auto_drain(Request *request) {
    AutoDrain wanted = {0};
    if (!input_has(request, "enabled"))
        fail_field(request->ctx, "enabled", "Say true or false");
    if (input_read(request, &AUTO_DRAIN_INPUT, &wanted) &&
        auto_drain_set(request->ctx, request->project, request->cluster, wanted.enabled))
        REPLY(request, &wanted);
}
