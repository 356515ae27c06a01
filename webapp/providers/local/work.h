// The provider's changes, as `drover local work ACTION` makes them among the keeper's namespaces. Each holds its
// cluster's lock, checks the fence, writes down what should be, and then makes it so.
#pragma once

#include "providers/local/record.h"

// `request` names the nodes to act on, and they come back filled in. `action` names a row of the table in work.c, or is
// "start", which boots every cluster.
bool work_perform(Context *ctx, const char *action, LocalCluster *request);
