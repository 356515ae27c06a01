// Single sign-on: a browser's way to the organisation's provider and back.
//
// Between the two, all that Drover must remember is in a sealed ticket that the browser keeps. So strangers who start a
// sign-in write nothing to the database, and any web worker can finish one.
#pragma once

#include "model/access/user.h"

#define SSO_START_PATH "/sign-in/sso"
#define SSO_RETURN_PATH "/sign-in/sso/callback"

enum {
    SSO_TICKET_MINUTES = 15
};

bool sso_is_on(const Context *ctx);

// What to register at the provider.
const char *sso_redirect_uri(Context *ctx);

// Gives the provider's URL, and the ticket for a cookie. `next` comes back from `sso_finish`.
const char *sso_begin(Context *ctx, const char *next, const char **ticket);

// What the provider sent back with the browser. Each may be NULL.
typedef struct {
    const char *state;
    const char *code;
    const char *issuer;
    const char *error;
} SsoAnswer;

// Who has signed in. Both calls fail with a message for that person: ERROR_EXTERNAL where the provider is down or at
// fault, and ERROR_FORBIDDEN for a refusal. Call it outside a transaction: it waits for the provider, and a refusal is
// recorded. `next` is set as soon as the ticket has been read.
User *sso_finish(Context *ctx, const char *ticket, const SsoAnswer *answer, const char **next);
