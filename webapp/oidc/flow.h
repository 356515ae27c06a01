// OpenID Connect's code flow with PKCE, against the provider in the settings.
//
// Nothing is cached: each sign-in reads the provider's description and keys afresh, so a new key works at once and a
// withdrawn one stops at once. A provider that is down or at fault gives ERROR_EXTERNAL, in sentences that call it
// "it".
#pragma once

#include "base/context.h"

// What ties the provider's answer to one sign-in in one browser. The first three are random.
typedef struct {
    const char *state;
    const char *nonce;
    const char *verifier;
    const char *redirect_uri;
} OidcAttempt;

typedef struct {
    const char *issuer;
    const char *subject;
    const char *name; // a suggestion that the person may have chosen; may be NULL
    TextList groups;
} OidcIdentity;

// Where to send the browser.
const char *oidc_authorization_url(Context *ctx, const OidcAttempt *attempt);

// Trades the code that the browser brought back. `issuer` is the answer's `iss`, where it has one.
bool oidc_identify(Context *ctx, const OidcAttempt *attempt, const char *code, const char *issuer,
                   OidcIdentity *identity);
