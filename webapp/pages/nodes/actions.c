// The dialogs of Drain, Resume, Reboot Node and auto-drain.
#include "model/monitoring/watch.h"
#include "model/nodes/worker_action.h"
#include "model/nodes/worker_guard.h"
#include "pages/cluster/snapshot_view.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/nodes/present.h"
#include "pages/tables.h"

static const char *nodes_url(const Request *request) {
    return cluster_url(request->arena, request->project, request->cluster, "/nodes");
}

static void send_dialog(Request *request, const Worker *worker, WorkerAction action) {
    static const char *const TEMPLATES[WORKER_ACTION_COUNT] = {"console/nodes/drain.cs", "console/nodes/resume.cs",
                                                               "console/nodes/reboot.cs"};
    if (!worker)
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, nodes_url(request));
    const char *refusal = worker_action_refusal(request->ctx, action, request->cluster, worker);
    view_set(view, "dialog.obstacle", refusal);
    view_set_flag(view, "dialog.blocked", refusal != NULL);
    present_worker(request, view_child(view, "node"), worker);
    present_placements(request, view, worker_jobs_at_risk(request->ctx, request->cluster->id, worker));
    watch_note_viewer(request->ctx, request->cluster->id);
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    field_add_sent(request, view, "reason");
    field_add_sent(request, view, "when");
    frame_send(request, TEMPLATES[action], view);
}

static void show_drain(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_DRAIN);
}

static void show_resume(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_RESUME);
}

static void show_reboot(Request *request) {
    send_dialog(request, worker_of_request(request), WORKER_REBOOT);
}

static void finish_with(Request *request, const Task *task, const Worker *worker, WorkerAction action) {
    if (task)
        snapshot_await_task(request, task, nodes_url(request));
    else
        send_dialog(request, worker, action);
}

static void drain(Request *request) {
    const Worker *worker = worker_of_request(request);
    const char *reason = form_text(request->arena, &request->form, "reason");
    if (worker)
        finish_with(request, worker_drain(request->ctx, request->project, request->cluster, worker, reason), worker,
                    WORKER_DRAIN);
}

static void resume(Request *request) {
    const Worker *worker = worker_of_request(request);
    if (worker)
        finish_with(request, worker_resume(request->ctx, request->project, request->cluster, worker), worker,
                    WORKER_RESUME);
}

static void reboot(Request *request) {
    const Worker *worker = worker_of_request(request);
    if (worker && worker_reboot(request->ctx, request->project, request->cluster, worker,
                                form_text(request->arena, &request->form, "when")))
        respond_redirect(request, nodes_url(request),
                         text_format(request->arena, "The reboot of %s was requested.", worker->name));
    else
        send_dialog(request, worker, WORKER_REBOOT);
}

static void show_auto_drain(Request *request) {
    View *view = dialog_view(request, NAV_CLUSTERS, nodes_url(request));
    view_set_flag(view, "on", auto_drain_is_on(request->ctx, request->cluster->id));
    frame_send(request, "console/nodes/auto_drain.cs", view);
}

static void set_auto_drain(Request *request) {
    bool on = !text_equal(form_raw(&request->form, "auto_drain"), "off");
    if (auto_drain_set(request->ctx, request->project, request->cluster, on))
        respond_redirect(request, nodes_url(request), on ? "Auto-drain is on." : "Auto-drain is off.");
}

const Route node_action_routes[] = {
    {"GET", CLUSTER_PATH "/nodes/{node}/drain", show_drain, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/nodes/{node}/drain", drain, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_PATH "/nodes/{node}/resume", show_resume, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/nodes/{node}/resume", resume, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_PATH "/nodes/{node}/reboot", show_reboot, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/nodes/{node}/reboot", reboot, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_PATH "/auto-drain", show_auto_drain, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/auto-drain", set_auto_drain, ACCESS_ADMIN, 0},
    {0},
};
