// What makes a worker healthy or not (no I/O).
#pragma once

#include "model/worker.h"

typedef struct {
    bool rebooting;
    const char *read_fault; // why the last reading failed
    const char *tool_fault; // why the GPUs could not be read
    Time tool_fault_since;
    int xid; // this boot's first hardware XID, or 0
    int xid_gpu;
    const char *xid_bus;
} HealthEvidence;

// Sets the worker's health, problem and GPU fault.
void worker_judge(Arena *arena, Worker *worker, const HealthEvidence *evidence);
