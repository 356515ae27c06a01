// The kit is the scripts that stay on a node, and run its services. A node is set up with the kit of that day's
// release, so after an upgrade it has to get the new one.
#pragma once

#include "base/context.h"

// Where the digest is not the one that was shipped before, every node that has been set up becomes outdated.
bool node_kit_set_shipped(Context *ctx, const char *digest);

// Queues the operation "kit" for each running cluster with an outdated node that is not known to be silent.
bool node_kit_queue_updates(Context *ctx);

// The names of those nodes.
TextList node_kit_outdated(Context *ctx, Id cluster_id);

bool node_kit_set_current(Context *ctx, Id node_id);

// Whether every worker has the health checks and the scripts for scratch folders, so that slurm.conf may name them.
bool node_kits_have_checks(Context *ctx, Id cluster_id);
