// The operations that this runner works on, each in a child named drover-op.
#pragma once

#include "base/context.h"

typedef struct Claims Claims;

// Lives in the context's arena.
Claims *claims_new(Context *ctx);

// Reaps the children that have ended, renews the others' leases, stops those whose operation was cancelled or taken
// away, and claims new work while there is room.
void claims_tend(Context *ctx, Claims *claims);

// Stops all the work, and leaves it for the next runner.
void claims_hand_back(Context *ctx, Claims *claims);
