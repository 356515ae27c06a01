// SSH public keys as people paste them (no I/O).
#pragma once

#include "base/context.h"

enum {
    PUBLIC_KEY_LIMIT = 16 * 1024
};

typedef struct {
    const char *type;        // "ssh-ed25519"
    const char *line;        // one clean line for authorized_keys: type, key and comment
    const char *comment;     // may be empty
    const char *fingerprint; // as `ssh-keygen -l` prints it
} PublicKey;

// Reads OpenSSH's one-line form, also wrapped by a mail program, and the form of `ssh-keygen -e`. A fault goes to
// `field`, and its message never quotes the text.
bool public_key_parse(Context *ctx, const char *field, const char *text, PublicKey *key);

// A form must not show such text again, wherever it was pasted.
bool public_key_is_private(const char *text);
