#include "runner/engine/claims.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/settings.h"
#include "runner/engine/engine.h"
#include "runner/engine/forked.h"
#include "runner/engine/kinds.h"

typedef struct {
    pid_t pid; // 0 once the child has ended
    Claim claim;
    bool (*let_go)(Context *ctx, const Claim *claim); // what is still owed for a child that has ended
} Slot;

struct Claims {
    Slot *slots;
    size_t count;
};

Claims *claims_new(Context *ctx) {
    Claims *claims = ARENA_NEW(ctx->arena, Claims);
    claims->count = (size_t)ctx->settings->operations;
    claims->slots = ARENA_ARRAY(ctx->arena, Slot, claims->count);
    return claims;
}

static bool perform(Context *ctx, const void *argument) {
    const Claim *claim = argument;
    const Operation *operation = operation_get(ctx, claim->operation_id);
    return operation && engine_perform(ctx, claim, operation, kind_named(ctx->arena, operation->kind));
}

// Kills the child before its claim is freed, so that it cannot work beside the child of the next claim.
static void hand_back(Slot *slot) {
    forked_kill(slot->pid);
    slot->pid = 0;
    slot->let_go = queue_hand_back;
}

// Frees the claim of a child that has ended. Postgres may be away or the row locked, so the slot stays taken and each
// tick tries again.
static void settle(Context *ctx, Slot *slot) {
    if (slot->let_go && slot->let_go(ctx, &slot->claim))
        slot->let_go = NULL;
}

// The runner renews the lease on its child's behalf, so a step may block for longer than a lease lasts. Renewing is
// also how the runner learns that the operation was cancelled or has passed to another runner.
static void tend(Context *ctx, Slot *slot) {
    bool succeeded;
    if (forked_has_ended(slot->pid, &succeeded)) {
        slot->pid = 0;
        slot->let_go = succeeded ? NULL : queue_abandon;
        return;
    }
    bool knew_of_cancel = slot->claim.cancel_requested;
    bool held = queue_renew(ctx, &slot->claim);
    // While Postgres is away the child goes on. If the claim is lost meanwhile, the fence refuses its next write.
    if (failed(ctx))
        return;
    // A cancelled operation is claimed again, by a child that only ends it.
    if (!held || slot->claim.cancel_requested != knew_of_cancel)
        hand_back(slot);
}

void claims_tend(Context *ctx, Claims *claims) {
    for (size_t i = 0; i < claims->count; i++) {
        if (claims->slots[i].pid)
            tend(ctx, &claims->slots[i]);
        settle(ctx, &claims->slots[i]);
    }
    for (size_t i = 0; i < claims->count; i++) {
        Slot *slot = &claims->slots[i];
        if (slot->pid || slot->let_go)
            continue;
        if (!queue_claim(ctx, &slot->claim))
            return;
        log_info("operation %" PRId64 ": claimed with fence %" PRId64, slot->claim.operation_id, slot->claim.fence);
        slot->pid = forked_start(ctx, "drover-op", perform, &slot->claim);
        if (!slot->pid)
            slot->let_go = queue_abandon;
    }
}

void claims_hand_back(Context *ctx, Claims *claims) {
    for (size_t i = 0; i < claims->count; i++) {
        if (claims->slots[i].pid)
            hand_back(&claims->slots[i]);
        settle(ctx, &claims->slots[i]);
    }
}
