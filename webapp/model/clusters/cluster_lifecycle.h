// Retry, Terminate and Delete. Each gives the id of the operation that it queued, or 0.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/clusters/lifecycle_script.h"
#include "model/operations/operation.h"
#include "model/slurm_config/slurm_config.h"

typedef struct {
    LifecycleScriptChange script;
    SlurmConfig slurm; // what it sets replaces that part of the configuration
} RetryRequest;

// Runs the creation of a Failed cluster again.
Id cluster_retry(Context *ctx, const Project *project, const Cluster *cluster, const RetryRequest *request);

// These two override whatever is under way.
Id cluster_terminate(Context *ctx, const Project *project, const Cluster *cluster);
Id cluster_delete(Context *ctx, const Project *project, const Cluster *cluster);

// One that failed or was cancelled, until a later one takes over its work.
bool operation_is_retryable(const Operation *operation);
Id operation_retry(Context *ctx, const Project *project, const Operation *operation);
