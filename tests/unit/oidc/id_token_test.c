#include "support/scratch.h"

#include <cjose/cjose.h>
#include <stdlib.h>
#include <string.h>

#include "base/secret.h"
#include "oidc/id_token.h"

#define RS256 "{\"alg\": \"RS256\", \"kid\": \"rsa\"}"

enum {
    NOW_SECONDS = 2000000
};

static cjose_jwk_t *rsa, *stranger, *weak, *elliptic;

static json_t *parse(Context *ctx, const char *text) {
    json_t *json = json_parse(ctx, bytes_of(text));
    assert_non_null(json);
    return json;
}

static json_t *publish(const cjose_jwk_t *key, const char *id, const char *use) {
    char *text = cjose_jwk_to_json(key, false, NULL);
    json_t *published = json_loads(text, 0, NULL);
    free(text);
    json_object_set_new(published, "kid", json_string(id));
    json_object_set_new(published, "use", json_string(use));
    return published;
}

// Sound claims, with those of `changes` in their place. Null takes one away.
static const char *claims_with(Context *ctx, const char *changes) {
    json_t *claims = parse(ctx, "{\"iss\": \"https://id.example.org\", \"aud\": \"drover\", \"sub\": \"s1\","
                                " \"nonce\": \"n1\", \"iat\": 2000000, \"exp\": 2000300}");
    json_t *changed = parse(ctx, changes);
    const char *name;
    json_t *value;
    json_object_foreach(changed, name, value) {
        if (json_is_null(value))
            json_object_del(claims, name);
        else
            json_object_set(claims, name, value);
    }
    return json_print(ctx->arena, claims);
}

static const char *sign(Context *ctx, const cjose_jwk_t *key, const char *header, const char *claims) {
    cjose_err error;
    cjose_jws_t *token =
        cjose_jws_sign(key, (cjose_header_t *)parse(ctx, header), (const uint8_t *)claims, strlen(claims), &error);
    const char *text = NULL;
    assert_true(token && cjose_jws_export(token, &text, &error));
    text = text_copy(ctx->arena, text);
    cjose_jws_release(token);
    return text;
}

// A NULL fault expects the token to pass.
static void expect(Context *ctx, const char *token, const char *fault) {
    const json_t *keys =
        json_keep(ctx->arena, json_pack("{s:[i, {s:s}, o, o, o, o]}", "keys", 7, "kty", "RSA",
                                        publish(weak, "weak", "sig"), publish(stranger, "sealing", "enc"),
                                        publish(rsa, "rsa", "sig"), publish(elliptic, "ec", "sig")));
    ctx->now = (Time)NOW_SECONDS * SECOND_MS;
    const json_t *claims = id_token_verify(ctx, token, &(TokenTerms){"https://id.example.org", "drover", "n1", keys});
    const char *message = text_or(error_take(ctx).message, "");
    if (fault ? claims || !strstr(message, fault) : !text_equal(json_get_text(claims, "sub"), "s1"))
        fail_msg("expected \"%s\", found \"%s\"", text_or(fault, ""), message);
}

