// What can be done to a cluster. action_table.c has a row for each action. The menu, the dialog, the routes, the audit
// entry and the manual's table all follow from that row.
#pragma once

#include "model/access/project.h"
#include "model/billing/billing.h"
#include "model/clusters/cluster.h"
#include "model/clusters/lifecycle_script.h"
#include "model/jobs/job.h"
#include "model/kit/preview.h"
#include "model/slurm_config/slurm_config.h"

typedef struct Action Action;

// The members after the first two are named as their fields are. An action reads only those in its row's `inputs`.
typedef struct {
    const Action *action;
    const Project *project;
    const char *node; // the worker in the URL
    const char *when; // "wait", the default, or "now"
    TextList ssh_keys;
    const char *image;
    TextList packages; // as they were typed; at first the cluster's own
    int64_t workers;   // the size wanted; -1 where it follows from `remove`
    TextList remove;   // the workers picked for a scale-down
    const char *term;
    int64_t level;  // of a check; 0 for the short one
    TextList nodes; // the workers to check; none for all
    LifecycleScriptChange script;
    SlurmConfig slurm; // what it sets replaces that part of the configuration

    bool is_retry;
    TextList named_ties; // what the first attempt was allowed to shrink
} ActionRequest;

// What an action would do. A confirmation is bound to all but the last group.
typedef struct {
    const char *title;
    TextList restarts; // "slurmd and munge on 4 workers"
    TextList effects;  // sentences
    TextList warnings; // sentences about what is lost or interrupted
    TextList added;
    TextList vacated; // the workers whose jobs it waits for, or ends
    bool ends_all_jobs;
    bool ends_interactive_jobs; // it waits for, or ends, those of srun and salloc, and fills in `jobs` itself
    bool restarts_machine;      // or replaces one, whatever `restarts` says
    JobList jobs;               // that run in its way; filled in from `vacated` and `ends_all_jobs`
    const char *facts;          // whatever else its dialog shows

    const char *kind; // of its operation
    json_t *parameters;
    const char *audited; // the audit entry's detail
    const char *done;    // where nothing is left for the runner: the title of the operation's one step
} Preview;

// Both parts of an action are called with the cluster locked.
typedef bool ActionPart(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview);

struct Action {
    const char *name; // in URLs, and after "cluster." in the audit log
    const char *label;
    const char *icon;
    const char *manual; // the page that explains it

    Role role;
    unsigned statuses;
    const char *when;      // "when the cluster is running", for the refusal
    unsigned plan_types;   // 0 for all
    const char *for_whom;  // "for On-Demand clusters only"
    const char *waits_for; // the kind of operation that must not be under way, or how its name begins
    const char *once;      // "once the present scaling has ended"
    const char *needs;     // anything else, for the manual's table

    const char *summary; // for the API reference
    const char *about;
    const char *call_id; // its operationId, where that is not the name in camel case
    const Shape *inputs; // of an ActionRequest; NULL for none

    // Checks what it can, and says what would happen. It stores nothing. NULL for an action that only leads to a page.
    ActionPart *preview;
    ActionPart *store;                                     // the wanted state; may be NULL
    void (*prepare)(Context *ctx, const Cluster *cluster); // before the status is judged; may be NULL

    // Names of the steps in runner/operations/upkeep.c. Without them, the runner has a list of its own for the kind.
    const char *steps;
    const char *advice; // for when one of those fails
    bool cancellable;

    bool of_worker;   // it is in a worker's drawer, and not in the Actions menu
    unsigned head;    // for model/nodes/head_action.h: the role of its node
    const char *path; // below the cluster's, where that does not follow from its name
    bool destructive;
    const char *heading;       // of its dialog; NULL for the preview's title
    const char *button;        // NULL for the label
    const char *details_label; // where the details page words it differently
};

// In the order of the Actions menu.
extern const Action ACTIONS[];
extern const size_t ACTION_COUNT;

// NULL for an unknown name.
const Action *action_named(const char *name);

// False where the action is to be hidden.
bool action_is_permitted(const Action *action, const Project *project);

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
ActionObstacle action_obstacle(Arena *arena, const Action *action, const ActionFacts *facts);

// The refusal of one action.
const char *action_refusal(Context *ctx, const Action *action, const Cluster *cluster);

// The start of every action, inside its transaction: locks the cluster, reads it afresh, and fails with
// ERROR_FORBIDDEN or ERROR_CONFLICT where the table says no.
Cluster *action_begin(Context *ctx, const Action *action, const Project *project, const Cluster *cluster);

// A request in which nothing is chosen yet.
ActionRequest action_request(Context *ctx, const Action *action, const Project *project, const Cluster *cluster);

// NULL on failure.
const Preview *action_preview(Context *ctx, const Cluster *cluster, const ActionRequest *request);

// Stores the wanted state and the audit entry, and queues the operation. Gives its id, or 0. `preview` (may be NULL)
// gets what would happen now, even where that is not what was confirmed.
Id action_submit(Context *ctx, const Cluster *cluster, const ActionRequest *request, const Preview **preview);

// "worker-1, worker-2", or "7 workers".
const char *action_name_workers(Arena *arena, TextList names);

// For an action that sets nodes up: says so where that changes what a job gets without asking.
void action_tell_job_defaults(Context *ctx, const Cluster *cluster, bool adds_machine, Preview *preview);
