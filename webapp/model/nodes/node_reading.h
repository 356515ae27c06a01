// The collector's side of what nodes say of themselves. Numbers are negative where there is no data.
#pragma once

#include "base/context.h"
#include "db/db.h"
#include "gpu/gpu.h"
#include "gpu/xid.h"
#include "model/nodes/node_fault.h"

enum {
    XIDS_KEPT = 500 // for each node
};

typedef struct {
    int64_t used_mib;
    int64_t total_mib;
} Space;

typedef struct {
    const char *path;
    const char *fault;
    Space space;
} MountReading;

typedef struct {
    const char *boot;
    Time booted_at;
    Time kernel_started_at; // what the stamps in the kernel log count from
    int cpu_percent;
    Space memory;
    Space disk;
    int64_t clock_offset_ms;
    LIST_OF(MountReading) mounts;
    const char *people; // their login names, with spaces between; NULL on a worker
    OwnChecks own_checks;
    NodeFaultList node_faults; // the worst first

    const char *gpu_source; // NULL on a node without GPUs
    const char *gpu_fault;  // where set, `gpus` says nothing about which are there
    bool gpus_are_pending;  // the tool is still at work, so the last word on them stands
    bool awaits_slurmd;     // which has not started since the boot, and does so once the GPUs work
    const char *cuda_fault; // from the node's own check of that
    GpuList gpus;
    LIST_OF(Xid) xids; // those seen before too
} NodeReading;

// A stored figure, or GPU_NO_DATA where there is none or its reading is not fresh.
int64_t node_reading_figure(Row row, const char *column, bool fresh);

bool node_reading_store(Context *ctx, Id node_id, const NodeReading *reading);

// The node gave no answer. Its last reading stays.
bool node_reading_miss(Context *ctx, Id node_id, const char *fault);
