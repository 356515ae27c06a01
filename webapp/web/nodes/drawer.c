// View GPUs: one worker in full.
#include "model/clusters/action.h"
#include "model/clusters/scale.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_action.h"
#include "model/repair/repair_mode.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/routes.h"
#include "web/nodes/worker_view.h"
#include "web/repair/incident_view.h"

enum {
    XIDS_SHOWN = 50
};

static const struct {
    const char *path;
    const char *label;
    const char *icon;
} LOOKS[WORKER_ACTION_COUNT] = {
    [WORKER_DRAIN] = {"/drain", "Drain", "ban"},
    [WORKER_RESUME] = {"/resume", "Resume", "play"},
    [WORKER_REBOOT] = {"/reboot", "Reboot Node", "power"},
};

static void add_actions(Request *request, View *view, const Worker *worker) {
    for (WorkerAction action = 0; action < WORKER_ACTION_COUNT && request->project->role >= ROLE_ADMIN; action++) {
        View *item = view_append(view, "node_actions");
        view_set(item, "label", LOOKS[action].label);
        view_set(item, "icon", LOOKS[action].icon);
        view_set(item, "url", worker_url(request, worker, LOOKS[action].path));
        view_set(item, "obstacle", worker_action_refusal(request->ctx, action, request->cluster, worker));
    }
    for (const Action *action = ACTIONS; action < ACTIONS + ACTION_COUNT; action++) {
        if (!action->of_worker || !action_is_permitted(action, request->project))
            continue;
        View *item = view_append(view, "node_actions");
        view_set(item, "label", action->label);
        view_set(item, "icon", action->icon);
        view_set(item, "url", worker_url(request, worker, text_format(request->arena, "/%s", action->name)));
        view_set(item, "obstacle", scale_worker_obstacle(request->ctx, request->cluster, worker->name));
    }
}

static PlacementList holders_of(Arena *arena, PlacementList placements, int gpu) {
    PlacementList holders = {0};
    FOR_EACH (placement, placements)
        for (size_t g = 0; g < placement->gpus.count; g++)
            if (placement->gpus.items[g] == gpu)
                *LIST_PUSH(arena, &holders) = *placement;
    return holders;
}

static void add_gpus(Request *request, View *view, const Worker *worker, PlacementList placements) {
    WorkerSliceList slices = gpu_slices_of_node(request->ctx, request->cluster->id, worker->name);
    if (slices.count)
        present_slices(request, view_child(view, "mig"), slices);
    FOR_EACH (device, worker->gpus) {
        View *row = view_append(view, "gpus");
        FOR_EACH (slice, slices)
            if (slice->gpu == device->gpu.index)
                view_set_flag(row, "is_sliced", true);
        view_set_int(row, "index", device->gpu.index);
        view_set(row, "bus", device->gpu.bus);
        view_set(view, "model", device->gpu.model);
        present_gpu_figures(request->arena, row, &device->gpu);
        present_placements(request, row, holders_of(request->arena, placements, device->gpu.index));
        if (device->problem || !device->present)
            present_health(view_child(row, "health"), device->health);
    }
}

static void add_xids(Request *request, View *view, const Worker *worker) {
    XidEventList events = worker_xids(request->ctx, worker, XIDS_SHOWN);
    FOR_EACH (event, events) {
        View *row = view_append(view, "xids");
        view_set_time(row, "at", event->at);
        view_set_int(row, "number", event->number);
        view_set(row, "gpu", event->gpu < 0 ? event->bus : text_format(request->arena, "%d", event->gpu));
        view_set(row, "severity", event->severity);
        view_set(row, "meaning", event->meaning);
        view_set(row, "text", event->text);
    }
}

static const char *mode_note(bool drain, bool should_drain) {
    if (drain != should_drain)
        return drain ? "It has not heard yet that repairs are off, and still drains itself."
                     : "It has not heard yet that it may drain itself.";
    return drain ? NULL : "They drain nothing, since repairs are off.";
}

static void add_own_checks(Request *request, View *view, const Worker *worker) {
    const OwnChecks *checks = &worker->own_checks;
    if (!checks->exist)
        return;
    view_set_flag(view, "exist", true);
    if (checks->ran_at)
        view_set_time(view, "ran_at", checks->ran_at);
    if (!worker->node_faults.count)
        view_set(view, "found", worker->gpu_fault ? "no other fault" : "no fault");
    if (checks->failed.count)
        view_set(view, "failed", text_join(request->arena, checks->failed, ", "));
    view_set(view, "mode_note", mode_note(checks->drain, auto_drain_is_on(request->ctx, request->cluster->id)));
    view_set_flag(view, "lacks_prolog", !checks->precede_jobs);
    FOR_EACH (fault, worker->node_faults) {
        View *row = view_append(view, "faults");
        view_set(row, "what", fault->what);
        view_set(row, "evidence", fault->evidence);
        view_set_time(row, "since", fault->since);
    }
}

void page_show_drawer(Request *request) {
    Arena *arena = request->arena;
    const Worker *worker = worker_of_request(request);
    if (!worker)
        return;
    watch_note_viewer(request->ctx, request->cluster->id);
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, "/nodes"));
    View *node = view_child(view, "node");
    PlacementList placements = slurm_node_placements(request->ctx, request->cluster->id, worker->name);
    present_worker(request, node, worker);
    view_set(node, "cpu", worker->cpu_percent < 0 ? NULL : text_format(arena, "%d%%", worker->cpu_percent));
    view_set(node, "host_memory", present_space(arena, worker->memory));
    view_set(node, "disk", present_space(arena, worker->disk));
    view_set_time(node, "booted_at", worker->booted_at);
    if (worker->read_at)
        age_set(arena, node, "age", request->ctx->now - worker->read_at);
    view_set(node, "source", worker->gpu_source);
    view_set(node, "jobs_url", url_in_cluster(request, "/jobs?node=%s", worker->name));
    view_set(node, "logs_url", url_in_cluster(request, "/logs?node=%s", worker->name));
    view_set(node, "checks_url", url_in_cluster(request, "/checks/history?node=%s", worker->name));
    view_set_flag(view, "has_gpus", worker->gpus_planned > 0);
    view_set_flag(view, "simulated", request->cluster->simulated);
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    add_gpus(request, view, worker, placements);
    add_xids(request, view, worker);
    add_own_checks(request, view_child(view, "own"), worker);
    incidents_add_of_worker(request, view, worker->name);
    add_actions(request, view, worker);
    frame_send(request, "console/nodes/drawer.cs", view);
}
