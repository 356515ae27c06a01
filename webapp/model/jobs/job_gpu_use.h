// How well jobs use the GPUs that they hold.
#pragma once

#include "gpu/gpu.h"
#include "slurm/job.h"

enum {
    JOB_IDLE_MS = 15 * MINUTE_MS,
    GPU_BUSY_PERCENT = 5, // a GPU below this is idle
};

typedef struct {
    bool known;
    double utilisation; // now; negative unless it runs and all its nodes report
    double mean_utilisation;
    int64_t peak_memory_mib; // of one GPU; 0 where it is unknown
    Time idle_since;         // set once all its GPUs have been idle for JOB_IDLE_MS
} JobGpuUse;

// Credits a node's readings, taken at the context's time, to the jobs that hold those GPUs. It writes nothing for a
// node without GPU jobs. Readings more than two minutes apart leave a gap, which counts as neither busy nor idle.
// A MIG slice counts as a GPU, with its engine activity.
bool job_gpu_use_credit(Context *ctx, Id cluster_id, const char *node, GpuList gpus);

JobGpuUse job_gpu_use_get(Context *ctx, Id cluster_id, const Job *job);

// The ids of those of the jobs that have `idle_since`, or stand for an array with such a task.
TextList job_gpu_use_idle(Context *ctx, Id cluster_id, JobList jobs);
