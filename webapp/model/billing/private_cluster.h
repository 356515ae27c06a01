// Private Clusters: nodes of one plan that an operator reserves for a project. They leave the on-demand inventory and
// are billed by the hour as one reservation, used or not.
#pragma once

#include "model/billing/money.h"

enum {
    PRIVATE_NODE_LIMIT = 4096
};

typedef struct {
    Id id;
    Id project_id;
    const char *name;
    Id plan_id;
    const char *plan;
    bool simulated; // the plan's GPUs are
    int64_t nodes;
    int64_t used_nodes;
    int64_t free_nodes;
    int64_t missing_nodes; // reserved, but the plan has no machine for them now
    Money node_hourly;
    Money hourly;
    Time created_at;
    Time ends_at; // 0 for never; clusters that are still on it then go on as On-Demand
    bool ended;
    TextList clusters;
} PrivateCluster;

typedef LIST_OF(PrivateCluster) PrivateClusterList;

// Those that have not ended, by name.
PrivateClusterList private_cluster_list(Context *ctx, Id project_id);

// Both fail with ERROR_NOT_FOUND. Only `private_cluster_get` sees those that have ended.
PrivateCluster *private_cluster_find(Context *ctx, Id project_id, const char *name);
PrivateCluster *private_cluster_get(Context *ctx, Id id);

// Faults go to the fields of the same names.
typedef struct {
    const char *name; // this and the plan never change
    const char *plan;
    int64_t nodes;
    const char *hourly_price; // of one node; empty for the plan's, or in a change for the present one
    const char *ends_at;      // a day (its start, in UTC) or an RFC 3339 time; empty for never
} PrivateClusterRequest;

// These three are for operators. None takes a node from a cluster.
PrivateCluster *private_cluster_reserve(Context *ctx, Id project_id, const PrivateClusterRequest *request);
PrivateCluster *private_cluster_change(Context *ctx, Id id, const PrivateClusterRequest *request);
bool private_cluster_end(Context *ctx, Id id);

// The preview that a change and the end are bound to: its size, price and end.
void private_cluster_show(Context *ctx, const PrivateCluster *reserved);

// Why it cannot be ended now, as a sentence; NULL where it can.
const char *private_cluster_obstacle_to_end(Arena *arena, const PrivateCluster *reserved);
