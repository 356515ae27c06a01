// Gives each incident its turns, and has controllers call silent workers. Each is a child of its own, so that a slow
// power command or a dead controller holds up no other.
#include "db/db.h"
#include "model/monitoring/watch.h"
#include "model/repair/repair_record.h"
#include "model/repair/repair_silence.h"
#include "runner/engine/chores.h"
#include "runner/engine/forked.h"
#include "runner/repair/hands.h"

enum {
    AT_ONCE = 16,
    BUSY_ROUND_MS = 500,
    IDLE_ROUND_MS = 2 * SECOND_MS,
};

typedef struct {
    pid_t pid; // 0 for a free place
    ForkedWork *work;
    Id id;
} Child;

static void start(Context *ctx, Child children[AT_ONCE], ForkedWork *work, const char *id_text) {
    Child *free_place = NULL;
    Id id = 0;
    text_to_int(id_text, 1, INT64_MAX, &id);
    for (Child *child = children; child < children + AT_ONCE; child++) {
        if (child->pid && child->work == work && child->id == id)
            return;
        free_place = child->pid ? free_place : child;
    }
    if (free_place)
        *free_place = (Child){forked_start(ctx, "drover-repair", work, &id), work, id};
}

// Tells whether there was work.
static bool take_round(Context *ctx, Child children[AT_ONCE]) {
    bool succeeded;
    for (Child *child = children; child < children + AT_ONCE; child++)
        if (child->pid && forked_has_ended(child->pid, &succeeded))
            child->pid = 0;
    WatchedClusterList clusters = watch_list_clusters(ctx, "repair");
    TextList running = {0};
    FOR_EACH (cluster, clusters)
        if (cluster->status == STATUS_RUNNING)
            text_list_add(ctx->arena, &running, text_copy(ctx->arena, DB_INT(cluster->id)));
    TextList askers = silence_clusters_to_ask(ctx, running);
    FOR_EACH_TEXT (id, askers)
        start(ctx, children, hands_call_silent_workers, id);
    TextList due = repairs_due(ctx, running);
    FOR_EACH_TEXT (id, due)
        start(ctx, children, hands_perform_turn, id);
    return repairs_resolve_in_ended_clusters(ctx) && repairs_are_open(ctx);
}

static bool repair(Context *ctx) {
    Child children[AT_ONCE] = {0};
    while (!failed(ctx)) {
        Context *round = context_new(ctx->settings, ctx->db);
        bool is_busy = take_round(round, children);
        if (failed(round))
            fail(ctx, round->error.kind, "%s", round->error.message);
        context_free(round);
        clock_sleep(is_busy ? BUSY_ROUND_MS : IDLE_ROUND_MS);
    }
    return false;
}

const Chore CHORE_REPAIR = {"drover-repairs", repair, SECOND_MS};
