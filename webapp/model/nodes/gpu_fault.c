#include "model/nodes/gpu_fault.h"

enum {
    TOOL_PATIENCE_MS = 10 * SECOND_MS, // after a first failure, so it takes at least two in a row
    SENTENCES_MOST = 16,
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

static bool is_alike(const GpuFault *one, const GpuFault *other) {
    return one->gpu >= 0 && other->gpu >= 0 && text_equal(one->what, other->what);
}

// One sentence for all the GPUs that have this fault; NULL where an earlier one has told of it.
static const char *sentence_of_kind(Arena *arena, const Worker *worker, const GpuFault *fault) {
    TextList names = {0};
    FOR_EACH (other, worker->gpu_faults) {
        if (!is_alike(fault, other))
            continue;
        if (other < fault)
            return NULL;
        text_list_format(arena, &names, "GPU %d", other->gpu);
    }
    if (names.count < 2)
        return sentence_of(arena, fault);
    const char *last = names.items[--names.count];
    return text_format(arena, "Each of %s and %s %s", text_join(arena, names, ", "), last, fault->what);
}

static const char *describe(Arena *arena, const Worker *worker) {
    TextList sentences = {0};
    FOR_EACH (fault, worker->gpu_faults) {
        const char *sentence = sentence_of_kind(arena, worker, fault);
        if (sentence && sentences.count == SENTENCES_MOST) {
            text_list_add(arena, &sentences, "and more");
            break;
        }
        if (sentence)
            text_list_add(arena, &sentences, sentence);
    }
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
