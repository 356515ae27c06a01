// Explains a wait by the limits that a job meets. A job in several partitions starts in whichever lets it first, and
// Slurm's reason is about only one of them. The texts lack their full stop.
#pragma once

#include "slurm/pending_reason.h"
#include "slurm/policy.h"

Explanation pending_limit_of_partition(Arena *arena, const Job *job, const Policy *policy, Reason reason);
Explanation pending_limit_of_accounting(Arena *arena, const Job *job, const Policy *policy, Reason reason);

// Slurm names only the first obstacle that it meets. This gives one that seems to be next in every partition, or NULL.
const char *pending_limit_ahead(Arena *arena, const Job *job, const Policy *policy);
