#include "oidc/flow.h"

#include <string.h>

#include "base/secret.h"
#include "base/secure_url.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "oidc/fetch.h"
#include "oidc/id_token.h"

static const char *without_final_slash(Arena *arena, const char *url) {
    return text_ends_with(url, "/") ? text_slice(arena, url, strlen(url) - 1) : url;
}

static const json_t *discover(Context *ctx) {
    const char *issuer = without_final_slash(ctx->arena, ctx->settings->oidc_issuer);
    const json_t *provider =
        fetch_json(ctx, &(Fetch){.what = "its description",
                                 .url = text_format(ctx->arena, "%s/.well-known/openid-configuration", issuer)});
    const char *claimed = json_get_text(provider, "issuer");
    if (!provider || text_equal(without_final_slash(ctx->arena, claimed), issuer))
        return provider;
    fail(ctx, ERROR_EXTERNAL, "It calls itself \"%s\", which is not the setting oidc_issuer.",
         unicode_scrub(ctx->arena, bytes_of(text_format(ctx->arena, "%.200s", text_or(claimed, "")))));
    return NULL;
}

static void add_field(Buffer *form, const char *name, const char *value) {
    buffer_format(form, "&%s=%s", name, fetch_escape(form->arena, value));
}

const char *oidc_authorization_url(Context *ctx, const OidcAttempt *attempt) {
    const char *endpoint = json_get_text(discover(ctx), "authorization_endpoint");
    if (!secure_url_is_valid(endpoint)) {
        fail(ctx, ERROR_EXTERNAL, "It names no https address for signing in.");
        return NULL;
    }
    Buffer url = {.arena = ctx->arena};
    buffer_format(&url, "%s%cresponse_type=code", endpoint, strchr(endpoint, '?') ? '&' : '?');
    add_field(&url, "client_id", ctx->settings->oidc_client_id);
    add_field(&url, "redirect_uri", attempt->redirect_uri);
    add_field(&url, "scope", ctx->settings->oidc_scopes);
    add_field(&url, "state", attempt->state);
    add_field(&url, "nonce", attempt->nonce);
    add_field(&url, "code_challenge",
              base64url_encode(ctx->arena, secret_sha256(ctx->arena, bytes_of(attempt->verifier))));
    add_field(&url, "code_challenge_method", "S256");
    return buffer_text(&url);
}

static const json_t *redeem(Context *ctx, const json_t *provider, const OidcAttempt *attempt, const char *code) {
    Arena *arena = ctx->arena;
    const char *id = ctx->settings->oidc_client_id;
    const char *secret = ctx->settings->oidc_client_secret;
    Fetch fetch = {.what = "the tokens", .url = json_get_text(provider, "token_endpoint")};
    Buffer form = {.arena = arena};
    buffer_add(&form, "grant_type=authorization_code");
    add_field(&form, "code", code);
    add_field(&form, "redirect_uri", attempt->redirect_uri);
    add_field(&form, "code_verifier", attempt->verifier);
    TextList methods = json_get_texts(arena, provider, "token_endpoint_auth_methods_supported");
    if (text_list_has(methods, "client_secret_post") && !text_list_has(methods, "client_secret_basic")) {
        add_field(&form, "client_id", id);
        add_field(&form, "client_secret", secret);
    } else {
        const char *pair = text_format(arena, "%s:%s", fetch_escape(arena, id), fetch_escape(arena, secret));
        fetch.authorization = text_format(arena, "Basic %s", base64_encode(arena, bytes_of(pair)));
    }
    fetch.form = buffer_text(&form);
    return fetch_json(ctx, &fetch);
}

// Many providers keep the ID token short, and give the name and groups only at their userinfo endpoint. NULL, without a
// failure, where there is no such endpoint or no usable access token.
static const json_t *ask_about_user(Context *ctx, const json_t *provider, const json_t *tokens, const char *subject) {
    const char *url = json_get_text(provider, "userinfo_endpoint");
    const char *token = json_get_text(tokens, "access_token");
    if (!url || !token || unicode_has_control(token))
        return NULL;
    const json_t *details = fetch_json(
        ctx,
        &(Fetch){.what = "your details", .url = url, .authorization = text_format(ctx->arena, "Bearer %s", token)});
    if (!details || text_equal(json_get_text(details, "sub"), subject))
        return details;
    fail(ctx, ERROR_EXTERNAL, "It gave the details of somebody else than its ID token names.");
    return NULL;
}

static const json_t *find_in_either(Arena *arena, const json_t *claims, const json_t *details, const char *name) {
    const json_t *claim = claim_find(arena, claims, name);
    return claim ? claim : claim_find(arena, details, name);
}

static bool read_identity(Context *ctx, const json_t *provider, const json_t *tokens, const json_t *claims,
                          OidcIdentity *identity) {
    Arena *arena = ctx->arena;
    const char *name_claim = ctx->settings->oidc_name_claim;
    const char *groups_claim = ctx->settings->oidc_groups_claim;
    *identity = (OidcIdentity){.issuer = json_get_text(claims, "iss"), .subject = json_get_text(claims, "sub")};
    bool is_complete = claim_find(arena, claims, name_claim) && claim_find(arena, claims, groups_claim);
    const json_t *details = is_complete ? NULL : ask_about_user(ctx, provider, tokens, identity->subject);
    identity->name = text_or(json_string_value(find_in_either(arena, claims, details, name_claim)),
                             json_string_value(find_in_either(arena, claims, details, "email")));
    const json_t *groups = find_in_either(arena, claims, details, groups_claim);
    // `_claim_names` says that the groups were left out. Taking that for no groups would remove the person's roles.
    if (!groups && json_object_get(json_object_get(claims, "_claim_names"), groups_claim))
        return fail(
            ctx, ERROR_EXTERNAL,
            "It left your groups out, as it may when they are many. Have it send only those that concern Drover.");
    return !failed(ctx) && claim_read_groups(ctx, groups, &identity->groups);
}

bool oidc_identify(Context *ctx, const OidcAttempt *attempt, const char *code, const char *issuer,
                   OidcIdentity *identity) {
    const json_t *provider = discover(ctx);
    if (!provider)
        return false;
    TokenTerms terms = {.issuer = json_get_text(provider, "issuer"),
                        .client_id = ctx->settings->oidc_client_id,
                        .nonce = attempt->nonce};
    if (issuer && !text_equal(issuer, terms.issuer))
        return fail(ctx, ERROR_EXTERNAL, "The answer came from another issuer.");
    const json_t *tokens = redeem(ctx, provider, attempt, code);
    terms.keys =
        tokens ? fetch_json(ctx, &(Fetch){.what = "its keys", .url = json_get_text(provider, "jwks_uri")}) : NULL;
    const json_t *claims = terms.keys ? id_token_verify(ctx, json_get_text(tokens, "id_token"), &terms) : NULL;
    return claims && read_identity(ctx, provider, tokens, claims, identity);
}
