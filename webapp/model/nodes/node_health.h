// The health of all a cluster's nodes in a few lines, for its overview.
#pragma once

#include "base/context.h"

typedef struct {
    const char *name;    // "GPUs", "Disks", "Clocks", "Mounts", "Node checks"
    const char *verdict; // "ok", "warning", "fault" or "unknown"
    const char *detail;
} HealthCheck;

typedef LIST_OF(HealthCheck) HealthCheckList;

// "GPUs" is left out for a plan without any.
HealthCheckList node_health_checks(Context *ctx, Id cluster_id);
