// The workers as the controller last reported them; model/monitoring/snapshot.h says when that was.
#pragma once

#include "base/context.h"
#include "slurm/node_state.h"
#include "slurm/values.h"

typedef struct {
    const char *name;
    NodeState state;
    const char *reason; // these three are unset unless it is drained or down
    const char *reason_by;
    Time reason_at;
    bool is_held_by_person; // the reason is neither Drover's nor a complaint of Slurm's
    int cpus;
    int cpus_used;
    int64_t memory_mib;
    int64_t memory_used_mib;
    int gpus; // a MIG slice counts as one
    int gpus_used;
    int mig_slices; // among `gpus`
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
    IndexList gpus;   // that it has on that node, whole or in part
    IndexList slices; // by Slurm's numbers
} Placement;

typedef LIST_OF(Placement) PlacementList;

// Whether a person has drained it, or reserved it for maintenance. False for NULL.
bool slurm_node_is_set_aside(const SlurmNode *node);

// `name` picks one node; NULL gives all. A worker that the controller does not know is not among them.
SlurmNodeList slurm_nodes_of(Context *ctx, Id cluster_id, const char *name);
PlacementList slurm_node_placements(Context *ctx, Id cluster_id, const char *name);
