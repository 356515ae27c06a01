// Clusters as the API shows them.
#pragma once

#include "http/request.h"

// With its keys, volumes and security groups, and the actions that the caller may take now.
json_t *api_cluster_in_full(Request *request, const Cluster *cluster);

// The answer to whatever queued an operation: the cluster as it now stands, and the operation's id.
void api_reply_with_cluster(Request *request, Id cluster_id, Id operation_id);
