// An admin's partitions: their rules, and their lines in slurm.conf (no I/O).
#pragma once

#include "base/context.h"
#include "base/text.h"

#define PARTITION_MANAGED "main" // the platform's own, over all the workers

// What fair share charges for, unless a partition's options say otherwise. A GPU outweighs its share of CPUs.
#define PARTITION_WEIGHTS_KEY "TRESBillingWeights"
#define PARTITION_WEIGHTS PARTITION_WEIGHTS_KEY "=CPU=1,GRES/gpu=100"

enum {
    PARTITION_LIMIT = 50,
    PARTITION_NAME_LIMIT = 40,
    PARTITION_STATE_COUNT = 4,
};

extern const char *const PARTITION_STATES[PARTITION_STATE_COUNT];

typedef struct {
    const char *name;
    bool enabled; // if not, it is stored but Slurm does not get it
    const char *state;
    const char *max_time; // these two as Slurm spells times; empty for no limit, and for the maximum
    const char *default_time;
    bool all_nodes; // also those that are added later
    TextList nodes;
    const char *options; // Key=Value lines
    TextList groups;     // who may use it; none for everybody
    bool is_default;
} Partition;

typedef LIST_OF(Partition) PartitionList;

// What a cluster's partitions may name.
typedef struct {
    TextList workers;
    TextList groups;
    PartitionList stored; // one of these may stay without nodes, as a scale-down left it
} PartitionScope;

// Tidies each partition in place, and sorts its nodes as the workers are. Faults go to "partitions[0].name",
// ".state", ".max_time", ".default_time", ".nodes", ".options", ".groups" and ".default".
bool partitions_check(Context *ctx, PartitionList partitions, const PartitionScope *scope);

// NULL where there is none of that name.
Partition *partition_named(PartitionList partitions, const char *name);

// The one that gets the jobs that name none.
const char *partitions_default(PartitionList partitions);

// The NodeSet and PartitionName lines of the managed partition and of those that are enabled. No line names a node.
const char *partitions_print(Context *ctx, PartitionList partitions);

// What the enabled ones name that must exist in accounting: "qos NAME" and "account NAME".
TextList partitions_needs(Context *ctx, PartitionList partitions);
