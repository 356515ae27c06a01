#include "model/catalog/signing_key.h"

#include <string.h>

#include "base/files.h"
#include "base/secret.h"
#include "base/settings.h"
#include "support/scratch.h"

// As gpg, which made and exported the key, prints it.
static const char FINGERPRINT[] = "48BD3AC0078F1BA39A0727EE8CCD076CE956B7FB";

static const char *exported(Context *ctx) {
    Bytes file = {0};
    assert_true(file_read(ctx, share_path(ctx, "tests/support/source-key.asc"), SIGNING_KEY_LIMIT, &file));
    return file.data;
}

static Bytes binary(Context *ctx) {
    TextList lines = text_split(ctx->arena, exported(ctx), '\n');
    Bytes packets = {0};
    assert_true(base64_decode(ctx->arena, text_join(ctx->arena, (TextList){lines.items + 2, 5, 5}, ""), &packets));
    return packets;
}

static const char *with_line_ends(Context *ctx, const char *end) {
    return text_join(ctx->arena, text_split(ctx->arena, exported(ctx), '\n'), end);
}

static void assert_refused(Context *ctx, Bytes file, const char *cause) {
    SigningKey key = signing_key_read(ctx->arena, file);
    assert_null(key.armoured);
    if (!strstr(text_or(key.fault, ""), cause))
        fail_msg("expected \"%s\", found \"%s\"", cause, text_or(key.fault, "no fault"));
}

static void every_spelling_gives_what_gpg_exported(void **state) {
    Context *ctx = *state;
    Arena *arena = ctx->arena;
    const char *rest = strchr(exported(ctx), '\n');
    Buffer utf16 = {.arena = arena};
    buffer_add(&utf16, "\xFF\xFE");
    for (const char *at = exported(ctx); *at; at++)
        buffer_add_bytes(&utf16, (char[]){*at, 0}, 2);
    const Bytes files[] = {
        binary(ctx),
        buffer_bytes(&utf16),
        bytes_of(exported(ctx)),
        bytes_of(text_format(arena, "\xEF\xBB\xBF%s", with_line_ends(ctx, "\r\n"))),
        bytes_of(with_line_ends(ctx, " ")),
        bytes_of(with_line_ends(ctx, "\n\xC2\xA0\xC2\xA0")),
        bytes_of(text_format(arena, "Signed-By:\n -----BEGIN PGP PUBLIC KEY BLOCK-----\n .%s\nTypes: deb", rest + 1)),
        bytes_of(text_format(arena, "-----BEGIN PGP PUBLIC KEY BLOCK-----\nVersion: 2\nComment: caf\xE9%s", rest)),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        SigningKey key = signing_key_read(arena, files[i]);
        assert_string_equal(text_or(key.fault, key.armoured), exported(ctx));
        assert_string_equal(text_join(arena, key.fingerprints, " "), FINGERPRINT);
    }
}

static void several_blocks_become_one(void **state) {
    Context *ctx = *state;
    SigningKey keys =
        signing_key_read(ctx->arena, bytes_of(text_format(ctx->arena, "%s%s", exported(ctx), exported(ctx))));
    assert_int_equal(keys.fingerprints.count, 2);
    assert_null(strstr(keys.armoured + 1, "-----BEGIN"));
    assert_string_equal(signing_key_read(ctx->arena, bytes_of(keys.armoured)).armoured, keys.armoured);
}

static void what_is_no_whole_public_key_is_refused_by_name(void **state) {
    Context *ctx = *state;
    Bytes whole = binary(ctx);
    char *mistyped = text_copy(ctx->arena, exported(ctx));
    mistyped[60] ^= 1;
    Buffer with_secret = {.arena = ctx->arena};
    buffer_add_bytes(&with_secret, whole.data, whole.size);
    buffer_add(&with_secret, "\x9C\x01\x04");
    Buffer many = {.arena = ctx->arena};
    while (many.size <= SIGNING_KEY_LIMIT)
        buffer_add_bytes(&many, whole.data, whole.size);
    assert_refused(ctx, (Bytes){whole.data, whole.size - 1}, "cut short");
    assert_refused(ctx, bytes_of(text_slice(ctx->arena, exported(ctx), 200)), "cut short");
    assert_refused(ctx, bytes_of(mistyped), "damaged");
    assert_refused(ctx, buffer_bytes(&with_secret), "private key");
    assert_refused(ctx, bytes_of("-----BEGIN PGP PRIVATE KEY BLOCK-----\n"), "private key");
    assert_refused(ctx, bytes_of("<html>404</html>"), "not an OpenPGP public key");
    assert_refused(ctx, bytes_of("!<arch>\ndebian-binary\xFD"), "Debian package");
    assert_refused(ctx, (Bytes){"\0\0\0\x20\1\1\0\2KBXf", 12}, "keybox");
    assert_refused(ctx, buffer_bytes(&many), "at most 64 KiB");
    assert_refused(ctx, bytes_of(""), "empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_spelling_gives_what_gpg_exported),
        SCRATCH_TEST(several_blocks_become_one),
        SCRATCH_TEST(what_is_no_whole_public_key_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
