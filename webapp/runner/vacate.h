// Getting jobs off workers before something is done to them.
#pragma once

#include "runner/engine.h"

// For a step to return. Drains the workers under `reason`, unless they are out of service already, and waits for their
// jobs, giving up the cluster's turn meanwhile. With `evict` it requeues the jobs, or cancels those that cannot be.
bool vacate_workers(Run *run, TextList workers, const char *reason, bool evict);
