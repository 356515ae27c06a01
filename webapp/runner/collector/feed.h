// Keeps Postgres in step with one of the two things that templates/node/probes/slurm.sh reports.
#pragma once

#include "remote/step.h"

// The step before a cluster's machines go: a last read of the queue and of accounting. It waits only briefly, and a
// controller that does not answer is no failure.
bool feed_read_last(Run *run);
