// The one table of which action is allowed in which status, for which role and plan type. Menus, pages and the API all
// ask it.
#pragma once

#include "model/access/project.h"
#include "model/billing/billing.h"
#include "model/clusters/cluster.h"

// In the order of the Actions menu.
typedef enum {
    ACTION_CONNECT,
    ACTION_RETRY,
    ACTION_UPDATE_SSH_KEYS,
    ACTION_UPDATE_IMAGE,
    ACTION_CONFIGURE,
    ACTION_SCALE,
    ACTION_COMMIT,
    ACTION_RESTART_WORKERS,
    ACTION_RESTART_CLUSTER,
    ACTION_RESTART_LOGIN,
    ACTION_RECONFIGURE,
    ACTION_CLONE,
    ACTION_TERMINATE,
    ACTION_DELETE,
    ACTION_COUNT,
} Action;

typedef struct {
    const char *name; // in URLs
    const char *label;
    Role role;
    unsigned statuses;
    const char *when; // "when the cluster is running", for the refusal
    bool destructive;
    unsigned plan_types;   // 0 for all
    const char *for_whom;  // "for On-Demand clusters only", for the refusal
    const char *waits_for; // the kind of operation that must not be under way, or how it begins; may be NULL
    const char *once;      // "once scaling has ended", for the refusal
} ActionInfo;

const ActionInfo *action_info(Action action);

// False where the action is to be hidden.
bool action_is_permitted(Action action, const Project *project);

// All that the table asks of a cluster, read once for a whole menu.
typedef struct {
    ClusterStatus status;
    PlanType plan_type;
    TextList under_way; // the kinds of its unfinished operations
} ActionFacts;

// Both are NULL where the action is available.
typedef struct {
    const char *condition; // "when the cluster is running"
    const char *refusal;   // whole sentences
} ActionObstacle;

ActionFacts action_facts(Context *ctx, const Cluster *cluster);
ActionObstacle action_obstacle(Arena *arena, Action action, const ActionFacts *facts);

// The refusal of one action.
const char *action_refusal(Context *ctx, Action action, const Cluster *cluster);

// The start of every action, inside its transaction: locks the cluster, reads it afresh, and fails with
// ERROR_FORBIDDEN or ERROR_CONFLICT where the table says no.
Cluster *action_begin(Context *ctx, Action action, const Project *project, const Cluster *cluster);
