#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/snapshot.h"
#include "http/listing_query.h"
#include "model/nodes/worker_action.h"
#include "model/nodes/worker_guard.h"

static json_t *figure(int64_t value) {
    return value < 0 ? json_null() : json_integer(value);
}

static json_t *figures_of(const Gpu *gpu) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "utilisation", figure(gpu->utilisation), "memory_used_mib",
                     figure(gpu->memory_used_mib), "memory_total_mib", figure(gpu->memory_total_mib), "temperature",
                     figure(gpu->temperature), "power_watts", figure(gpu->power_watts));
}

static json_t *worker_in_brief(const Request *request, const Worker *worker) {
    const SlurmNode *slurm = worker->slurm;
    json_t *object = json_object();
    json_object_set_new(object, "name", json_text(worker->name));
    json_object_set_new(object, "state", json_text(worker_state_label(worker)));
    json_object_set_new(object, "flags", json_texts(slurm ? slurm->state.flags : (TextList){0}));
    json_object_set_new(object, "reason", json_text(slurm ? slurm->reason : NULL));
    json_object_set_new(object, "health", json_text(health_label(worker->health)));
    json_object_set_new(object, "problem", json_text(worker->problem));
    json_object_set_new(object, "gpus", json_integer(worker->gpus_planned));
    json_object_set_new(object, "gpus_allocated", figure(slurm ? slurm->gpus_used : -1));
    json_object_set_new(object, "simulated_gpus", json_boolean(request->cluster->simulated));
    json_object_set_new(object, "gpu_source", json_text(worker->gpu_source));
    json_object_set_new(object, "gpu_metrics", figures_of(&worker->overall));
    json_object_set_new(object, "cpu_percent", figure(worker->cpu_percent));
    json_object_set_new(object, "memory_used_mib", figure(worker->memory.used_mib));
    json_object_set_new(object, "memory_total_mib", figure(worker->memory.total_mib));
    json_object_set_new(object, "disk_used_mib", figure(worker->disk.used_mib));
    json_object_set_new(object, "disk_total_mib", figure(worker->disk.total_mib));
    json_object_set_new(object, "clock_offset_ms", worker->fresh ? json_integer(worker->clock_offset_ms) : json_null());
    json_object_set_new(object, "booted_at", json_time(worker->booted_at));
    json_object_set_new(object, "read_at", json_time(worker->read_at));
    return object;
}

static json_t *jobs_to_json(PlacementList placements) {
    json_t *jobs = json_array();
    for (size_t i = 0; i < placements.count; i++) {
        const Placement *job = &placements.items[i];
        json_t *indices = json_array();
        for (size_t g = 0; g < job->gpus.count; g++)
            json_array_append_new(indices, json_integer(job->gpus.items[g]));
        json_array_append_new(jobs, json_pack("{s:s, s:s, s:s, s:o}", "id", job->job_id, "name", job->job_name, "user",
                                              job->user, "gpu_indices", indices));
    }
    return jobs;
}

static json_t *devices_of(const Worker *worker) {
    json_t *devices = json_array();
    for (size_t i = 0; i < worker->gpus.count; i++) {
        const Gpu *gpu = &worker->gpus.items[i].gpu;
        json_t *device = json_pack("{s:i, s:b, s:s?, s:s?, s:s?, s:s?}", "index", gpu->index, "present",
                                   worker->gpus.items[i].present, "bus", gpu->bus, "uuid", gpu->uuid, "model",
                                   gpu->model, "fault", gpu->fault);
        json_object_set_new(device, "metrics", figures_of(gpu));
        json_array_append_new(devices, device);
    }
    return devices;
}

static json_t *xids_of(Context *ctx, const Worker *worker) {
    XidEventList events = worker_xids(ctx, worker, XIDS_KEPT);
    json_t *xids = json_array();
    for (size_t i = 0; i < events.count; i++) {
        const XidEvent *event = &events.items[i];
        json_array_append_new(xids, json_pack("{s:o, s:i, s:o, s:s, s:s, s:s?, s:s}", "at", json_time(event->at), "xid",
                                              event->number, "gpu", figure(event->gpu), "bus", event->bus, "severity",
                                              event->severity, "meaning", event->meaning, "text", event->text));
    }
    return xids;
}

