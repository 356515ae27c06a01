#include "runner/chores.h"

#include "base/log.h"
#include "model/plan.h"
#include "model/setup.h"
#include "providers/provider.h"
#include "runner/forked.h"

enum {
    ONCE = -1,
    RETRY_MS = 10 * SECOND_MS
};

typedef struct {
    const char *name;
    bool (*work)(Context *ctx);
    int64_t pause_ms; // from its end to its next start; a chore that never ends has one for after a crash
} Chore;

static bool start_providers(Context *ctx) {
    PlanList plans = plan_list(ctx);
    TextList started = {0};
    for (size_t i = 0; i < plans.count; i++) {
        const Provider *provider = provider_named(plans.items[i].provider);
        if (!provider || text_list_has(started, provider->name))
            continue;
        text_list_add(ctx->arena, &started, provider->name);
        if (!provider->start(ctx))
            log_error("the %s provider did not start: %s", provider->name, error_take(ctx).message);
    }
    return !failed(ctx);
}

static const Chore CHORES[] = {
    {"drover-start", start_providers, ONCE},
    {"drover-sweep", setup_sweep_expired, 15 * MINUTE_MS},
};

typedef struct {
    pid_t pid; // 0 between runs
    int64_t due;
} ChoreState;

struct Chores {
    ChoreState states[COUNT_OF(CHORES)];
};

Chores *chores_new(Arena *arena) {
    return ARENA_NEW(arena, Chores);
}

static bool perform(Context *ctx, const void *chore) {
    return ((const Chore *)chore)->work(ctx);
}

static int64_t next_due(const Chore *chore, bool succeeded) {
    if (!succeeded && (chore->pause_ms == ONCE || chore->pause_ms > RETRY_MS))
        return clock_ticks_ms() + RETRY_MS;
    return chore->pause_ms == ONCE ? INT64_MAX : clock_ticks_ms() + chore->pause_ms;
}

void chores_tend(Context *ctx, Chores *chores) {
    for (size_t i = 0; i < COUNT_OF(CHORES); i++) {
        ChoreState *state = &chores->states[i];
        bool succeeded;
        if (state->pid && forked_has_ended(state->pid, &succeeded))
            *state = (ChoreState){.due = next_due(&CHORES[i], succeeded)};
        // Every chore needs the database.
        if (!state->pid && !failed(ctx) && clock_ticks_ms() >= state->due)
            state->pid = forked_start(ctx, CHORES[i].name, perform, &CHORES[i]);
    }
}

void chores_stop(Chores *chores) {
    for (size_t i = 0; i < COUNT_OF(CHORES); i++)
        if (chores->states[i].pid)
            forked_kill(chores->states[i].pid);
}
