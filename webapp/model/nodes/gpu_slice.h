// The MIG slices of a cluster's workers.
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
int64_t gpu_slices_count_busy(Context *ctx, Id cluster_id);

// For the collector. A GPU whose slices were not read keeps them, without figures.
bool gpu_slices_store(Context *ctx, Id node_id, GpuList gpus);

// What Slurm is told, in the form that gpu/mig.h reads.
const char *gpu_slice_layout(Context *ctx, Id node_id);
bool gpu_slice_layout_set(Context *ctx, Id node_id, const char *layout);

// A worker with other slices is new to Slurm, and its test takes the place of any hold. `kept_reason` is a person's
// drain, to be put back afterwards.
bool gpu_slices_renew_worker(Context *ctx, Id node_id, const char *kept_reason);
