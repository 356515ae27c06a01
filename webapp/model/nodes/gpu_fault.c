#include "model/nodes/gpu_fault.h"

#include "gpu/xid.h"

enum {
    SENTENCES_MOST = 16,
};

static const GpuFault *fault_of(GpuFaultList faults, int gpu) {
    FOR_EACH (fault, faults)
        if (fault->gpu == gpu)
            return fault;
    return NULL;
}

// A GPU has one fault, its worst: one that has fallen off the bus is missing as well.
static void note(Arena *arena, GpuFaultList *faults, GpuFault fault) {
    if (fault.gpu < 0 || !fault_of(*faults, fault.gpu))
        *LIST_PUSH(arena, faults) = fault;
}

static void note_xids(Arena *arena, GpuFaultList *faults, const GpuEvidence *evidence) {
    FOR_EACH (xid, evidence->xids) {
        const char *meaning = text_or(xid_meaning(xid->number), "which counts as a hardware fault here");
        bool is_of_switch = xid->number >= SXID_FIRST;
        const char *what = is_of_switch ? text_format(arena, "has SXid %d", xid->number)
                                        : text_format(arena, "has XID %d, %s", xid->number, meaning);
        note(arena, faults, (GpuFault){HEALTH_XID_ERROR, xid->gpu, xid->bus, what, .is_of_switch = is_of_switch});
    }
}

// After a boot the remaining GPUs are numbered without a gap, so the last index is absent whichever GPU was lost. An
// absent row names the lost GPU only if its PCI address has not turned up under another index.
static bool is_truly_gone(WorkerGpuList gpus, const WorkerGpu *absent) {
    FOR_EACH (gpu, gpus)
        if (gpu->present && text_equal(gpu->gpu.bus, absent->gpu.bus))
            return false;
    return !absent->present;
}

static void note_missing(Arena *arena, GpuFaultList *faults, WorkerGpuList gpus, int planned) {
    int found = 0;
    FOR_EACH (device, gpus)
        found += device->present;
    if (found >= planned)
        return;
    const char *what = text_format(arena, "is missing, %d of %d found", found, planned);
    bool named = false;
    FOR_EACH (device, gpus) {
        if (!is_truly_gone(gpus, device))
            continue;
        note(arena, faults, (GpuFault){HEALTH_MISSING_GPU, device->gpu.index, device->gpu.bus, .what = what});
        named = true;
    }
    if (!named)
        note(arena, faults, (GpuFault){HEALTH_MISSING_GPU, -1, .what = what});
}

static void note_reported(Arena *arena, GpuFaultList *faults, WorkerGpuList gpus) {
    FOR_EACH (device, gpus)
        if (device->gpu.fault)
            note(arena, faults,
                 (GpuFault){HEALTH_GPU_ERROR, device->gpu.index, device->gpu.bus, .what = device->gpu.fault});
}

static const char *sentence_of(Arena *arena, const GpuFault *fault) {
    if (fault->is_of_tool)
        return fault->what;
    if (fault->gpu < 0 && fault->bus)
        return text_format(arena, "The %s at %s %s", fault->is_of_switch ? "NVSwitch" : "GPU", fault->bus, fault->what);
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
static const char *sentence_of_kind(Arena *arena, GpuFaultList faults, const GpuFault *fault) {
    TextList names = {0};
    FOR_EACH (other, faults) {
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

const char *gpu_faults_in_words(Arena *arena, GpuFaultList faults) {
    TextList sentences = {0};
    FOR_EACH (fault, faults) {
        const char *sentence = sentence_of_kind(arena, faults, fault);
        if (sentence && sentences.count == SENTENCES_MOST) {
            text_list_add(arena, &sentences, "and more");
            break;
        }
        if (sentence)
            text_list_add(arena, &sentences, sentence);
    }
    return sentences.count ? text_join(arena, sentences, "; ") : NULL;
}

static void mark_gpus(Arena *arena, WorkerGpuList gpus, GpuFaultList faults, bool were_read) {
    for (size_t i = 0; i < gpus.count; i++) {
        WorkerGpu *device = &gpus.items[i];
        const GpuFault *fault = fault_of(faults, device->gpu.index);
        device->problem = fault ? sentence_of(arena, fault) : NULL;
        if (fault)
            device->health = fault->health;
        else if (!device->present)
            device->health = HEALTH_MISSING_GPU;
        else
            device->health = were_read ? HEALTH_HEALTHY : HEALTH_NO_DATA;
    }
}

GpuFaultList gpu_faults_judge(Arena *arena, WorkerGpuList gpus, const GpuEvidence *evidence) {
    GpuFaultList faults = {0};
    note_xids(arena, &faults, evidence);
    if (evidence->is_in && !evidence->tool_fault) {
        note_reported(arena, &faults, gpus);
        note_missing(arena, &faults, gpus, evidence->planned);
    }
    // One broken GPU often takes nvidia-smi and CUDA with it, which then say nothing about the others.
    const char *of_all = evidence->tool_fault ? evidence->tool_fault : evidence->cuda_fault;
    if (evidence->is_in && of_all && !faults.count)
        note(arena, &faults, (GpuFault){HEALTH_GPU_ERROR, -1, .what = of_all, .is_of_tool = true});
    mark_gpus(arena, gpus, faults, evidence->is_in && evidence->fresh && !of_all);
    return faults;
}

bool gpu_faults_concern(GpuFaultList faults, int gpu) {
    return fault_of(faults, gpu) || fault_of(faults, -1);
}
