// ID tokens and their claims. An input is a token's header, as a line of JSON, and then its claims.
#include "base/secret.h"
#include "oidc/id_token.h"
#include "support/fuzz.h"

// Nobody has the private half, so no token may pass.
static const char KEYS[] = "{\"keys\": [{\"kty\": \"EC\", \"crv\": \"P-256\", \"kid\": \"a\","
                           " \"x\": \"7JC7I6EJAhVtWIYK-5LpH-YXnmm5WGmTWRpDM5i1MIk\","
                           " \"y\": \"y7z5BU7tb7wSwSa8y51T7F3MgsSBkyyJ8zfdi8t-XpE\"}]}";

enum {
    SIGNATURE_BYTES = 64
};

static const char *url_safe(Arena *arena, Bytes bytes) {
    char *text = base64_encode(arena, bytes);
    for (char *at = text; *at; at++)
        *at = (char)(*at == '+' ? '-' : *at == '/' ? '_' : *at == '=' ? '\0' : *at);
    return text;
}

static void check_refused(Context *ctx, const char *token) {
    TokenTerms terms = {"https://id.example.org", "drover", "n", json_parse(ctx, bytes_of(KEYS))};
    CHECK(terms.keys && !id_token_verify(ctx, token, &terms));
    Error error = error_take(ctx);
    CHECK(error.kind == ERROR_EXTERNAL && is_text(error.message));
}

static void check_groups(Context *ctx, const json_t *claims) {
    TextList groups = {0};
    if (!claim_read_groups(ctx, claim_find(ctx->arena, claims, "access.roles"), &groups))
        return;
    CHECK(groups.count <= OIDC_GROUP_LIMIT);
    for (size_t i = 0; i < groups.count; i++)
        CHECK(is_text(groups.items[i]) && unicode_length(groups.items[i]) <= OIDC_TEXT_LIMIT);
}

void fuzz(Context *ctx, Bytes input) {
    Arena *arena = ctx->arena;
    const char *header = take_line(arena, &input);
    Bytes signature = {input.data, input.size < SIGNATURE_BYTES ? input.size : SIGNATURE_BYTES};
    check_refused(ctx, header);
    check_refused(ctx, text_format(arena, "%s.%s.%s", url_safe(arena, bytes_of(header)), url_safe(arena, input),
                                   url_safe(arena, signature)));
    const json_t *claims = json_parse(ctx, input);
    if (accepted(ctx, claims))
        check_groups(ctx, claims);
}
