// Tokens, passwords and secrets at rest, all through libsodium.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

// 256 random bits as 43 URL-safe characters.
char *secret_token(Arena *arena);
Bytes secret_random(Arena *arena, size_t size);

Bytes secret_sha256(Arena *arena, Bytes bytes);

// SHA-256 in hexadecimal: what the database keeps in place of a token.
char *secret_digest(Arena *arena, Bytes bytes);

// Takes the same time wherever the two differ. Empty text equals nothing.
bool secret_equal(const char *left, const char *right);

// Argon2id.
char *secret_hash_password(Context *ctx, const char *password);

// Takes as long with a NULL hash, so that the time does not tell whether a user exists.
bool secret_check_password(const char *hash, const char *password);

// Makes the key file that sealing needs, unless it is there.
bool secret_make_key(Context *ctx);

// Encrypts for the database, as text. The key is a file on the console's host, so a dump alone reveals nothing.
// Store it as the whole value of a column named sealed_*, or a rotation of the key misses it.
char *secret_seal(Context *ctx, Bytes plain);

// The result is followed by a NUL.
bool secret_open(Context *ctx, const char *sealed, Bytes *plain);

typedef enum {
    SEALED_WITH_NEITHER,
    SEALED_WITH_PRESENT,
    SEALED_WITH_FORMER,
} SealedWith;

// Opens it too, and tells with which of the file's keys. It fails only where the file cannot be read.
SealedWith secret_try(Context *ctx, const char *sealed, Bytes *plain);

// From now on a new key seals. The present one stays in the file to open with, and the one before it is dropped.
bool secret_replace_key(Context *ctx);

char *base64_encode(Arena *arena, Bytes bytes);
char *base64url_encode(Arena *arena, Bytes bytes); // without padding
bool base64_decode(Arena *arena, const char *text, Bytes *bytes);