static void list_nodes(Request *request) {
    Listing listing;
    ClusterStatus status = request->cluster->status;
    if (status != STATUS_INITIALIZING && status != STATUS_RUNNING)
        fail(request->ctx, ERROR_CONFLICT, "Nodes are available once the controller is up. The cluster's status is %s.",
             status_info(status)->label);
    if (!listing_from_query(request, LISTING_SIZE_LIMIT, &listing))
        return;
    const char *state = form_text(request->arena, &request->query, "state");
    const char *health = form_text(request->arena, &request->query, "health");
    WorkerList workers = worker_list(request->ctx, request->cluster->id);
    json_t *items = json_array();
    int64_t total = 0;
    for (size_t i = 0; i < workers.count; i++)
        if (worker_fits(&workers.items[i], listing.search, state, health) && ++total > listing.offset &&
            total <= listing.offset + listing.limit)
            json_array_append_new(items, worker_in_brief(request, &workers.items[i]));
    json_t *page = json_page(request, items, &listing, total);
    json_object_set_new(page, "auto_drain", json_boolean(auto_drain_is_on(request->ctx, request->cluster->id)));
    json_object_set_new(page, "snapshot", api_snapshot(request, SOURCE_CONTROLLER));
    reply(request, 200, page);
}

static const Worker *worker_of(Request *request) {
    return worker_find(request->ctx, request->cluster->id, request_parameter(request, "node"));
}

static void get_node(Request *request) {
    const Worker *worker = worker_of(request);
    if (!worker)
        return;
    json_t *object = worker_in_brief(request, worker);
    json_object_set_new(object, "devices", devices_of(worker));
    json_object_set_new(object, "jobs",
                        jobs_to_json(slurm_node_placements(request->ctx, request->cluster->id, worker->name)));
    json_object_set_new(object, "xids", xids_of(request->ctx, worker));
    json_object_set_new(object, "snapshot", api_snapshot(request, SOURCE_CONTROLLER));
    reply(request, 200, object);
}

static void drain_node(Request *request) {
    const Worker *worker = worker_of(request);
    Input input = input_of(request);
    const char *reason = input_text(&input, "reason");
    if (worker && input_finish(&input))
        api_reply_with_task(request, worker_drain(request->ctx, request->project, request->cluster, worker, reason));
}

static void resume_node(Request *request) {
    const Worker *worker = worker_of(request);
    Input input = input_of(request);
    if (worker && input_finish(&input))
        api_reply_with_task(request, worker_resume(request->ctx, request->project, request->cluster, worker));
}

static void reboot_node(Request *request) {
    const Worker *worker = worker_of(request);
    Input input = input_of(request);
    const char *when = input_text(&input, "when");
    if (!worker || !input_finish(&input))
        return;
    Id operation_id = worker_reboot(request->ctx, request->project, request->cluster, worker, when);
    reply_accepted(
        request, operation_id,
        json_pack("{s:o}", "jobs", jobs_to_json(worker_jobs_at_risk(request->ctx, request->cluster->id, worker))));
}

static void set_auto_drain(Request *request) {
    Input input = input_of(request);
    bool on = input_bool(&input, "enabled", true);
    if (!input_has(&input, "enabled"))
        fail_field(request->ctx, "enabled", "Say true or false");
    if (input_finish(&input) && auto_drain_set(request->ctx, request->project, request->cluster, on))
        reply(request, 200, json_pack("{s:b}", "enabled", on));
}

const Route api_node_routes[] = {
    {"GET", CLUSTER_API "/nodes", list_nodes, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_API "/nodes/{node}", get_node, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/nodes/{node}/drain", drain_node, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/nodes/{node}/resume", resume_node, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/nodes/{node}/reboot", reboot_node, ACCESS_ADMIN, 0},
    {"PUT", CLUSTER_API "/auto-drain", set_auto_drain, ACCESS_ADMIN, 0},
    {0},
};
