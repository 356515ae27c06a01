// What is wrong with a worker's GPUs, one by one and in a sentence.
#pragma once

#include "model/nodes/worker.h"

// The first hardware XID of one GPU since the boot.
typedef struct {
    int number;
    int gpu; // -1 where only its address is known
    const char *bus;
} HardwareXid;

typedef struct {
    LIST_OF(HardwareXid) xids;
    const char *tool_fault; // why the GPUs could not be read
    Time tool_fault_since;
} GpuEvidence;

// Sets the worker's `gpu_faults`, `gpu_fault` and `gpu_fault_is_certain`, and the health of each of its GPUs.
void gpu_faults_judge(Arena *arena, Worker *worker, const GpuEvidence *evidence);

// Also true for a fault that cannot be laid on one GPU.
bool gpu_faults_concern(const Worker *worker, int gpu);
