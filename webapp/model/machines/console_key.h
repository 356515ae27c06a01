// The key pair that the console logs in with. Postgres keeps it, so that every web worker and runner has the same one.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

// One line for authorized_keys. NULL, without failing, until a runner has started for the first time.
const char *console_key_public(Context *ctx);
bool console_key_private(Context *ctx, Bytes *key);

// Does nothing where there is a pair already.
bool console_key_store(Context *ctx, const char *public_key, Bytes private_key);
