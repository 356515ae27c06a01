// Short scripts on one node that a page or a client polls for: a job's output, Cancel, Drain.
//
// A task is no operation. It takes no turn, so it never queues behind one; it is not in Activity; and it runs at most
// once, or not at all if no runner takes it in time. The caller checks the role, and audits what changes anything.
#pragma once

#include "base/json.h"
#include "model/nodes/node.h"

#define TASK_CHANNEL "drover_tasks"

enum {
    TASK_OUTPUT_LIMIT = 72 * 1024, // past it, the end is kept
    TASK_WAITING_LIMIT = 100,      // unfinished ones of a cluster
};

typedef struct {
    Id cluster_id;
    const char *node; // its name; NULL for the first node that has one of `roles`
    unsigned roles;
    const char *script;   // below templates/node; see remote/script.h. Its last line is the cause of a failure
    const json_t *inputs; // an object of texts, which the script finds as files; the keys are constants
    const json_t *about;  // kept for the caller; may be NULL
    int seconds;
    // If so, it is followed by fresh snapshots. If not, an equal task that is under way, or has just ended with no
    // Refresh since, is shared: a page may ask at every view.
    bool changes;
} TaskRequest;

typedef struct {
    Id id;
    const char *state; // "queued", "running", "succeeded" or "failed"
    bool finished;
    const char *error; // NULL unless it failed
    const char *output;
    const json_t *result; // NULL unless the runner has made something of the output
    Time created_at;
    Time finished_at;
    TaskRequest request;
} Task;

typedef struct {
    const char *output;
    const json_t *result;
    const char *error;
    bool in_doubt; // it was cut off, so it may have done its work in spite of the error
} TaskEnd;

// Fails with ERROR_CONFLICT where the node cannot be reached, and ERROR_TOO_OFTEN past the limit.
const Task *task_start(Context *ctx, const TaskRequest *request);

// Fails with ERROR_NOT_FOUND. Tasks are kept for ten minutes.
const Task *task_find(Context *ctx, Id cluster_id, Id id);

// What to show while this one is under way: the newest equal task that has finished, or else itself.
const Task *task_last_finished(Context *ctx, const Task *task);

// For the runner: the oldest that waits, of a cluster that has few running. NULL where there is none.
const Task *task_claim(Context *ctx);
bool task_finish(Context *ctx, const Task *task, TaskEnd end);
bool task_sweep(Context *ctx);
