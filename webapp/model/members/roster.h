// How a change to a cluster's members or groups reaches it, and how far it has come.
//
// Each change raises a number on the cluster, and stamps what it changed. The operation "members" reads that number,
// then the members, and records the number with what became of each. So nothing shows as done that was not sent.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"

// For the model's own queries.
#define ROSTER_UNDER_WAY(cluster_id)                                                                                   \
    "exists (select from operations where cluster_id = " cluster_id " and kind = 'members'"                            \
    " and state in ('queued', 'running', 'waiting'))"

typedef struct {
    int64_t version;
    Id operation_id;
} RosterChange;

// The start of every change, inside its transaction: checks role and status, locks the cluster and queues the
// operation. Zeroed after a failure.
RosterChange roster_begin(Context *ctx, const Project *project, const Cluster *cluster);

// The same for a change that no status may refuse, and gives its number. Where the cluster takes no operation just now,
// the pass follows once it does.
int64_t roster_raise(Context *ctx, Id project_id, Id cluster_id);

// Why a member or group is not as wanted; NULL where it is, or is about to be.
const char *roster_fault(bool pending, bool under_way, const char *recorded);

// "failed", "applying", or else `settled`.
const char *roster_state(bool pending, const char *fault, const char *settled);

// False where the cluster has never had a member or a group.
bool roster_is_used(Context *ctx, Id cluster_id);

// The nodes that missed a change, unless one is under way.
TextList roster_lagging_nodes(Context *ctx, Id cluster_id);

// Queues the operation where a linked user's keys have changed, a removed member's jobs have ended, or a node that
// missed a change answers again.
bool roster_follow_up(Context *ctx);

// Whether something was asked for since the last pass that reached the login node and the controller.
bool roster_has_change(Context *ctx, Id cluster_id);

// For the runner, before it reads the members, and as it goes. A fault may be NULL.
int64_t roster_version(Context *ctx, Id cluster_id);
bool roster_record_node(Context *ctx, Id node_id, int64_t version);
bool roster_record_member(Context *ctx, Id member_id, int64_t version, const char *fault);
bool roster_record_group(Context *ctx, Id group_id, const char *fault);
bool roster_record_groups(Context *ctx, Id cluster_id, int64_t version);

// After a restore: members and groups are stored as the nodes have them, so nothing is on its way, and no job is to be
// cancelled. The second queues a pass, which finds any that do not work and any node that lacks them.
bool roster_record_adopted(Context *ctx, Id cluster_id);
bool roster_verify(Context *ctx, const Cluster *cluster);

// Deletes a member who is being removed, unless they were changed after that version.
bool roster_forget_member(Context *ctx, Id member_id, int64_t version);
