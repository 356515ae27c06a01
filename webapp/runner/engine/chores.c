#include "runner/engine/chores.h"

#include "runner/engine/forked.h"

enum {
    RETRY_MS = 10 * SECOND_MS
};

typedef struct {
    pid_t pid; // 0 between runs
    int64_t due;
} ChoreState;

struct Chores {
    ChoreState *states;
};

Chores *chores_new(Arena *arena) {
    Chores *chores = ARENA_NEW(arena, Chores);
    chores->states = ARENA_ARRAY(arena, ChoreState, CHORE_COUNT);
    return chores;
}

static bool perform(Context *ctx, const void *chore) {
    return ((const Chore *)chore)->work(ctx);
}

static int64_t next_due(const Chore *chore, bool succeeded) {
    if (!succeeded && (chore->pause_ms == CHORE_ONCE || chore->pause_ms > RETRY_MS))
        return clock_ticks_ms() + RETRY_MS;
    return chore->pause_ms == CHORE_ONCE ? INT64_MAX : clock_ticks_ms() + chore->pause_ms;
}

void chores_tend(Context *ctx, Chores *chores) {
    for (size_t i = 0; i < CHORE_COUNT; i++) {
        ChoreState *state = &chores->states[i];
        bool succeeded;
        if (state->pid && forked_has_ended(state->pid, &succeeded))
            *state = (ChoreState){.due = next_due(CHORES[i], succeeded)};
        // Every chore needs the database.
        if (!state->pid && !failed(ctx) && clock_ticks_ms() >= state->due)
            state->pid = forked_start(ctx, CHORES[i]->name, perform, CHORES[i]);
    }
}

void chores_stop(Chores *chores) {
    for (size_t i = 0; i < CHORE_COUNT; i++)
        if (chores->states[i].pid)
            forked_kill(chores->states[i].pid);
}
