// A cluster's partitions: those that the controller reports, and those that it should.
#pragma once

#include "slurm/live_partition.h"

typedef struct {
    const char *name;
    bool managed; // the platform's own
    bool stored;  // an admin's, which can be edited
    bool disabled;
    bool by_hand; // Slurm has it, and not from Drover
    bool live;    // the controller reports it; if not, the rest is unset
    bool is_default;
    const char *state;
    const char *node_list;
    int node_count;
    int gpus;
    int64_t max_minutes;     // see slurm/duration.h
    int64_t default_minutes; // 0 where there is none
    ConfSettings settings;   // the others that are not at Slurm's default
    TextList changed;        // the keys that were changed by hand; none while an operation may be what changes them
} PartitionInfo;

typedef LIST_OF(PartitionInfo) PartitionInfoList;

PartitionInfoList partition_info_list(Context *ctx, Id cluster_id);

// As the controller reported them.
LivePartitionList partition_info_reported(Context *ctx, Id cluster_id);
