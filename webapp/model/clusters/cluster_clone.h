// The request that would make another cluster like an existing one. Nothing is created or held.
#pragma once

#include "model/clusters/cluster_create.h"

typedef struct {
    ClusterRequest request; // with a name that is free, and without whatever can no longer be chosen
    TextList notes;         // a sentence for each thing that could not be carried over
} ClusterClone;

// For admins. Fails with ERROR_CONFLICT while the cluster is shutting down.
const ClusterClone *cluster_clone(Context *ctx, const Project *project, const Cluster *cluster);
