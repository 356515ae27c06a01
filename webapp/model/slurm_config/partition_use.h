// How the stored partitions depend on a cluster's workers and groups.
#pragma once

#include "model/slurm_config/config_history.h"

// A sentence for each partition that names any of these workers, for the preview of their removal.
TextList slurm_config_losing_workers(Context *ctx, Id cluster_id, TextList workers);

// Takes the workers out of every partition, as a new version that is in force at once; a pending version loses them
// too. A partition that is left with none keeps its queue, and is no longer the default. Safe to repeat.
bool partitions_drop_workers(Context *ctx, Id cluster_id, TextList workers);

// The names of those, in force or pending, that are restricted to this group among others.
TextList partitions_allowing(Context *ctx, Id cluster_id, const char *group);
