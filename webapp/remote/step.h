// An operation is a list of named steps, each safe to repeat.
//
// The process may be killed at any moment, and the next claim starts at the first step that has not succeeded. So a
// step hands nothing to a later one except through the database.
#pragma once

#include <jansson.h>

#include "model/operations/queue.h"
#include "model/operations/step_log.h"
#include "remote/blueprint.h"

// What a step works with.
typedef struct {
    Context *ctx;
    const Claim *claim;
    const Operation *operation;
    const json_t *parameters;   // the operation's; read afresh for each step
    const Blueprint *blueprint; // read afresh for each step; NULL for an operation without a cluster
    StepPlace place;
    bool is_undoing;

    // Set by `run_blame`, `run_wait` and `run_end_as_needless`.
    const char *culprits;
    const char *plain_cause; // what may be said of their failure without quoting them; may be NULL
    const char *advice;
    Time wake_at;
    const char *needless_because;
} Run;

typedef struct {
    const char *name;
    const char *title;
    bool (*perform)(Run *run);
} Step;

typedef struct {
    const char *name; // as in `operations.kind`
    const Step *steps;
    size_t step_count;
    const char *advice; // for a failure that has none of its own

    // True for a step that this cluster has no use for, which is then neither listed nor done. May be NULL.
    bool (*omits)(Context *ctx, Id cluster_id, const Step *step);

    // The blueprint's targets are the nodes named in the parameter "nodes", and not all.
    bool has_targets;

    // Optional. Done after a failure or Cancel, wherever the steps had got to, and never waits. Terminate skips it.
    Step undo;

    // Each may be NULL, gets the cluster's id, and runs in the transaction that ends the operation.
    bool (*succeeded)(Context *ctx, Id cluster_id);
    bool (*stopped)(Context *ctx, Id cluster_id); // failed or cancelled
} Kind;

// Fails the step because of these nodes. The cause may quote their output, so only admins see it. `advice` may be NULL.
// Returns false.
bool run_blame(Run *run, TextList nodes, const char *cause, const char *advice);

// Goes on as if the step had not failed. False for a failure that is fatal, which stays.
bool run_forget_failure(Run *run);

// For a step to return: the operation gives up its turn, and does this step again after the time. Returns true.
bool run_wait(Run *run, int64_t milliseconds);

// For a step to return: the operation succeeds here, with `why` as the step's note. The later steps are skipped.
bool run_end_as_needless(Run *run, const char *why);

// Before what must not be left half done: puts Cancel off until the operation next waits. Where Cancel came first it
// gives false, which the step returns.
bool run_shield(Run *run);
