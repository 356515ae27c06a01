// Where a project's GPU-hours went, as of the context's time.
#pragma once

#include "model/billing/money.h"

typedef enum {
    USAGE_BY_CLUSTER,
    USAGE_BY_GROUP,
    USAGE_BY_MEMBER,
    USAGE_BY_MONTH,
    USAGE_BY_COUNT,
} UsageBy;

typedef struct {
    UsageBy by;
    const char *month; // "2030-01", or NULL for all time
    Time since;
    Time till;
} UsageQuery;

// In GPU-hours.
typedef struct {
    double allocated;
    double measured; // the part of `allocated` for which there are readings
    double busy;     // of `measured`, weighted by utilisation
} GpuHours;

typedef struct {
    const char *name;
    bool simulated;
    GpuHours hours;
    double available;  // these two are negative for a group or a member, and where there were no GPUs
    double idle_share; // of `available`, with no job on it: from 0 to 1
    // A group's or member's is their share of the GPU-hours available. Negative where nothing was charged.
    Money cost;
} UsageRow;

typedef LIST_OF(UsageRow) UsageRowList;

typedef struct {
    const char *cluster;
    bool cluster_is_listed;
    bool simulated;
    const char *job_id;
    Time submitted_at; // tells it from other jobs of that id
    const char *name;
    const char *user;
    int gpus;
    GpuHours hours;
} WastefulJob;

typedef LIST_OF(WastefulJob) WastefulJobList;

// "cluster", "group", "member", "month".
const char *usage_by_name(UsageBy by);

// Fields: "by" (empty is by cluster) and "month" (empty is all time).
bool usage_query(Context *ctx, const char *by, const char *month, UsageQuery *query);

// The largest first; by month, the newest.
UsageRowList usage_rows(Context *ctx, Id project_id, const UsageQuery *query);

// Those with the most GPU-hours measured and not busy.
WastefulJobList usage_wasteful_jobs(Context *ctx, Id project_id, const UsageQuery *query, int64_t limit);

// Whether some of that time's jobs have left the history. The rows still count them, and the wasteful jobs cannot.
bool usage_lacks_jobs(Context *ctx, Id project_id, const UsageQuery *query);

// Since the project's first cluster, the newest first.
TextList usage_months(Context *ctx, Id project_id);

// The rows as a file that is safe to open in a spreadsheet.
const char *usage_csv(Context *ctx, const UsageQuery *query, UsageRowList rows);
