#include "model/access/sso.h"

#include <string.h>

#include "base/json.h"
#include "base/log.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/access/sso_account.h"
#include "oidc/fetch.h"

enum {
    NEXT_LIMIT = 1000 // a longer one would not fit in a cookie
};

bool sso_is_on(const Context *ctx) {
    return ctx->settings->oidc_issuer != NULL;
}

const char *sso_redirect_uri(Context *ctx) {
    return text_format(ctx->arena, "%s" SSO_RETURN_PATH, ctx->settings->public_url);
}

static bool require_on(Context *ctx) {
    return sso_is_on(ctx) || fail(ctx, ERROR_NOT_FOUND, "This console has no single sign-on");
}

static void blame_provider(Context *ctx) {
    const char *cause = error_take(ctx).message;
    log_error("single sign-on: %s", cause);
    fail(ctx, ERROR_EXTERNAL, "Signing in with %s did not work. %s Try again shortly, or tell your operator.",
         ctx->settings->oidc_title, cause);
}

const char *sso_begin(Context *ctx, const char *next, const char **ticket) {
    Arena *arena = ctx->arena;
    if (!require_on(ctx))
        return NULL;
    OidcAttempt attempt = {secret_token(arena), secret_token(arena), secret_token(arena), sso_redirect_uri(ctx)};
    const char *url = oidc_authorization_url(ctx, &attempt);
    if (!url) {
        blame_provider(ctx);
        return NULL;
    }
    Time expires_at = ctx->now + (Time)SSO_TICKET_MINUTES * MINUTE_MS;
    const json_t *content =
        JSON_MAKE(arena, "{s:s, s:s, s:s, s:o, s:I}", "state", attempt.state, "nonce", attempt.nonce, "verifier",
                  attempt.verifier, "next", json_text(strlen(next) <= NEXT_LIMIT ? next : "/"), "expires_at",
                  (json_int_t)expires_at);
    *ticket = secret_seal(ctx, bytes_of(json_print(arena, content)));
    return *ticket ? url : NULL;
}

// The ticket ties the provider's answer to the browser that began the sign-in. Without the comparison of `state`, a
// link with somebody else's answer could sign this browser in to their account.
static const json_t *open_ticket(Context *ctx, const char *ticket, const char *state) {
    Bytes plain;
    const json_t *content = secret_open(ctx, ticket, &plain) ? json_parse(ctx, plain) : NULL;
    error_take(ctx);
    if (secret_equal(json_get_text(content, "state"), state) && json_get_int(content, "expires_at") > ctx->now)
        return content;
    fail(ctx, ERROR_FORBIDDEN,
         "This sign-in took over %d minutes, was used already, or was not the last one that this browser began at %s. "
         "Start again.",
         SSO_TICKET_MINUTES, ctx->settings->public_url);
    return NULL;
}

User *sso_finish(Context *ctx, const char *ticket, const SsoAnswer *answer, const char **next) {
    const json_t *content = require_on(ctx) ? open_ticket(ctx, ticket, answer->state) : NULL;
    if (!content)
        return NULL;
    *next = json_get_text(content, "next");
    OidcAttempt attempt = {answer->state, json_get_text(content, "nonce"), json_get_text(content, "verifier"),
                           sso_redirect_uri(ctx)};
    OidcIdentity identity;
    if (text_equal(answer->error, "access_denied")) {
        fail(ctx, ERROR_FORBIDDEN, "The sign-in was cancelled, or %s does not let you use Drover.",
             ctx->settings->oidc_title);
        return NULL;
    }
    if (answer->error || text_is_empty(answer->code))
        fail(ctx, ERROR_EXTERNAL, "It refused Drover's request (%s).",
             text_or(fetch_error_code(answer->error), "no reason given"));
    else if (oidc_identify(ctx, &attempt, answer->code, answer->issuer, &identity))
        return sso_account_admit(ctx, &identity);
    blame_provider(ctx);
    return NULL;
}
