// Where a webhook may go (no I/O).
#pragma once

#include "base/context.h"

enum {
    WEBHOOK_URL_LIMIT = 2000
};

// `address` is numeric. Public ones are allowed, and those in `ranges`, which is the setting `webhook_ranges`.
bool webhook_may_reach(Arena *arena, const char *address, const char *ranges);

// NULL unless it is an http or https URL. An IPv6 address has no brackets.
const char *web_url_host(Arena *arena, const char *url);

// Gives the URL's host, or fails the field "url" without repeating it. A name is judged only when it is connected to.
const char *webhook_check_url(Context *ctx, const char *url);
