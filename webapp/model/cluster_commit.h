// Convert to Committed.
#pragma once

#include "model/cluster.h"
#include "model/project.h"

// It changes billing only, so the operation whose id it gives has already succeeded. Fields: "term", "credit".
Id cluster_commit(Context *ctx, const Project *project, const Cluster *cluster, const char *term);
