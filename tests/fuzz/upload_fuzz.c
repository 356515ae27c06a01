// What people upload: public keys, scripts and Debian packages.
#include "model/access/public_key.h"
#include "model/catalog/deb.h"
#include "model/catalog/signing_key.h"
#include "model/clusters/user_script.h"
#include "support/fuzz.h"

static void check_key(Context *ctx, const char *text) {
    PublicKey key;
    PublicKey again;
    if (!accepted(ctx, public_key_parse(ctx, "key", text, &key)))
        return;
    // One line of authorized_keys, with no options before it.
    CHECK(is_text(key.line) && !unicode_has_control(key.line) && !public_key_is_private(key.line));
    CHECK(text_starts_with(key.line, text_format(ctx->arena, "%s AAAA", key.type)));
    CHECK(public_key_parse(ctx, "key", key.line, &again) && text_equal(again.fingerprint, key.fingerprint));
}

static void check_script(Context *ctx, const char *script) {
    if (!accepted(ctx, script) || !*script)
        return;
    CHECK(is_text(script) && !strchr(script, '\r') && strlen(script) <= (size_t)USER_SCRIPT_KIB * 1024);
    CHECK(text_starts_with(script, "#!") && text_ends_with(script, "\n") && !public_key_is_private(script));
    CHECK(text_equal(user_script_check(ctx, "script", script), script));
}

static void check_signing_key(Arena *arena, Bytes file) {
    SigningKey key = signing_key_read(arena, file);
    if (!key.fault)
        CHECK(key.fingerprints.count &&
              text_equal(signing_key_read(arena, bytes_of(key.armoured)).armoured, key.armoured));
}

void fuzz(Context *ctx, Bytes input) {
    const char *text = as_typed(ctx->arena, input);
    check_key(ctx, text);
    check_signing_key(ctx->arena, input);
    check_script(ctx, user_script_check(ctx, "script", text));
    check_script(ctx, user_script_check_file(ctx, "script", "setup.py", input));
    if (!deb_fault(ctx->arena, input))
        CHECK(memmem(input.data, input.size, "data.tar", strlen("data.tar")) &&
              deb_fault(ctx->arena, (Bytes){input.data, strlen("!<arch>\n")}));
}
