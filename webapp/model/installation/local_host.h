// Local nodes and volumes live in the home of one console host: that of the first runner ever started. The runners of
// other hosts leave them alone.
#pragma once

#include "base/context.h"

typedef struct {
    const char *name;
    const char *home;
} LocalHost;

// For a runner's start. Makes this home the one, unless another is.
bool local_host_offer(Context *ctx);

// Makes this home the one, whichever was. No node or file moves.
bool local_host_take(Context *ctx);

// False until a runner has started, and on failure.
bool local_host_find(Context *ctx, LocalHost *host);

// False where they are another home's, and on failure.
bool local_host_is_here(Context *ctx);
