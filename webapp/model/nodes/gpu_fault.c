#include "model/nodes/gpu_fault.h"

enum {
    TOOL_PATIENCE_MS = 10 * SECOND_MS, // after a first failure, so it takes at least two in a row
    FAULTS_NAMED = 16,
};

static const GpuFault *fault_of(const Worker *worker, int gpu) {
    FOR_EACH (fault, worker->gpu_faults)
        if (fault->gpu == gpu)
            return fault;
    return NULL;
}

// A GPU has one fault, its worst: one that has fallen off the bus is missing as well.
static void note(Arena *arena, Worker *worker, GpuFault fault) {
    if (fault.gpu < 0 || !fault_of(worker, fault.gpu))
        *LIST_PUSH(arena, &worker->gpu_faults) = fault;
}

static void note_xids(Arena *arena, Worker *worker, const GpuEvidence *evidence) {
    FOR_EACH (xid, evidence->xids) {
        const char *meaning = text_or(xid_meaning(xid->number), "which counts as a hardware fault here");
        note(arena, worker,
             (GpuFault){HEALTH_XID_ERROR, xid->gpu, xid->bus,
                        text_format(arena, "has XID %d, %s", xid->number, meaning)});
    }
}

// After a boot the remaining GPUs are numbered without a gap, so the last index is absent whichever GPU was lost. An
// absent row names the lost GPU only if its PCI address has not turned up under another index.
static bool is_truly_gone(const Worker *worker, const WorkerGpu *absent) {
    FOR_EACH (gpu, worker->gpus)
        if (gpu->present && text_equal(gpu->gpu.bus, absent->gpu.bus))
            return false;
    return !absent->present;
}

static void note_missing(Arena *arena, Worker *worker) {
    int found = 0;
    FOR_EACH (device, worker->gpus)
        found += device->present;
    if (found >= worker->gpus_planned)
        return;
    const char *what = text_format(arena, "is missing, %d of %d found", found, worker->gpus_planned);
    bool named = false;
    FOR_EACH (device, worker->gpus) {
        if (!is_truly_gone(worker, device))
            continue;
        note(arena, worker, (GpuFault){HEALTH_MISSING_GPU, device->gpu.index, device->gpu.bus, what});
        named = true;
    }
    if (!named)
        note(arena, worker, (GpuFault){HEALTH_MISSING_GPU, -1, NULL, what});
}

static void note_reported(Arena *arena, Worker *worker) {
    FOR_EACH (device, worker->gpus)
        if (device->gpu.fault)
            note(arena, worker, (GpuFault){HEALTH_GPU_ERROR, device->gpu.index, device->gpu.bus, device->gpu.fault});
}

static const char *sentence_of(Arena *arena, const GpuFault *fault) {
    if (fault->gpu < 0 && fault->bus)
        return text_format(arena, "The GPU at %s %s", fault->bus, fault->what);
    if (fault->gpu < 0)
        return text_format(arena, "A GPU %s", fault->what);
    if (fault->bus)
        return text_format(arena, "GPU %d (%s) %s", fault->gpu, fault->bus, fault->what);
    return text_format(arena, "GPU %d %s", fault->gpu, fault->what);
}

static const char *describe(Arena *arena, const Worker *worker) {
    TextList sentences = {0};
    for (size_t i = 0; i < worker->gpu_faults.count && i < FAULTS_NAMED; i++)
        text_list_add(arena, &sentences, sentence_of(arena, &worker->gpu_faults.items[i]));
    if (worker->gpu_faults.count > FAULTS_NAMED)
        text_list_format(arena, &sentences, "and %zu more", worker->gpu_faults.count - FAULTS_NAMED);
    return sentences.count ? text_join(arena, sentences, "; ") : NULL;
}

static void mark_gpus(Arena *arena, Worker *worker, bool were_read) {
    for (size_t i = 0; i < worker->gpus.count; i++) {
        WorkerGpu *device = &worker->gpus.items[i];
        const GpuFault *fault = fault_of(worker, device->gpu.index);
        device->problem = fault ? sentence_of(arena, fault) : NULL;
        if (fault)
            device->health = fault->health;
        else if (!device->present)
            device->health = HEALTH_MISSING_GPU;
        else
            device->health = were_read ? HEALTH_HEALTHY : HEALTH_NO_DATA;
    }
}

void gpu_faults_judge(Arena *arena, Worker *worker, const GpuEvidence *evidence) {
    note_xids(arena, worker, evidence);
    if (worker->gpu_source && !evidence->tool_fault) {
        note_reported(arena, worker);
        note_missing(arena, worker);
    }
    worker->gpu_fault = describe(arena, worker);
    worker->gpu_fault_is_certain = worker->gpu_fault != NULL;
    // One broken GPU often takes nvidia-smi with it, which then says nothing about the others.
    if (worker->gpu_source && evidence->tool_fault && !worker->gpu_fault) {
        note(arena, worker, (GpuFault){HEALTH_GPU_ERROR, -1, NULL, evidence->tool_fault});
        worker->gpu_fault = evidence->tool_fault;
        worker->gpu_fault_is_certain = worker->read_at - evidence->tool_fault_since >= TOOL_PATIENCE_MS;
    }
    mark_gpus(arena, worker, worker->fresh && !evidence->tool_fault);
}

bool gpu_faults_concern(const Worker *worker, int gpu) {
    return fault_of(worker, gpu) || fault_of(worker, -1);
}
