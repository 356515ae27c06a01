// What a repair does on machines, outside any operation.
#pragma once

#include "base/context.h"

// Both are ForkedWork, and take the address of an id: the incident's, and the cluster's.
bool hands_perform_turn(Context *ctx, const void *incident_id);
bool hands_call_silent_workers(Context *ctx, const void *cluster_id);
