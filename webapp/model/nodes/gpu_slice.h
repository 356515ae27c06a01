// What the runner finds out about a worker's MIG slices.
#pragma once

#include "base/context.h"
#include "gpu/gpu.h"

// For the collector. A GPU whose slices were not read keeps them, without figures.
bool gpu_slices_store(Context *ctx, Id node_id, GpuList gpus);

// What Slurm is told, in the form that gpu/mig.h reads.
const char *gpu_slice_layout(Context *ctx, Id node_id);
bool gpu_slice_layout_set(Context *ctx, Id node_id, const char *layout);

// A worker with other slices is new to Slurm, and its test takes the place of any hold. `kept_reason` is a person's
// drain, to be put back afterwards.
bool gpu_slices_renew_worker(Context *ctx, Id node_id, const char *kept_reason);
