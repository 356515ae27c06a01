// The chore that checks volumes: those that were asked for at once, the others now and then.
#include <poll.h>

#include "model/volumes/volume_health.h"
#include "providers/providers.h"
#include "runner/engine/chores.h"

enum {
    IDLE_MS = 15 * SECOND_MS,
};

// Checks one volume, and reads the list afresh each time, so that a check that somebody asks for meanwhile goes next.
// False where there is nothing to do for now.
static bool check_next(Context *chore) {
    Context *ctx = context_new(chore->settings, chore->db);
    const Volume *volume = volume_list_due(ctx).items;
    if (volume) {
        VolumeHealth health = provider_named(volume->provider)->inspect_volume(ctx, volume);
        if (!failed(ctx))
            volume_record_health(ctx, volume, &health);
    }
    bool more = volume || db_notifications(ctx).count;
    if (failed(ctx))
        fail(chore, ctx->error.kind, "%s", ctx->error.message);
    context_free(ctx);
    return more;
}

static bool check_volumes(Context *ctx) {
    db_listen(ctx, VOLUME_CHANNEL);
    while (!failed(ctx))
        if (!check_next(ctx))
            poll(&(struct pollfd){.fd = db_socket(ctx->db), .events = POLLIN}, 1, IDLE_MS);
    return false;
}

const Chore CHORE_CHECK_VOLUMES = {"drover-volumes", check_volumes, SECOND_MS};
