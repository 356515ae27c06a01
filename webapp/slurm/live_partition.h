// Reads a partition's line of `scontrol show partition`, and holds it against what Drover asked for (no I/O).
#pragma once

#include "slurm/conf.h"
#include "slurm/partition.h"
#include "slurm/pending.h"

// Of "MaxTime" or "DefaultTime", as in slurm/duration.h; 0 where there is none.
int64_t live_partition_minutes(Arena *arena, const LivePartition *live, const char *key);

// What is not at Slurm's default, beside its nodes, state, times and whether it is the default.
ConfSettings live_partition_settings(Arena *arena, const LivePartition *live);

// The keys, but for Nodes, in which it is known to differ. `cluster` has slurm.conf's extra lines, which it may follow.
TextList live_partition_changes(Context *ctx, const LivePartition *live, const Partition *wanted, ConfSettings cluster);
