#include "web/nodes/worker_view.h"

#include <string.h>

#include "web/kit/kit.h"

static const struct {
    const char *tone;
    const char *icon;
} HEALTH_LOOKS[HEALTH_COUNT] = {
    [HEALTH_REBOOTING] = {"amber", "loader-circle"}, [HEALTH_XID_ERROR] = {"red", "circle-x"},
    [HEALTH_MISSING_GPU] = {"red", "circle-x"},      [HEALTH_GPU_ERROR] = {"red", "circle-x"},
    [HEALTH_NO_DATA] = {"grey", "circle-dashed"},    [HEALTH_UNAVAILABLE] = {"amber", "ban"},
    [HEALTH_HEALTHY] = {"green", "circle-check"},    [HEALTH_NODE_FAULT] = {"red", "circle-x"},
};

const char *worker_url(const Request *request, const Worker *worker, const char *rest) {
    return url_in_cluster(request, "/nodes/%s%s", url_encode(request->arena, worker->name), rest);
}

const Worker *worker_of_request(Request *request) {
    return worker_find(request->ctx, request->cluster->id, request_parameter(request, "node"));
}

void present_health(View *view, Health health) {
    view_set(view, "label", health_label(health));
    view_set(view, "tone", HEALTH_LOOKS[health].tone);
    view_set(view, "icon", HEALTH_LOOKS[health].icon);
}

const char *present_space(Arena *arena, Space space) {
    static const double MIB_PER_GIB = 1024;
    if (space.used_mib < 0 || space.total_mib < 0)
        return NULL;
    return text_format(arena, "%.1f of %.0f GiB", (double)space.used_mib / MIB_PER_GIB,
                       (double)space.total_mib / MIB_PER_GIB);
}

void present_gpu_figures(Arena *arena, View *view, const Gpu *gpu) {
    if (gpu->utilisation >= 0)
        view_set_int(view, "utilisation", gpu->utilisation);
    view_set(view, "memory", present_space(arena, (Space){gpu->memory_used_mib, gpu->memory_total_mib}));
    if (gpu->temperature >= 0)
        view_format(view, "temperature", "%d °C", gpu->temperature);
    if (gpu->power_watts >= 0)
        view_format(view, "power", "%d W", gpu->power_watts);
}

static const char *state_in_words(const Worker *worker) {
    const char *label = worker_state_label(worker);
    return text_equal(label, "FUTURE") ? "Not in use yet" : text_equal(label, "ERROR") ? "In error" : label;
}

// Jobs from before the reservation may still run there, so it does not say whose they are.
static const char *reservation_note(Arena *arena, const SlurmNode *slurm) {
    if (!slurm->state.schedulable || !node_state_is_reserved(&slurm->state))
        return NULL;
    return text_format(arena, "Reserved, and %s. New jobs start only in the reservation%s%s.",
                       slurm->cpus_used ? "working" : "ready", slurm->reservations.count ? " " : "",
                       text_join(arena, slurm->reservations, " or "));
}

// The mean leaves out the GPUs that have no figure, as those in MIG mode may not.
static const char *measured_note(Arena *arena, const Worker *worker) {
    size_t measured = 0;
    FOR_EACH (device, worker->gpus)
        measured += device->gpu.utilisation >= 0;
    return measured && measured < worker->gpus.count
               ? text_format(arena, "%zu of %zu GPUs", measured, worker->gpus.count)
               : NULL;
}

void present_worker(const Request *request, View *view, const Worker *worker) {
    const SlurmNode *slurm = worker->slurm;
    view_set(view, "name", worker->name);
    view_set(view, "url", worker_url(request, worker, ""));
    view_set(view, "state", state_in_words(worker));
    present_health(view_child(view, "health"), worker->health);
    present_gpu_figures(request->arena, view, &worker->overall);
    view_set(view, "measured", measured_note(request->arena, worker));
    if (!slurm || !slurm->reason ||
        (worker->health != HEALTH_UNAVAILABLE && !strstr(slurm->reason, text_or(worker->problem, ""))))
        view_set(view, "problem", worker->problem);
    if (!slurm)
        return;
    view_set(view, "flags", node_state_flags_in_words(request->arena, &slurm->state, slurm->cpus_used > 0));
    view_set(view, "reservation", reservation_note(request->arena, slurm));
    view_set(view, "reason", slurm->reason);
    const char *unit = !slurm->mig_slices ? "GPUs" : slurm->mig_slices == slurm->gpus ? "slices" : "GPUs and slices";
    if (slurm->gpus)
        view_format(view, "allocated", "%d of %d %s", slurm->gpus_used, slurm->gpus, unit);
    else
        view_format(view, "allocated", "%d of %d CPUs", slurm->cpus_used, slurm->cpus);
}

void present_placements(const Request *request, View *view, PlacementList placements) {
    FOR_EACH (placement, placements) {
        View *job = view_append(view, "jobs");
        view_set(job, "id", placement->job_id);
        view_set(job, "name", placement->job_name);
        view_set(job, "user", placement->user);
        view_set(job, "url", url_in_cluster(request, "/jobs/%s", url_encode(request->arena, placement->job_id)));
    }
}

void present_slices(const Request *request, View *view, WorkerSliceList slices) {
    FOR_EACH (one, slices) {
        const GpuSlice *slice = &one->slice;
        View *row = view_append(view, "slices");
        view_set(row, "node", one->node);
        view_set_int(row, "gpu", one->gpu);
        view_set_int(row, "instance", slice->instance);
        view_set(row, "profile", slice->profile);
        view_set(row, "uuid", slice->uuid);
        view_set_flag(row, "is_unknown_to_slurm", slice->slurm_index < 0);
        if (slice->activity >= 0)
            view_set_int(row, "activity", slice->activity);
        else
            view_set_flag(view, "lacks_activity", true);
        view_set(row, "memory",
                 present_space(request->arena, (Space){slice->memory_used_mib, slice->memory_total_mib}));
        present_placements(request, row, one->holders);
    }
}
