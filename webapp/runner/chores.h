// The runner's work beside operations: periodic, long-lived or done once. Each chore is a row in chores.c and runs in
// a child of its own, so that none holds up the runner or another.
#pragma once

#include "base/context.h"

typedef struct Chores Chores;

Chores *chores_new(Arena *arena);

// Reaps the chores that have ended, and starts those that are due.
void chores_tend(Context *ctx, Chores *chores);
void chores_stop(Chores *chores);
