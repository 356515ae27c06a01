// How a running cluster's nodes are added, removed, replaced and moved to another image.
#pragma once

#include "model/clusters/cluster.h"
#include "model/nodes/node.h"

// The names that so many more workers would get: the lowest numbers that are free.
TextList workers_next_names(Context *ctx, Id cluster_id, int64_t count);

// They count against the inventory from now on, and at a pool site have their machines, or the field "workers" fails.
// They are not billed yet.
bool workers_add(Context *ctx, Id cluster_id, TextList names);

// They become `leaving`, and are no longer counted or billed. A name that is not there is passed over.
bool workers_remove(Context *ctx, Id cluster_id, TextList names);

// Bills the cluster for the workers that it has, from now on.
bool workers_settle_bill(Context *ctx, Id cluster_id);

// Reasons to keep a worker, the strongest first.
typedef struct {
    TextList spared;
    TextList busy;
    TextList needed;
    TextList held; // drained by a person
} RemovalOrder;

// Which so many workers to remove. Among equals the highest numbers go, and never one that is being replaced.
TextList workers_to_remove(Context *ctx, Id cluster_id, int64_t count, const RemovalOrder *order);

// The worker becomes `leaving`, and a new one takes its name, with `kept_reason` or else the one that the old carried.
// Fails, changing nothing, where the pool has no machine for it.
bool worker_replace(Context *ctx, Id cluster_id, const Node *worker, const char *kept_reason);
bool worker_forget_kept_reason(Context *ctx, Id node_id);

bool node_mark_gone(Context *ctx, Id node_id);

// Slurm has no record of it, so it takes a new worker's steps.
bool worker_mark_lost(Context *ctx, Id node_id);

// Whether the node was told of the last change among its peers. One that was not is told once it answers again.
bool node_record_peers(Context *ctx, Id node_id, bool was_told);
TextList nodes_that_missed_peers(Context *ctx, Id cluster_id);
bool workers_follow_up_peers(Context *ctx);

// The cluster's image becomes this one, and each node that has another is marked with that. It may be repeated.
bool nodes_begin_image(Context *ctx, Id cluster_id, Id image_id);

// From here on the node has neither image for certain. With `retest` a worker counts as new.
bool node_mark_changing_image(Context *ctx, Id node_id, bool retest);
bool node_mark_image_changed(Context *ctx, Id node_id);

NodeList nodes_named(Arena *arena, NodeList nodes, TextList names);

// Those that Update Image has yet to finish with.
NodeList nodes_behind(Arena *arena, NodeList nodes);
