// The uid of a cluster's user slurm, on which its machines must agree (no I/O).
#pragma once

#include "providers/pool/preflight_facts.h"

// By a user other than slurm.
bool uid_is_taken(const Facts *facts, int64_t uid);

// From the facts of the cluster's machines, the controller's first: the uid that the first with such a user has, or
// else one that is free on all. Where none is, the usual one, for which preflight then names the machines in its way.
int64_t uid_choose(const Facts *machines, size_t count);
