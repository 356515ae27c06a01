// What this home's own records say of local nodes, whatever the database says.
#pragma once

#include "providers/local/record.h"

// The clusters that have nodes here, running or stopped.
bool local_list_clusters(Context *ctx, ClusterIds *ids);

// True only where the cluster is on record and the node is not.
bool local_node_was_released(Context *ctx, Id cluster_id, const char *node);

// A cluster that this home does not know has no nodes.
bool local_holdings(Context *ctx, Id cluster_id, LocalCluster *cluster);
