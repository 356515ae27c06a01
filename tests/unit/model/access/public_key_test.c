#include "support/scratch.h"

#include <string.h>

#include "base/files.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/access/public_key.h"

static const char *output_of(Context *ctx, const char *const *arguments, const char *input) {
    Process process = {.arguments = arguments, .input = bytes_of(input)};
    assert_true(process_run(ctx, &process));
    return process.output.data;
}

// Gives the public key's path.
static const char *generate(Context *ctx, const char *type, const char *bits) {
    const char *path = home_path(ctx, text_format(ctx->arena, "%s-%s", type, bits));
    output_of(ctx, ARGUMENTS("ssh-keygen", "-q", "-N", "", "-C", "my laptop key", "-t", type, "-b", bits, "-f", path),
              NULL);
    return text_format(ctx->arena, "%s.pub", path);
}

static const char *content_of(Context *ctx, const char *path) {
    Bytes content;
    assert_true(file_read(ctx, path, PUBLIC_KEY_LIMIT, &content));
    return text_trim(ctx->arena, content.data);
}

static PublicKey assert_read_as(Context *ctx, const char *text, const char *clean) {
    PublicKey key;
    public_key_parse(ctx, "key", text, &key);
    assert_not_failed(ctx);
    TextList listed = text_words(ctx->arena, output_of(ctx, ARGUMENTS("ssh-keygen", "-lf", "-"), clean));
    assert_string_equal(key.fingerprint, listed.items[1]);
    return key;
}

static void assert_refused(Context *ctx, const char *text, const char *words) {
    assert_false(public_key_parse(ctx, "key", text, &(PublicKey){0}));
    Error error = error_take(ctx);
    if (!strstr(error_in_field(&error, "key"), words))
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

static void agrees_with_ssh_keygen_however_a_key_is_pasted(void **state) {
    Context *ctx = *state;
    const char *const kinds[][2] = {
        {"ed25519", "256"}, {"ecdsa", "256"}, {"ecdsa", "384"}, {"ecdsa", "521"}, {"rsa", "2048"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *path = generate(ctx, kinds[i][0], kinds[i][1]);
        const char *line = content_of(ctx, path);
        const char *const pastes[] = {
            line,
            text_format(ctx->arena, "\xEF\xBB\xBF\r\n  %s\u00a0\r\n\r\n", line),
            text_format(ctx->arena, "%.40s\r\n%.20s\n%s", line, line + 40, line + 60),
        };
        for (size_t p = 0; p < COUNT_OF(pastes); p++)
            assert_string_equal(assert_read_as(ctx, pastes[p], line).line, line);
        PublicKey exported = assert_read_as(ctx, output_of(ctx, ARGUMENTS("ssh-keygen", "-ef", path), NULL), line);
        assert_non_null(strstr(exported.comment, "converted by"));
    }
}

static void reads_a_security_key(void **state) {
    Context *ctx = *state;
    static const char BLOB[] =
        "\0\0\0\x1ask-ssh-ed25519@openssh.com\0\0\0\x20................................\0\0\0\4ssh:";
    const char *line = text_format(ctx->arena, "sk-ssh-ed25519@openssh.com %s",
                                   base64_encode(ctx->arena, (Bytes){BLOB, sizeof BLOB - 1}));
    assert_string_equal(assert_read_as(ctx, line, line).type, "sk-ssh-ed25519@openssh.com");
}

static void refuses_a_private_key_by_name(void **state) {
    Context *ctx = *state;
    generate(ctx, "ed25519", "256");
    const char *private_key = content_of(ctx, home_path(ctx, "ed25519-256"));
    assert_refused(ctx, private_key, "This is a private key");
    assert_refused(ctx, strchr(private_key, '\n'), "This is a private key");
    assert_refused(ctx, "PuTTY-User-Key-File-3: ssh-ed25519", "This is a private key");
}

static void names_other_faults(void **state) {
    Context *ctx = *state;
    const char *line = content_of(ctx, generate(ctx, "ed25519", "256"));
    assert_refused(ctx, " \n", "required");
    assert_refused(ctx, "hello", "not an SSH public key");
    assert_refused(ctx, text_slice(ctx->arena, line, 60), "cut off");
    assert_refused(ctx, text_format(ctx->arena, "ssh-rsa%s", strchr(line, ' ')), "damaged");
    assert_refused(ctx, text_format(ctx->arena, "%s\n%s", line, line), "several keys");
    assert_refused(ctx, text_format(ctx->arena, "command=\"id\" %s", line), "options");
    assert_refused(ctx, text_format(ctx->arena, "%s %20000s", line, "x"), "at most 16 KiB");
    assert_refused(ctx, content_of(ctx, generate(ctx, "rsa", "1024")), "2048 bits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(agrees_with_ssh_keygen_however_a_key_is_pasted),
        SCRATCH_TEST(reads_a_security_key),
        SCRATCH_TEST(refuses_a_private_key_by_name),
        SCRATCH_TEST(names_other_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
