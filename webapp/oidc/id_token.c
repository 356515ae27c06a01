#include "oidc/id_token.h"

#include <cjose/cjose.h>
#include <string.h>

#include "base/secret.h"
#include "base/unicode.h"

enum {
    LEAST_RSA_BITS = 2048
};

typedef struct {
    const char *name;
    const char *key_type;
    const char *curve;
} Algorithm;

// Not HMAC, for which a public key could pass as the secret, and not "none".
static const Algorithm ALGORITHMS[] = {
    {"RS256", "RSA", NULL},   {"RS384", "RSA", NULL},   {"RS512", "RSA", NULL},
    {"PS256", "RSA", NULL},   {"PS384", "RSA", NULL},   {"PS512", "RSA", NULL},
    {"ES256", "EC", "P-256"}, {"ES384", "EC", "P-384"}, {"ES512", "EC", "P-521"},
};

static bool refuse(Context *ctx, const char *fault) {
    return fail(ctx, ERROR_EXTERNAL, "Its ID token %s.", fault);
}

// cjose aborts on some text that is not base64url, so it gets none.
static bool has_compact_form(Arena *arena, const char *token) {
    static const char ALPHABET[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    TextList parts = text_split(arena, token, '.');
    FOR_EACH_TEXT (part, parts)
        if (part[strspn(part, ALPHABET)] || strlen(part) % 4 == 1)
            return false;
    return parts.count == 3;
}

static void release_token(void *token) {
    cjose_jws_release(token);
}

static const Algorithm *algorithm_of(const json_t *header) {
    for (size_t i = 0; i < COUNT_OF(ALGORITHMS); i++)
        if (text_equal(json_get_text(header, "alg"), ALGORITHMS[i].name))
            return &ALGORITHMS[i];
    return NULL;
}

static bool is_absent_or(const json_t *object, const char *key, const char *value) {
    return !json_object_get(object, key) || text_equal(json_get_text(object, key), value);
}

static bool key_suits(const json_t *key, const json_t *header, const Algorithm *algorithm) {
    return text_equal(json_get_text(key, "kty"), algorithm->key_type) && is_absent_or(key, "use", "sig") &&
           is_absent_or(key, "alg", algorithm->name) && is_absent_or(header, "kid", json_get_text(key, "kid")) &&
           (!algorithm->curve || text_equal(json_get_text(key, "crv"), algorithm->curve));
}

static bool key_has_signed(Arena *arena, const json_t *published, cjose_jws_t *token) {
    const char *text = json_print(arena, published);
    cjose_err error;
    cjose_jwk_t *key = cjose_jwk_import(text, strlen(text), &error);
    if (!key)
        return false;
    bool is_strong =
        cjose_jwk_get_kty(key, &error) != CJOSE_JWK_KTY_RSA || cjose_jwk_get_keysize(key, &error) >= LEAST_RSA_BITS;
    bool has_signed = is_strong && cjose_jws_verify(token, key, &error);
    cjose_jwk_release(key);
    return has_signed;
}

static bool check_signature(Context *ctx, cjose_jws_t *token, const json_t *key_set) {
    const json_t *header = (const json_t *)cjose_jws_get_protected(token);
    const Algorithm *algorithm = algorithm_of(header);
    if (!algorithm)
        return refuse(ctx, "is not signed with RSA or ECDSA: set the client's algorithm there to RS256");
    if (json_object_get(header, "crit"))
        return refuse(ctx, "depends on an extension that Drover does not know");
    bool is_published = false;
    const json_t *keys = json_object_get(key_set, "keys");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        if (!key_suits(json_array_get(keys, i), header, algorithm))
            continue;
        if (key_has_signed(ctx->arena, json_array_get(keys, i), token))
            return true;
        is_published = true;
    }
    return refuse(ctx, is_published ? "has a wrong signature, or one by an RSA key of under 2048 bits"
                                    : "is signed with a key that it does not publish");
}

// Drover trusts no other audience, so a token that names several must say that it was issued to Drover.
static bool is_for_client(Arena *arena, const json_t *claims, const char *client_id) {
    bool is_named = text_equal(json_get_text(claims, "aud"), client_id) ||
                    text_list_has(json_get_texts(arena, claims, "aud"), client_id);
    bool is_shared = json_array_size(json_object_get(claims, "aud")) > 1;
    return is_named && is_absent_or(claims, "azp", client_id) && (!is_shared || json_object_get(claims, "azp"));
}

