// The OpenPGP public keys that sign a package source (no I/O). Only their framing is read: apt judges the rest.
#pragma once

#include "base/buffer.h"
#include "base/text.h"

enum {
    SIGNING_KEY_LIMIT = 64 * 1024 // in binary
};

typedef struct {
    const char *fault;     // completes "The key ...", and repeats nothing of it. With one, the others are empty
    const char *armoured;  // one block without headers, as apt reads it from a .asc file
    TextList fingerprints; // of the primary keys, as `gpg --show-keys` prints them
} SigningKey;

// A binary keyring, or text with armoured blocks, as any editor saved it or a page showed it.
SigningKey signing_key_read(Arena *arena, Bytes file);
