// The console's private key as the file that ssh needs, in the runner's own folder.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

typedef struct {
    const char *public_key;
    Bytes private_key; // followed by a NUL
} SshPair;

// A new pair for any use, of a type and size as ssh-keygen names them. No file of it stays.
bool ssh_pair_make(Context *ctx, const char *type, const char *bits, const char *comment, SshPair *pair);

// The public half, as one line. It brings the files in line with the pairs in Postgres. Where there is no pair yet, the
// file's becomes it, or a new one. So does the file's where a restore has brought back a pair that it has replaced.
const char *ssh_console_key(Context *ctx);

// The file's path. It is brought in line first, since the key may have been replaced from another host.
const char *ssh_key_file(Context *ctx);

// That of the key which is being replaced; NULL at other times.
const char *ssh_old_key_file(Context *ctx);

// Makes a new pair the console's. The present one stays in use beside it until `console_key_forget_old`.
bool ssh_key_replace(Context *ctx);
