// Performs one claimed operation: its steps, and their undoing after a failure.
#pragma once

#include "remote/step.h"

enum {
    ENGINE_INTERRUPTION_LIMIT = 5 // crashes in one step, or failures to record the end, after which the operation fails
};

// True where the operation ended, in whatever state, or began to wait. A NULL kind fails it. False where the claim or
// the database was lost.
bool engine_perform(Context *ctx, const Claim *claim, const Operation *operation, const Kind *kind);
