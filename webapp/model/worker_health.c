#include "model/worker_health.h"

enum {
    TOOL_PATIENCE_MS = 10 * SECOND_MS // after a first failure, so it takes at least two in a row
};

static const char *gpu_name(Arena *arena, int index, const char *bus) {
    if (index < 0)
        return text_format(arena, "The GPU at %s", bus);
    return bus ? text_format(arena, "GPU %d (%s)", index, bus) : text_format(arena, "GPU %d", index);
}

static Health note_fault(Worker *worker, Health health, int gpu, const char *fault) {
    worker->gpu_fault = fault;
    worker->faulty_gpu = gpu;
    worker->gpu_fault_is_certain = true;
    return health;
}

// After a boot the GPUs that are left close ranks, so the last index is empty although another GPU is gone.
static bool is_truly_gone(const Worker *worker, const WorkerGpu *absent) {
    for (size_t i = 0; i < worker->gpus.count; i++)
        if (worker->gpus.items[i].present && text_equal(worker->gpus.items[i].gpu.bus, absent->gpu.bus))
            return false;
    return !absent->present;
}

static Health judge_count(Arena *arena, Worker *worker) {
    int found = 0;
    const Gpu *gone = NULL;
    for (size_t i = 0; i < worker->gpus.count; i++) {
        found += worker->gpus.items[i].present;
        if (!gone && is_truly_gone(worker, &worker->gpus.items[i]))
            gone = &worker->gpus.items[i].gpu;
    }
    if (found >= worker->gpus_planned)
        return HEALTH_HEALTHY;
    return note_fault(worker, HEALTH_MISSING_GPU, gone ? gone->index : -1,
                      text_format(arena, "%s is missing, %d of %d found",
                                  gone ? gpu_name(arena, gone->index, gone->bus) : "A GPU", found,
                                  worker->gpus_planned));
}

static Health judge_gpus(Arena *arena, Worker *worker, const HealthEvidence *evidence) {
    if (evidence->xid)
        return note_fault(worker, HEALTH_XID_ERROR, evidence->xid_gpu,
                          text_format(arena, "%s has XID %d, %s", gpu_name(arena, evidence->xid_gpu, evidence->xid_bus),
                                      evidence->xid,
                                      text_or(xid_meaning(evidence->xid), "which counts as a hardware fault here")));
    if (!worker->gpu_source)
        return HEALTH_HEALTHY;
    if (evidence->tool_fault) {
        note_fault(worker, HEALTH_GPU_ERROR, -1, evidence->tool_fault);
        worker->gpu_fault_is_certain = worker->read_at - evidence->tool_fault_since >= TOOL_PATIENCE_MS;
        return HEALTH_GPU_ERROR;
    }
    for (size_t i = 0; i < worker->gpus.count; i++) {
        const Gpu *gpu = &worker->gpus.items[i].gpu;
        if (gpu->fault)
            return note_fault(worker, HEALTH_GPU_ERROR, gpu->index,
                              text_format(arena, "%s %s", gpu_name(arena, gpu->index, gpu->bus), gpu->fault));
    }
    return judge_count(arena, worker);
}

void worker_judge(Arena *arena, Worker *worker, const HealthEvidence *evidence) {
    worker->health = judge_gpus(arena, worker, evidence);
    worker->problem = worker->gpu_fault;
    if (evidence->rebooting) {
        worker->health = HEALTH_REBOOTING;
    } else if (!worker->gpu_fault && !worker->fresh) {
        worker->health = HEALTH_NO_DATA;
        worker->problem =
            text_or(evidence->read_fault, worker->read_at ? "Its last reading is too old" : "It has not been read yet");
    } else if (!worker->gpu_fault && !worker->slurm) {
        worker->health = HEALTH_NO_DATA;
        worker->problem = "The controller has not reported it";
    } else if (!worker->gpu_fault && !worker->slurm->state.schedulable) {
        worker->health = HEALTH_UNAVAILABLE;
        worker->problem = "Slurm starts no jobs on it";
    }
}
