// A restored database is older than its nodes, by an unknown amount of work. These are the rules that make it safe.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/machines/machine.h"
#include "model/nodes/node.h"
#include "model/operations/operation.h"
#include "model/operations/restore_check.h"

// Ends one operation's effects on its cluster's record, as when it fails. The runner knows how.
typedef bool OperationStopper(Context *ctx, const char *kind, Id cluster_id);

// Does nothing unless a restore is still to be settled; whatever starts Drover calls it after the migrations. In one
// transaction it moves claims and ids past any that were used since the backup, ends sessions and what was under way,
// and queues a check of each cluster that has machines, and of each unused machine.
bool recovery_settle(Context *ctx, OperationStopper *stop);

bool recovery_end_check(Context *ctx, Id cluster_id);

// Ends a check that has failed, as cancelled. The first gives why that cannot be done, or NULL.
const char *recovery_give_up_obstacle(const Operation *operation);
bool recovery_give_up(Context *ctx, const Project *project, const Operation *operation);

// The cluster was terminated after the backup. Its record follows, and its machines are held, not touched.
bool recovery_end_cluster(Context *ctx, const Cluster *cluster);
void recovery_hold_machines(Context *ctx, const Cluster *cluster, NodeList nodes);

// The machine of the cluster's plan that other nodes reach at this address, unless another cluster has it. NULL,
// without failing, where there is none.
const Machine *recovery_machine_at(Context *ctx, const Cluster *cluster, const char *address);

// False for an id that is unknown, or whose cluster has ended.
bool recovery_knows_cluster(Context *ctx, Id cluster_id);

// A claim for work outside any operation. 0 on failure.
int64_t recovery_take_fence(Context *ctx);
