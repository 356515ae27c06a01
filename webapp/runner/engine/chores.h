// The runner's work beside operations: periodic, long-lived or done once. Each chore is a row in chore_list.c and
// runs in a child of its own, so that none holds up the runner or another.
#pragma once

#include "base/context.h"

enum {
    CHORE_ONCE = -1
};

typedef struct {
    const char *name;
    bool (*work)(Context *ctx);
    int64_t pause_ms; // from its end to its next start; a chore that never ends has one for after a crash
} Chore;

extern const Chore *const CHORES[];
extern const size_t CHORE_COUNT;

typedef struct Chores Chores;

Chores *chores_new(Arena *arena);

// Reaps the chores that have ended, and starts those that are due.
void chores_tend(Context *ctx, Chores *chores);
void chores_stop(Chores *chores);