static double milliseconds_of(const json_t *claims, const char *name) {
    return json_number_value(json_object_get(claims, name)) * SECOND_MS;
}

static bool check_times(Context *ctx, const json_t *claims) {
    double earliest = (double)(ctx->now - ID_TOKEN_CLOCK_SKEW_MS);
    double latest = (double)(ctx->now + ID_TOKEN_CLOCK_SKEW_MS);
    if (!json_is_number(json_object_get(claims, "exp")) || !json_is_number(json_object_get(claims, "iat")))
        return refuse(ctx, "does not say when it was issued and when it expires");
    if (milliseconds_of(claims, "exp") <= earliest)
        return refuse(ctx, "has expired: compare the clocks of the provider and the console");
    return (milliseconds_of(claims, "iat") <= latest && milliseconds_of(claims, "nbf") <= latest) ||
           refuse(ctx, "is not valid yet: compare the clocks of the provider and the console");
}

static bool is_short_line(const char *text) {
    return !text_is_empty(text) && unicode_length(text) <= OIDC_TEXT_LIMIT && !unicode_has_control(text);
}

static bool check_claims(Context *ctx, const json_t *claims, const TokenTerms *terms) {
    if (!text_equal(json_get_text(claims, "iss"), terms->issuer))
        return refuse(ctx, "is from another issuer");
    if (!is_for_client(ctx->arena, claims, terms->client_id))
        return refuse(ctx, "is meant for another client");
    if (!secret_equal(json_get_text(claims, "nonce"), terms->nonce))
        return refuse(ctx, "belongs to another sign-in");
    if (!is_short_line(json_get_text(claims, "sub")))
        return refuse(ctx, "has no subject of up to 255 characters");
    return check_times(ctx, claims);
}

static const json_t *read_claims(Context *ctx, const cjose_jws_t *token) {
    uint8_t *payload = NULL;
    size_t size = 0;
    cjose_err error;
    const json_t *claims =
        cjose_jws_get_plaintext(token, &payload, &size, &error)
            ? json_keep(ctx->arena, json_loadb((const char *)payload, size, JSON_REJECT_DUPLICATES, NULL))
            : NULL;
    if (json_is_object(claims))
        return claims;
    refuse(ctx, "has no readable claims");
    return NULL;
}

const json_t *id_token_verify(Context *ctx, const char *token, const TokenTerms *terms) {
    size_t length = bytes_of(token).size;
    cjose_err error;
    cjose_jws_t *parsed = length && length <= ID_TOKEN_LIMIT && has_compact_form(ctx->arena, token)
                              ? cjose_jws_import(token, length, &error)
                              : NULL;
    if (!parsed) {
        refuse(ctx, "is missing, encrypted, over 128 KiB, or not signed with RSA or ECDSA");
        return NULL;
    }
    arena_defer(ctx->arena, release_token, parsed);
    const json_t *claims = check_signature(ctx, parsed, terms->keys) ? read_claims(ctx, parsed) : NULL;
    return claims && check_claims(ctx, claims, terms) ? claims : NULL;
}

const json_t *claim_find(Arena *arena, const json_t *claims, const char *name) {
    const json_t *claim = json_object_get(claims, name);
    if (!claim) {
        TextList path = text_split(arena, name, '.');
        claim = claims;
        for (size_t i = 0; i < path.count; i++)
            claim = json_object_get(claim, path.items[i]);
    }
    return json_is_null(claim) ? NULL : claim;
}

bool claim_read_groups(Context *ctx, const json_t *claim, TextList *groups) {
    size_t count = json_is_array(claim) ? json_array_size(claim) : claim != NULL;
    *groups = (TextList){0};
    if (count > OIDC_GROUP_LIMIT)
        return fail(ctx, ERROR_EXTERNAL, "It names more than %d groups. Have it send only those that concern Drover.",
                    OIDC_GROUP_LIMIT);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_is_array(claim) ? json_array_get(claim, i) : claim);
        if (!name)
            return fail(ctx, ERROR_EXTERNAL, "The claim that oidc_groups_claim names is not a list of names.");
        // A name that is empty, too long or not one line is dropped, since no group mapping can have it.
        if (is_short_line(name))
            text_list_add(ctx->arena, groups, name);
    }
    return true;
}