static void checks_every_claim(void **state) {
    static const char *const CASES[][2] = {
        {"{}", NULL},
        {"{\"aud\": [\"drover\"]}", NULL},
        {"{\"aud\": [\"other\", \"drover\"], \"azp\": \"drover\"}", NULL},
        {"{\"exp\": 1999950.5, \"iat\": 2000050}", NULL},
        {"{\"iss\": \"https://id.example.org/\"}", "another issuer"},
        {"{\"iss\": null}", "another issuer"},
        {"{\"aud\": \"other\"}", "another client"},
        {"{\"aud\": null}", "another client"},
        {"{\"aud\": [\"other\", \"drover\"]}", "another client"},
        {"{\"azp\": \"other\"}", "another client"},
        {"{\"nonce\": \"n2\"}", "another sign-in"},
        {"{\"nonce\": null}", "another sign-in"},
        {"{\"sub\": \"\"}", "no subject"},
        {"{\"sub\": 7}", "no subject"},
        {"{\"exp\": 1999940}", "has expired"},
        {"{\"exp\": null}", "when it expires"},
        {"{\"exp\": \"2000300\"}", "when it expires"},
        {"{\"iat\": 2000061}", "not valid yet"},
        {"{\"nbf\": 2000061}", "not valid yet"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect(*state, sign(*state, rsa, RS256, claims_with(*state, CASES[i][0])), CASES[i][1]);
    expect(*state, sign(*state, rsa, RS256, "[]"), "no readable claims");
    expect(*state, sign(*state, rsa, RS256, "{\"sub\": \"s1\", \"sub\": \"s2\"}"), "no readable claims");
}

static void takes_only_published_signing_keys(void **state) {
    Context *ctx = *state;
    const char *claims = claims_with(ctx, "{}");
    expect(ctx, sign(ctx, rsa, "{\"alg\": \"RS512\"}", claims), NULL);
    expect(ctx, sign(ctx, rsa, "{\"alg\": \"PS256\", \"kid\": \"rsa\"}", claims), NULL);
    expect(ctx, sign(ctx, elliptic, "{\"alg\": \"ES256\", \"kid\": \"ec\"}", claims), NULL);
    expect(ctx, sign(ctx, stranger, RS256, claims), "wrong signature");
    expect(ctx, sign(ctx, stranger, "{\"alg\": \"RS256\"}", claims), "wrong signature");
    expect(ctx, sign(ctx, stranger, "{\"alg\": \"RS256\", \"kid\": \"withdrawn\"}", claims), "does not publish");
    expect(ctx, sign(ctx, stranger, "{\"alg\": \"RS256\", \"kid\": \"sealing\"}", claims), "does not publish");
    expect(ctx, sign(ctx, weak, "{\"alg\": \"RS256\", \"kid\": \"weak\"}", claims), "under 2048 bits");
    expect(ctx, sign(ctx, rsa, "{\"alg\": \"RS256\", \"crit\": [\"other\"]}", claims), "extension");
}

static void refuses_what_is_unsigned_or_altered(void **state) {
    Context *ctx = *state;
    Arena *arena = ctx->arena;
    const char *claims = claims_with(ctx, "{}");
    cjose_jwk_t *shared = cjose_jwk_create_oct_random(256, NULL);
    expect(ctx, sign(ctx, shared, "{\"alg\": \"HS256\", \"kid\": \"rsa\"}", claims), "not signed with RSA or ECDSA");
    cjose_jwk_release(shared);

    const char **part = text_split(arena, sign(ctx, rsa, RS256, claims), '.').items;
    const char *none = base64url_encode(arena, bytes_of("{\"alg\": \"none\"}"));
    const char *other = base64url_encode(arena, bytes_of(claims_with(ctx, "{\"sub\": \"s2\"}")));
    const char *curve = base64url_encode(arena, bytes_of("{\"alg\": \"ES256\"}"));
    expect(ctx, text_format(arena, "%s.%s.", none, part[1]), "not signed with RSA or ECDSA");
    expect(ctx, text_format(arena, "%s.%s.%s", part[0], other, part[2]), "wrong signature");
    expect(ctx, text_format(arena, "%s.%s.AAAA", curve, part[1]), "wrong signature");
    expect(ctx, text_format(arena, "%s.%s.", part[0], part[1]), "Its ID token");
    expect(ctx, text_format(arena, "%s.%s.%0*d", part[0], part[1], ID_TOKEN_LIMIT, 0), "over 128 KiB");
    const char *scraps[] = {NULL, "", ".", "..", "a.b.c", "a.b.c.d.e", "W10.e30.AAAA", "e30.e30.AAAA"};
    for (size_t i = 0; i < COUNT_OF(scraps); i++)
        expect(ctx, scraps[i], "Its ID token");
}

static void reads_groups_as_providers_send_them(void **state) {
    Context *ctx = *state;
    const json_t *claims =
        parse(ctx, "{\"one\": \"a b\", \"access\": {\"roles\": [\"a\", \"\", \"b\"]}, \"none\": null,"
                   " \"https://example.org/groups\": [\"c\"], \"objects\": [{}]}");
    static const char *const CASES[][2] = {
        {"one", "a b"}, {"access.roles", "a|b"}, {"https://example.org/groups", "c"}, {"none", ""}, {"absent.too", ""}};
    TextList groups;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_true(claim_read_groups(ctx, claim_find(ctx->arena, claims, CASES[i][0]), &groups));
        assert_string_equal(text_join(ctx->arena, groups, "|"), CASES[i][1]);
    }
    assert_false(claim_read_groups(ctx, claim_find(ctx->arena, claims, "objects"), &groups));
}

int main(void) {
    rsa = cjose_jwk_create_RSA_random(2048, NULL, 0, NULL);
    stranger = cjose_jwk_create_RSA_random(2048, NULL, 0, NULL);
    weak = cjose_jwk_create_RSA_random(1024, NULL, 0, NULL);
    elliptic = cjose_jwk_create_EC_random(CJOSE_JWK_EC_P_256, NULL);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(checks_every_claim),
        SCRATCH_TEST(takes_only_published_signing_keys),
        SCRATCH_TEST(refuses_what_is_unsigned_or_altered),
        SCRATCH_TEST(reads_groups_as_providers_send_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
