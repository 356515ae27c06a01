// The dialogs of Drain, Resume and Reboot Node.
#include "model/monitoring/watch.h"
#include "model/nodes/worker_action.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/fields.h"
#include "web/nodes/routes.h"
#include "web/nodes/worker_view.h"

static const char *nodes_url(const Request *request) {
    return url_in_cluster(request, "/nodes");
}

static void send_dialog(Request *request, const Worker *worker, WorkerAction action) {
    static const char *const TEMPLATES[WORKER_ACTION_COUNT] = {"console/nodes/drain.cs", "console/nodes/resume.cs",
                                                               "console/nodes/reboot.cs"};
    if (!worker)
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, nodes_url(request));
    const char *refusal = worker_action_refusal(request->ctx, action, request->cluster, worker);
    dialog_block(view, refusal);
    present_worker(request, view_child(view, "node"), worker);
    present_placements(request, view, worker_preview_jobs(request->ctx, request->cluster->id, worker));
    watch_note_viewer(request->ctx, request->cluster->id);
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    fields_add(request, view, action == WORKER_DRAIN ? &DRAIN_INPUT : &REBOOT_INPUT, NULL);
    frame_send(request, TEMPLATES[action], view);
}

void page_show_drain(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_DRAIN);
}

void page_show_resume(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_RESUME);
}

void page_show_reboot(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_REBOOT);
}

static void finish_with(Request *request, const Task *task, const Worker *worker, WorkerAction action) {
    if (task)
        snapshot_await_task(request, task, nodes_url(request));
    else
        send_dialog(request, worker, action);
}

void page_drain_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    OneText reason = {0};
    input_read(request, &DRAIN_INPUT, &reason);
    if (worker)
        finish_with(request, worker_drain(request->ctx, request->project, request->cluster, worker, reason.text),
                    worker, WORKER_DRAIN);
}

void page_resume_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    if (worker)
        finish_with(request, worker_resume(request->ctx, request->project, request->cluster, worker), worker,
                    WORKER_RESUME);
}

void page_reboot_node(Request *request) {
    const Worker *worker = worker_of_request(request);
    OneText when = {0};
    if (worker && input_read(request, &REBOOT_INPUT, &when) &&
        worker_reboot(request->ctx, request->project, request->cluster, worker, when.text))
        respond_notice(request, nodes_url(request), "The reboot of %s was requested.", worker->name);
    else
        send_dialog(request, worker, WORKER_REBOOT);
}
