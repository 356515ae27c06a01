// What is wrong with a worker's GPUs, one by one and in words.
#pragma once

#include "gpu/gpu.h"

// Of a worker, or of one GPU. The worst comes first.
typedef enum {
    HEALTH_REBOOTING,
    HEALTH_XID_ERROR,
    HEALTH_MISSING_GPU,
    HEALTH_GPU_ERROR,  // one needs a reset, or none can be read
    HEALTH_NODE_FAULT, // anything else that the node's own checks find
    HEALTH_NO_DATA,
    HEALTH_UNAVAILABLE, // the hardware is well, but Slurm gives it no jobs
    HEALTH_HEALTHY,
    HEALTH_COUNT,
} Health;

typedef struct {
    Gpu gpu; // without figures where the reading is stale
    bool present;
    Health health;
    const char *problem;
} WorkerGpu;

typedef LIST_OF(WorkerGpu) WorkerGpuList;

typedef struct {
    Health health;
    int gpu; // -1 where it is all of them, or not known
    const char *bus;
    const char *what; // "has XID 79, ..."
    bool is_of_switch;
    bool is_of_tool; // none can be read or used, and `what` is a whole sentence
} GpuFault;

typedef LIST_OF(GpuFault) GpuFaultList;

// The first hardware XID of one GPU since the boot.
typedef struct {
    int number;
    int gpu; // -1 where only its address is known
    const char *bus;
} HardwareXid;

typedef struct {
    LIST_OF(HardwareXid) xids;
    int planned;
    bool is_in; // false until the tool has answered or failed, and while they may still come after a boot
    bool fresh;
    const char *cuda_fault;
    const char *tool_fault; // why they could not be read
} GpuEvidence;

// The worst kind comes first. It also sets the health and the problem of each GPU.
GpuFaultList gpu_faults_judge(Arena *arena, WorkerGpuList gpus, const GpuEvidence *evidence);

// NULL where there are none.
const char *gpu_faults_in_words(Arena *arena, GpuFaultList faults);

// Also true for a fault that cannot be laid on one GPU.
bool gpu_faults_concern(GpuFaultList faults, int gpu);
