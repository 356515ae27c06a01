// Signing in to the console.
#pragma once

#include "model/access/user.h"

typedef struct {
    Id id;
    const User *user;
    const char *csrf_token;
    const char *notice;
} Session;

// Fails the field "password" for a wrong name or password, and with ERROR_TOO_OFTEN after too many of those. Call it
// outside a transaction: a failure must be counted, not rolled back.
User *session_check_password(Context *ctx, const char *name, const char *password);

// The same for somebody who is signed in, counted with their sign-ins. Field: "old_password".
bool session_confirm_password(Context *ctx, const User *user, const char *password);

// Gives the token for the cookie.
const char *session_start(Context *ctx, const User *user);

// NULL, without failing, for a token that is unknown or expired or whose user is disabled.
Session *session_find(Context *ctx, const char *token);

bool session_end(Context *ctx, const Session *session);

// NULL clears it.
bool session_set_notice(Context *ctx, const Session *session, const char *notice);
