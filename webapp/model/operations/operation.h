// Operations as those who ask for them see them. The runner's side is in queue.h.
#pragma once

#include "base/json.h"
#include "model/kit/listing.h"

// Notified when there is work for a runner, or work to be cancelled.
#define OPERATION_CHANNEL "drover_operations"

typedef enum {
    OPERATION_QUEUED,
    OPERATION_RUNNING,
    OPERATION_WAITING,
    OPERATION_SUCCEEDED,
    OPERATION_FAILED,
    OPERATION_CANCELLED,
} OperationState;

typedef struct {
    Id id;
    Id project_id;
    Id cluster_id;
    const char *cluster;
    const char *kind;
    const char *title;
    const char *parameters; // JSON
    OperationState state;
    bool cancellable;
    bool cancel_requested;
    bool newest;       // no later one of its sort has taken over its work, and the cluster has not been ended since
    const char *error; // quotes no output, so it is fit for any reader, for alerts and for logs
    const char *sealed_error; // with the quote; NULL where `error` is all
    const char *advice;
    const char *requested_by; // NULL for Drover itself
    Time created_at;
    Time started_at;
    Time finished_at;
} Operation;

typedef LIST_OF(Operation) OperationList;

typedef struct {
    const char *node; // empty for what the console itself did
    bool has_exited;  // false while it runs, and for one that was stopped
    int exit_code;
    const char *sealed; // NULL where it printed nothing
} StepOutput;

typedef struct {
    const char *name;
    const char *title;
    const char *state; // an operation's, or "pending" or "skipped"
    const char *note;  // may be NULL
    int nodes_total;
    int nodes_done;
    Time started_at;
    Time finished_at;
    LIST_OF(StepOutput) outputs; // failures first
} StepRecord;

typedef LIST_OF(StepRecord) StepRecordList;

typedef struct {
    const char *kind; // names the runner's list of steps
    const char *title;
    Id project_id; // both 0 for work that concerns no cluster
    Id cluster_id;
    const json_t *parameters; // may be NULL
    bool cancellable;
} OperationRequest;

// "queued", "running"...
const char *operation_state_name(OperationState state);
bool operation_is_finished(const Operation *operation);

// Stores it under the context's actor, and wakes the runners when the transaction commits. 0 on failure.
Id operation_queue(Context *ctx, const OperationRequest *request);

// For one that was just queued and needs no runner: it has succeeded, with this one step.
bool operation_record_done(Context *ctx, Id id, const char *step, const char *title);

// Both fail with ERROR_NOT_FOUND.
Operation *operation_get(Context *ctx, Id id);
Operation *operation_find(Context *ctx, Id project_id, Id id);

// Newest first. Only the listing's offset and limit count.
OperationList operation_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total);

// What a cluster's pages announce: the oldest few that are unfinished, and failures that are the last word or under a
// day old. Cancelling is no failure, unless it left the cluster Failed. Those that the actor has dismissed are left
// out.
OperationList operations_to_announce(Context *ctx, Id cluster_id, bool with_failures);

// Its failure is no longer announced to the context's actor.
bool operation_dismiss(Context *ctx, const Operation *operation);

TextList operation_kinds_under_way(Context *ctx, Id cluster_id);

// For a step to hand something to later ones.
bool operation_set_parameter(Context *ctx, Id id, const char *name, const json_t *value);

// Empty until a runner has taken the operation.
StepRecordList operation_steps(Context *ctx, Id operation_id, bool with_outputs);

// Asks the runner to stop it and undo what needs undoing. ERROR_CONFLICT where it is finished or not cancellable.
bool operation_cancel(Context *ctx, const Operation *operation);

// The cluster was found to have moved on, so Retry of its unfinished work of these kinds (a pattern for LIKE) would
// take that back. Work whose parameters include `reached` (may be NULL) leads to where the cluster is, and is kept.
bool operations_supersede(Context *ctx, Id cluster_id, const char *kinds, const json_t *reached);
