// The workers as the controller last reported them; model/monitoring/snapshot.h says when that was.
#pragma once

#include "base/context.h"
#include "slurm/node_state.h"

typedef struct {
    const char *name;
    NodeState state;
    const char *reason; // these three are unset unless it is drained or down
    const char *reason_by;
    Time reason_at;
    int cpus;
    int cpus_used;
    int64_t memory_mib;
    int64_t memory_used_mib;
    int gpus;
    int gpus_used;
    int mig_slices;
    Time booted_at;
    TextList partitions;
    TextList reservations; // that hold it now
} SlurmNode;

typedef LIST_OF(SlurmNode) SlurmNodeList;

// A job that holds part of a node.
typedef struct {
    const char *node;
    const char *job_id;
    const char *job_name;
    const char *user;
    LIST_OF(int) gpus; // indices on that node
} Placement;

typedef LIST_OF(Placement) PlacementList;

// `name` picks one node; NULL gives all. A worker that the controller does not know is not among them.
SlurmNodeList slurm_nodes_of(Context *ctx, Id cluster_id, const char *name);
PlacementList slurm_node_placements(Context *ctx, Id cluster_id, const char *name);
