// Where a webhook may go (no I/O).
#pragma once

#include "base/context.h"

enum {
    WEBHOOK_URL_LIMIT = 2000
};

// `address` is numeric. Public ones are allowed, and those in `ranges`, which is the setting `webhook_ranges`.
bool webhook_may_reach(Arena *arena, const char *address, const char *ranges);

// Gives the URL's host, or fails the field "url" without repeating it. A name is judged only when it is connected to.
const char *webhook_check_url(Context *ctx, const char *url);
