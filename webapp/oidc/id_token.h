// What an OpenID Connect ID token proves, and what its claims say (no I/O).
#pragma once

#include "base/json.h"

enum {
    ID_TOKEN_LIMIT = 128 * 1024,
    ID_TOKEN_CLOCK_SKEW_MS = MINUTE_MS,
    OIDC_GROUP_LIMIT = 1000,
    OIDC_TEXT_LIMIT = 255, // characters of a subject, and of a group's name
};

typedef struct {
    const char *issuer;
    const char *client_id;
    const char *nonce;
    const json_t *keys; // the provider's JWK set
} TokenTerms;

// The claims of a token that one of the keys has signed with RSA or ECDSA, for this client and this sign-in, and that
// holds at the context's time. Any other fails with ERROR_EXTERNAL, naming the fault.
const json_t *id_token_verify(Context *ctx, const char *token, const TokenTerms *terms);

// The claim of that name or, failing that, at that path: "realm_access.roles". NULL where there is none.
const json_t *claim_find(Arena *arena, const json_t *claims, const char *name);

// A claim that is one name or a list of them. An absent one is no groups.
bool claim_read_groups(Context *ctx, const json_t *claim, TextList *groups);
