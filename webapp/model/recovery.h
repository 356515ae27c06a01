// A restored database is older than its nodes, by an unknown amount of work. These are the rules that make it safe.
#pragma once

#include "model/cluster.h"
#include "model/machine.h"
#include "model/node.h"
#include "model/operation.h"
#include "model/project.h"

// Ends one operation's effects on its cluster's record, as when it fails. The runner knows how.
typedef bool OperationStopper(Context *ctx, const char *kind, Id cluster_id);

// Does nothing unless a restore is still to be settled; whatever starts Drover calls it after the migrations. In one
// transaction it moves claims and ids past any that were used since the backup, ends sessions and what was under way,
// and queues a check of each cluster that has machines, and of each unused machine.
bool recovery_settle(Context *ctx, OperationStopper *stop);

// A cluster's check is open from the restore until it has succeeded, or an admin has given up what it could not adopt.
typedef struct {
    int64_t last_fence; // a node that has seen a higher claim was changed since the backup
    bool has_members;   // they are as on the nodes already
} RestoreCheck;

// False, without failing, where none is open.
bool recovery_find_check(Context *ctx, Id cluster_id, RestoreCheck *check);
bool recovery_admit_members(Context *ctx, Id cluster_id);
bool recovery_end_check(Context *ctx, Id cluster_id);

// Whether the cluster may take an operation of this kind. While its check is open, a person's request fails with
// ERROR_CONFLICT, naming the obstacles. Drover's own follow-ups get false without a failure, and come again.
bool recovery_admits(Context *ctx, Id cluster_id, const char *kind);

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
