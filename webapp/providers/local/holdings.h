// A cluster's record as any process can read it, without the keeper.
#pragma once

#include "providers/local/record.h"

// A cluster that this home does not know has no nodes.
bool local_holdings(Context *ctx, Id cluster_id, LocalCluster *cluster);
