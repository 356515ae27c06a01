// Deletes what has outlived the settings `history_days` and `audit_days`. The manual's page on retention lists what
// else is kept, and for how long.
#pragma once

#include "base/context.h"

enum {
    RETAINED_RUNS = 5000000 // of one cluster, however young they are
};

// Moves a cluster's finished runs into its usage totals: those that are older than `history_days`, and the oldest of
// more than `most`. One call moves one batch, in one transaction, and gives the number moved.
int64_t retention_fold_runs(Context *ctx, Id cluster_id, int64_t most);

// That for every cluster, and then the same for operations, the readings of nodes that are gone, and the audit log.
bool retention_sweep(Context *ctx);
