// Drain, Resume and Reboot Node, as an admin asks for them.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/nodes/worker.h"
#include "model/operations/task.h"

enum {
    DRAIN_REASON_LIMIT = 200
};

typedef enum {
    WORKER_DRAIN,
    WORKER_RESUME,
    WORKER_REBOOT,
    WORKER_ACTION_COUNT,
} WorkerAction;

// Why it cannot be done just now; NULL where it can.
const char *worker_action_refusal(Context *ctx, WorkerAction action, const Cluster *cluster, const Worker *worker);

// Field: "reason". Running jobs go on.
const Task *worker_drain(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker,
                         const char *reason);
const Task *worker_resume(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker);

// Field: "when". "wait", or nothing, drains the worker and waits for its jobs. "now" requeues those that can be
// requeued, and cancels the rest. Gives the operation's id, or 0.
Id worker_reboot(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker, const char *when);

// The preview of a reboot: the jobs on the worker, and the other parts of a heterogeneous one among them.
PlacementList worker_preview_jobs(Context *ctx, Id cluster_id, const Worker *worker);
