// A cluster's or a worker's figures over time.
#pragma once

#include "model/clusters/cluster.h"

typedef enum {
    SERIES_UTILISATION,
    SERIES_MEMORY,
    SERIES_TEMPERATURE,
    SERIES_HOTTEST,
    SERIES_POWER,
    SERIES_JOBS_RUNNING,
    SERIES_JOBS_PENDING,
    SERIES_NODES_AVAILABLE,
    SERIES_NODES_UNAVAILABLE,
    SERIES_GPUS_ALLOCATED,
    SERIES_GPUS,
    SERIES_COUNT,
} Series;

// As people and programs give them. All may be empty; `from` and `to` win over `range`, which is "1h" at first.
typedef struct {
    const char *node;
    const char *range;
    const char *from;
    const char *to;
} MonitoringRequest;

typedef struct {
    Time at;
    const char *kind; // "xid", "reboot" or "operation"
    const char *text;
} MonitoringEvent;

typedef struct {
    const char *range; // NULL for a chosen one
    Time from;         // the start of the first point
    Time to;
    int64_t step_ms;
    size_t count;
    double *values[SERIES_COUNT];    // `count` each; negative where there is no data
    LIST_OF(MonitoringEvent) events; // the newest 100, oldest first
} Monitoring;

// "utilisation", "jobs_running"...
const char *series_name(Series series);

// "1h", "6h", "24h", "7d", "30d".
TextList monitoring_ranges(Arena *arena);

// Faults go to the fields of the request's names.
bool monitoring_read(Context *ctx, const Cluster *cluster, const MonitoringRequest *request, Monitoring *monitoring);
