// Scale Cluster and Replace.
#pragma once

#include "model/clusters/cluster.h"

// Why the worker can be neither replaced nor removed just now; NULL where it can.
const char *scale_worker_obstacle(Context *ctx, const Cluster *cluster, const char *name);
