// The health of all a cluster's nodes in a few lines, for its overview.
#pragma once

#include "base/context.h"

typedef struct {
    const char *name;    // "GPUs", "Disks", "Clocks", "Mounts"
    const char *verdict; // "ok", "warning", "fault" or "unknown"
    const char *detail;
} HealthCheck;

typedef LIST_OF(HealthCheck) HealthCheckList;

// "GPUs" is left out for a plan without any.
HealthCheckList node_health_checks(Context *ctx, Id cluster_id);

// GPUs at GPU_BUSY_PERCENT or more; -1 where none has fresh data.
int64_t node_health_busy_gpus(Context *ctx, Id cluster_id);
