// Giving the controller or the login node another machine. The node keeps its record, so that a cluster is never
// without either, and each swap has a row of its own.
#pragma once

#include "model/nodes/node.h"

typedef struct {
    Id id; // 0 for none
    Id cluster_id;
    Id old_machine_id; // of a registered machine, or 0
    const char *old_address;
    Time swapped_at;
    bool is_retired; // the old machine has been seen to stop serving the cluster
} HeadSwap;

typedef LIST_OF(HeadSwap) HeadSwapList;

// The node's newest.
HeadSwap head_swap_last(Context *ctx, Id node_id);

// Forgets what the node's machine had been given. At a pool site it also holds that machine, with its files, and gives
// the node a free one, or fails with ERROR_CONFLICT.
bool head_swap_begin(Context *ctx, const Node *head);

// For a swap that a restored database did not know, and that was found done. `machine_id` may be 0.
bool head_swap_adopt(Context *ctx, const Node *recorded, const Node *found, Id machine_id, const char *hostname);

// The service machine that the database has in no cluster and that other nodes would reach there, or 0.
Id head_swap_machine_at(Context *ctx, Id cluster_id, const char *address);

bool head_swap_mark_retired(Context *ctx, Id swap_id);

// For the nodes with that role.
bool head_swap_finish(Context *ctx, Id cluster_id, unsigned role);

// Between `head_swap_begin` and `head_swap_finish`. Such a controller may lack Slurm's state, so the queue of
// operations lets nothing but Replace and the cluster's end come near it.
bool head_is_unfinished(Context *ctx, Id node_id);

// The swaps whose old machine was silent, and is still held as it was left.
HeadSwapList head_swaps_to_retire(Context *ctx);

// Where the cluster's nodes with that role were before, and no such node is now.
TextList head_former_addresses(Context *ctx, Id cluster_id, unsigned role);
