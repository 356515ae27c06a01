// Bearer tokens. One may do whatever its user may.
#pragma once

#include "model/access/user.h"

enum {
    API_TOKEN_LIMIT = 100, // unexpired ones of one user
    API_TOKEN_USUAL_DAYS = 90,
    API_TOKEN_DAYS_LIMIT = 3650
};

typedef struct {
    Id id;
    const char *name;
    Time created_at;
    Time expires_at;   // 0 for never
    Time last_used_at; // to the minute
    bool is_expired;
} ApiToken;

typedef LIST_OF(ApiToken) ApiTokenList;

// Newest first.
ApiTokenList api_token_list(Context *ctx, const User *user);

// Fails with ERROR_NOT_FOUND, also for somebody else's.
const ApiToken *api_token_find(Context *ctx, const User *user, Id id);

bool api_token_revoke(Context *ctx, const User *user, const ApiToken *token);

// When a token of so many days ends. Field: "days".
Time api_token_expiry(Context *ctx, int64_t days);

// The token itself is never seen again. `expires_at` is 0 for never. Field: "name".
const char *api_token_create(Context *ctx, const User *user, const char *name, Time expires_at);

// NULL, without failing, for a token that is unknown or expired or whose user is disabled.
User *api_token_user(Context *ctx, const char *token);
