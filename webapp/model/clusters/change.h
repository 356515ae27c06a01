// The actions that change a running cluster's nodes. Each is planned first, and the plan is its preview.
#pragma once

#include "model/catalog/image.h"
#include "model/clusters/action.h"
#include "model/operations/operation.h"

typedef enum {
    CHANGE_SSH_KEYS,
    CHANGE_IMAGE,
    CHANGE_SCALE,
    CHANGE_RESTART_WORKERS,
    CHANGE_RESTART_CLUSTER,
    CHANGE_RESTART_LOGIN,
    CHANGE_RECONFIGURE,
    CHANGE_REPLACE, // in a worker's drawer, and not in the Actions menu
    CHANGE_COUNT,
} Change;

// The members are named as their fields are.
typedef struct {
    Change change;
    const char *when; // "wait", the default, or "now"
    TextList ssh_keys;
    const char *image;
    int64_t workers; // the size wanted; -1 where it follows from `remove`
    TextList remove; // the workers picked for a scale-down
    const char *node;

    bool is_retry;
    TextList named_ties; // what the first attempt was allowed to shrink
} ChangeRequest;

typedef struct {
    const char *kind;
    const char *title;
    json_t *parameters;

    TextList restarts; // "slurmd and munge on 4 workers"
    TextList effects;  // sentences
    TextList warnings; // sentences about what is lost or interrupted
    TextList added;
    TextList vacated; // the workers whose jobs it waits for, or ends
} ChangePlan;

// The change whose name ends the URL's path; CHANGE_COUNT for none.
Change change_in_path(const char *path);

// Its row in the table of actions; ACTION_COUNT for Replace.
Action change_action(Change change);

// Checks the request, and says what it would do. It stores nothing. NULL on failure.
const ChangePlan *change_plan(Context *ctx, const Project *project, const Cluster *cluster,
                              const ChangeRequest *request);

// Plans it, stores the wanted state and queues the operation. Gives its id, or 0. `plan` may be NULL.
Id change_submit(Context *ctx, const Project *project, const Cluster *cluster, const ChangeRequest *request,
                 const ChangePlan **plan);

// True where a Retry of the operation must be asked for anew, as `request`, since inventory, credit or images may have
// changed. Any other is simply queued again.
bool change_request_for_retry(Context *ctx, const Cluster *cluster, const Operation *operation, ChangeRequest *request);

// Why the cluster cannot go to the image, as a sentence; NULL where it can.
const char *change_image_obstacle(Context *ctx, const Cluster *cluster, const Image *image);

// "3 nodes do not have it yet", while an update is unfinished; else NULL.
const char *change_image_backlog(Context *ctx, Id cluster_id);

// Why the worker can be neither replaced nor removed just now; NULL where it can.
const char *change_worker_obstacle(Context *ctx, const Cluster *cluster, const char *name);
