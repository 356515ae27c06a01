#include "base/secret.h"

#include <sodium.h>
#include <string.h>

#include "base/files.h"
#include "base/settings.h"

enum {
    TOKEN_BYTES = 32,
    KEY_BYTES = crypto_secretbox_KEYBYTES,
    BOTH_KEYS_BYTES = 2 * KEY_BYTES,
    NONCE_BYTES = crypto_secretbox_NONCEBYTES,
    OVERHEAD = NONCE_BYTES + crypto_secretbox_MACBYTES
};

static char *encode(Arena *arena, Bytes bytes, int variant) {
    size_t size = sodium_base64_encoded_len(bytes.size, variant);
    return sodium_bin2base64(arena_alloc(arena, size, 1), size, (const unsigned char *)bytes.data, bytes.size, variant);
}

char *base64_encode(Arena *arena, Bytes bytes) {
    return encode(arena, bytes, sodium_base64_VARIANT_ORIGINAL);
}

char *base64url_encode(Arena *arena, Bytes bytes) {
    return encode(arena, bytes, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

bool base64_decode(Arena *arena, const char *text, Bytes *bytes) {
    size_t length = strlen(text);
    unsigned char *data = arena_alloc(arena, length + 1, 1);
    bytes->data = (const char *)data;
    return sodium_base642bin(data, length, text, length, NULL, &bytes->size, NULL, sodium_base64_VARIANT_ORIGINAL) == 0;
}

Bytes secret_random(Arena *arena, size_t size) {
    char *data = arena_alloc(arena, size + 1, 1);
    randombytes_buf(data, size);
    return (Bytes){data, size};
}

char *secret_token(Arena *arena) {
    return base64url_encode(arena, secret_random(arena, TOKEN_BYTES));
}

Bytes secret_sha256(Arena *arena, Bytes bytes) {
    unsigned char *digest = arena_alloc(arena, crypto_hash_sha256_BYTES, 1);
    crypto_hash_sha256(digest, (const unsigned char *)bytes.data, bytes.size);
    return (Bytes){(const char *)digest, crypto_hash_sha256_BYTES};
}

char *secret_digest(Arena *arena, Bytes bytes) {
    Bytes digest = secret_sha256(arena, bytes);
    size_t size = digest.size * 2 + 1;
    return sodium_bin2hex(arena_alloc(arena, size, 1), size, (const unsigned char *)digest.data, digest.size);
}

bool secret_equal(const char *left, const char *right) {
    if (text_is_empty(left) || text_is_empty(right) || strlen(left) != strlen(right))
        return false;
    return sodium_memcmp(left, right, strlen(left)) == 0;
}

static bool hash_password(char hash[crypto_pwhash_STRBYTES], const char *password) {
    return crypto_pwhash_str_alg(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                                 crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

char *secret_hash_password(Context *ctx, const char *password) {
    char *hash = arena_alloc(ctx->arena, crypto_pwhash_STRBYTES, 1);
    if (hash_password(hash, password))
        return hash;
    fail(ctx, ERROR_INTERNAL, "Not enough memory to hash a password");
    return NULL;
}

bool secret_check_password(const char *hash, const char *password) {
    if (hash)
        return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    char unused[crypto_pwhash_STRBYTES];
    hash_password(unused, password);
    return false;
}

bool secret_make_key(Context *ctx) {
    const char *path = ctx->settings->secret_key;
    return file_exists(path) || file_write_once(ctx, path, secret_random(ctx->arena, KEY_BYTES), 0600);
}

// The key that seals and, after a rotation, the one before it.
static bool read_keys(Context *ctx, Bytes *keys) {
    return file_read(ctx, ctx->settings->secret_key, BOTH_KEYS_BYTES, keys) &&
           (keys->size == KEY_BYTES || keys->size == BOTH_KEYS_BYTES ||
            fail(ctx, ERROR_EXTERNAL, "%s is damaged; restore it from a backup", ctx->settings->secret_key));
}

bool secret_replace_key(Context *ctx) {
    Bytes keys;
    if (!read_keys(ctx, &keys))
        return false;
    Buffer next = {.arena = ctx->arena};
    buffer_add_bytes(&next, secret_random(ctx->arena, KEY_BYTES).data, KEY_BYTES);
    buffer_add_bytes(&next, keys.data, KEY_BYTES);
    return file_write(ctx, ctx->settings->secret_key, buffer_bytes(&next), 0600);
}

char *secret_seal(Context *ctx, Bytes plain) {
    Bytes keys;
    if (!read_keys(ctx, &keys))
        return NULL;
    unsigned char *box = arena_alloc(ctx->arena, OVERHEAD + plain.size, 1);
    randombytes_buf(box, NONCE_BYTES);
    crypto_secretbox_easy(box + NONCE_BYTES, (const unsigned char *)plain.data, plain.size, box,
                          (const unsigned char *)keys.data);
    return base64_encode(ctx->arena, (Bytes){(const char *)box, OVERHEAD + plain.size});
}

SealedWith secret_try(Context *ctx, const char *sealed, Bytes *plain) {
    Bytes keys;
    Bytes box;
    if (!read_keys(ctx, &keys) || !base64_decode(ctx->arena, text_or(sealed, ""), &box) || box.size < OVERHEAD)
        return SEALED_WITH_NEITHER;
    const unsigned char *nonce = (const unsigned char *)box.data;
    unsigned char *opened = arena_alloc(ctx->arena, box.size - OVERHEAD + 1, 1);
    *plain = (Bytes){(const char *)opened, box.size - OVERHEAD};
    for (size_t at = 0; at < keys.size; at += KEY_BYTES)
        if (crypto_secretbox_open_easy(opened, nonce + NONCE_BYTES, box.size - NONCE_BYTES, nonce,
                                       (const unsigned char *)keys.data + at) == 0)
            return at ? SEALED_WITH_FORMER : SEALED_WITH_PRESENT;
    return SEALED_WITH_NEITHER;
}

bool secret_open(Context *ctx, const char *sealed, Bytes *plain) {
    return secret_try(ctx, sealed, plain) != SEALED_WITH_NEITHER ||
           fail(ctx, ERROR_EXTERNAL,
                "A stored secret does not open with %s; restore the key that belongs to this database",
                ctx->settings->secret_key);
}
