// A cluster's partitions: those that the controller reports, and those that it should.
#pragma once

#include "slurm/pending.h"

typedef struct {
    const char *name;
    bool managed; // the platform's own
    bool stored;  // an admin's, which can be edited; one that is neither was made by hand
    bool disabled;
    bool live; // the controller reports it; if not, the rest is unset
    bool is_default;
    const char *state;
    const char *node_list;
    int node_count;
    int gpus;
    int64_t max_minutes;     // see slurm/duration.h
    int64_t default_minutes; // 0 where there is none
} PartitionInfo;

typedef LIST_OF(PartitionInfo) PartitionInfoList;

PartitionInfoList partition_info_list(Context *ctx, Id cluster_id);

// As the controller reported them.
LivePartitionList partition_info_reported(Context *ctx, Id cluster_id);
