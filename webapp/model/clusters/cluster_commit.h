// Convert to Committed.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"

// It changes billing only, so the operation whose id it gives has already succeeded. Fields: "term", "credit".
Id cluster_commit(Context *ctx, const Project *project, const Cluster *cluster, const char *term);
