// A restored database is older than its nodes, by an unknown amount of work. These are the rules that make it safe.
#pragma once

#include "model/cluster.h"
#include "model/node.h"

// Ends one operation's effects on its cluster's record, as when it fails. The runner knows how.
typedef bool OperationStopper(Context *ctx, const char *kind, Id cluster_id);

// Does nothing unless a restore is still to be settled; whatever starts Drover calls it after the migrations. In one
// transaction it moves claims and ids past any that were used since the backup, ends sessions and what was under way,
// and queues a check of each running cluster and unused machine.
//
// A check's parameters are `last_fence`, the backup's highest claim, and `first_fence`, the lowest from now on. A node
// that has seen one between the two was changed since the backup.
bool recovery_settle(Context *ctx, OperationStopper *stop);

// The cluster was terminated after the backup. Its record follows, and its machines are held, not touched.
bool recovery_end_cluster(Context *ctx, const Cluster *cluster);

// Likewise for workers that were removed after it. At least one must stay.
bool recovery_drop_workers(Context *ctx, const Cluster *cluster, NodeList workers);

// Each entry is "NAME=ID", as a node reports it. Keeps the ids for those names in the cluster's project, as far as they
// are free and in the range, and gives the names that the cluster's record lacks.
TextList recovery_keep_unix_ids(Context *ctx, const Cluster *cluster, TextList entries, bool are_groups);

// False for an id that is unknown, or whose cluster has ended.
bool recovery_knows_cluster(Context *ctx, Id cluster_id);

// A claim for work outside any operation. 0 on failure.
int64_t recovery_take_fence(Context *ctx);
