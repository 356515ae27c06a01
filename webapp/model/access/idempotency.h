// What makes a repeated submit harmless: the first answer is kept for a day and given again.
#pragma once

#include "base/context.h"

enum {
    IDEMPOTENCY_KEY_LIMIT = 255
};

// Call it inside the request's transaction. It waits for a twin that is under way, and gives the stored answer of
// one that committed; NULL for a first submit. The same key with another request fails with ERROR_INVALID.
const char *idempotency_begin(Context *ctx, const char *key, const char *request_digest);

bool idempotency_store(Context *ctx, const char *key, const char *answer);
