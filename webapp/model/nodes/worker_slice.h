// The MIG slices of a cluster's workers as people see them, with the jobs that hold them.
#pragma once

#include "gpu/gpu.h"
#include "model/nodes/slurm_node.h"
#include "slurm/job.h"

// Its figures are GPU_NO_DATA unless the node's reading is fresh.
typedef struct {
    const char *node;
    int gpu;
    GpuSlice slice;
    PlacementList holders; // more than one only where a job is suspended
} WorkerSlice;

typedef LIST_OF(WorkerSlice) WorkerSliceList;

// Each by node, GPU and instance. A NULL `node` is all of them. Only one node's slices come with their holders.
WorkerSliceList gpu_slices_of_node(Context *ctx, Id cluster_id, const char *node);
WorkerSliceList gpu_slices_of_job(Context *ctx, Id cluster_id, const Job *job);

// "7 × 1g.10gb, 2 × 3g.40gb", of that node's among them. NULL where it has none.
const char *gpu_slices_in_words(Arena *arena, WorkerSliceList slices, const char *node);

// Whole GPUs and slices that are at work. Negative where none is measured, or where a slice that a job holds is not.
int64_t gpus_and_slices_busy(Context *ctx, Id cluster_id);
