// The key pair that the console logs in with. Postgres keeps it, so that every web worker and runner has the same one.
#pragma once

#include "base/buffer.h"
#include "model/nodes/node.h"

typedef struct {
    const char *public_key;
    Bytes private_key;
    Bytes old_private_key; // empty unless a rotation is unfinished
} ConsoleKey;

bool console_key_read(Context *ctx, ConsoleKey *key);

// One line for authorized_keys. NULL, without failing, until a runner has started for the first time.
const char *console_key_public(Context *ctx);
bool console_key_private(Context *ctx, Bytes *key);

// Does nothing where there is a pair already.
bool console_key_store(Context *ctx, const char *public_key, Bytes private_key);

// Begins a rotation: the pair whose public half is `present` becomes the old one. Does nothing where that is no longer
// the console's.
bool console_key_replace(Context *ctx, const char *present, const char *public_key, Bytes private_key);

// NULL, without failing, unless a rotation is unfinished.
const char *console_key_old_public(Context *ctx);

// Ends it. `left` hosts were not seen to have the new key.
bool console_key_forget_old(Context *ctx, size_t left);

// The local nodes that have the key, by cluster, each named PROJECT/CLUSTER/NODE.
NodeList console_key_local_nodes(Context *ctx);

// The operations that a runner is working on for a cluster, each in words that change with its next claim.
TextList console_key_claims(Context *ctx);
