// Bearer tokens. One may do whatever its user may.
#pragma once

#include "model/user.h"

// The token itself is never seen again. `expires_at` is 0 for never.
const char *api_token_create(Context *ctx, const User *user, const char *name, Time expires_at);

// NULL, without failing, for a token that is unknown or expired or whose user is disabled.
User *api_token_user(Context *ctx, const char *token);
