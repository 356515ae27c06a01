#include "runner/claims.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/settings.h"
#include "runner/forked.h"
#include "runner/kinds.h"

typedef struct {
    pid_t pid; // 0 in a free slot
    Claim claim;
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
    return operation && engine_perform(ctx, claim, operation, kind_named(operation->kind));
}

static void hand_back(Context *ctx, Slot *slot) {
    forked_kill(slot->pid);
    slot->pid = 0;
    queue_hand_back(ctx, &slot->claim);
}

static void tend(Context *ctx, Slot *slot) {
    bool succeeded;
    if (forked_has_ended(slot->pid, &succeeded)) {
        slot->pid = 0;
        if (!succeeded)
            queue_abandon(ctx, &slot->claim);
        return;
    }
    bool knew_of_cancel = slot->claim.cancel_requested;
    bool held = queue_renew(ctx, &slot->claim);
    // While Postgres is away the child goes on; its own next write decides.
    if (failed(ctx))
        return;
    // A cancelled operation is claimed again, by a child that only ends it.
    if (!held || slot->claim.cancel_requested != knew_of_cancel)
        hand_back(ctx, slot);
}

void claims_tend(Context *ctx, Claims *claims) {
    for (size_t i = 0; i < claims->count; i++)
        if (claims->slots[i].pid)
            tend(ctx, &claims->slots[i]);
    for (size_t i = 0; i < claims->count; i++) {
        Slot *slot = &claims->slots[i];
        if (slot->pid)
            continue;
        if (!queue_claim(ctx, &slot->claim))
            return;
        log_info("operation %" PRId64 ": claimed with fence %" PRId64, slot->claim.operation_id, slot->claim.fence);
        slot->pid = forked_start(ctx, "drover-op", perform, &slot->claim);
        if (!slot->pid)
            queue_abandon(ctx, &slot->claim);
    }
}

void claims_hand_back(Context *ctx, Claims *claims) {
    for (size_t i = 0; i < claims->count; i++)
        if (claims->slots[i].pid)
            hand_back(ctx, &claims->slots[i]);
}
