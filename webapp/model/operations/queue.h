// Operations as a runner sees them: who works on which.
//
// A claim has a fence, a number that is higher than that of every earlier claim. It is lost when its lease runs out, or
// as soon as its runner's connection to Postgres is gone. An operation whose claim is lost stays "running", and so
// keeps its cluster's turn, until a runner claims it again.
//
// One process tends all of a runner's claims, so none of its calls waits for another's transaction.
#pragma once

#include "model/operations/operation.h"

typedef struct {
    Id operation_id;
    int64_t fence;
    int64_t turn_fence; // of the first claim since the operation last got its turn; those before were other work's
    int interruptions;  // claims lost since the last step that finished
    bool cancel_requested;
} Claim;

// Why an operation failed. Each member may be NULL.
typedef struct {
    const char *error;   // quotes no output
    const char *in_full; // the same with the nodes' own words, for admins
    const char *advice;
} Failure;

// Takes the oldest operation whose turn it is, unless its cluster is another host's. False where there is none, and on
// failure.
bool queue_claim(Context *ctx, Claim *claim);

// Extends the lease, and brings `cancel_requested` up to date. False where the claim is lost, and on failure.
bool queue_renew(Context *ctx, Claim *claim);

// Both free the operation for the next claim at once, unless it has ended. Only abandoning counts as an interruption.
// False where a transaction is in the way, and on failure: call again later.
bool queue_hand_back(Context *ctx, const Claim *claim);
bool queue_abandon(Context *ctx, const Claim *claim);

// From now on, this connection's writes fail with ERROR_UNAVAILABLE unless the claim still holds.
void queue_fence(Context *ctx, const Claim *claim);

// Gives up the claim and the cluster's turn until `wake_at`.
bool queue_wait(Context *ctx, const Claim *claim, Time wake_at);

// Hides Cancel from the runner until the operation next waits. False where Cancel came first, and on failure.
bool queue_shield(Context *ctx, const Claim *claim);

// Makes the shield, if there is one, give way to Cancel after that time. 0 makes it hold again.
bool queue_limit_shield(Context *ctx, const Claim *claim, int seconds);

// For an operation that has failed, and has something to undo before it ends.
bool queue_note_failure(Context *ctx, const Claim *claim, Failure failure);

// Ends the operation, and with it the claim.
bool queue_finish(Context *ctx, const Claim *claim, OperationState state, Failure failure);

// Ends the cluster's unfinished operations at once, and makes their claims stale. Nothing is undone.
bool queue_override_all(Context *ctx, Id cluster_id, const char *reason);
