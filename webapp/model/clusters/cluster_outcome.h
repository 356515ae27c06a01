// The statuses that the runner's work leads to. Whatever else follows from one, such as charges, belongs in here.
#pragma once

#include "base/context.h"

// The controller and the login node are up. Like the next two, it only moves a cluster that is being created.
bool cluster_mark_initializing(Context *ctx, Id id);
bool cluster_mark_running(Context *ctx, Id id);
bool cluster_mark_failed(Context *ctx, Id id);

// The machines are given back: forgets the cluster's secrets and addresses.
bool cluster_mark_terminated(Context *ctx, Id id);
bool cluster_mark_deleted(Context *ctx, Id id);
