// The login node's SSH host keys, sealed in the database so that another machine can take its place.
#pragma once

#include "model/nodes/node.h"

typedef struct {
    const char *public_key; // the one that the console shows; NULL where none are kept
    TextList private_keys;  // each file in base64, that one's first
} LoginHostKeys;

LoginHostKeys login_host_keys(Context *ctx, Id cluster_id);
bool login_host_keys_are_kept(Context *ctx, Id cluster_id);

// Without a public key this only notes the attempt, and those that are kept stay.
bool login_host_keys_store(Context *ctx, Id cluster_id, LoginHostKeys keys);

// The running clusters' login nodes that answer, and show a key that is not the one kept.
NodeList login_nodes_with_unkept_keys(Context *ctx);

// From now on the console accepts that key from the node's registered machine, beside the machine's own. False, without
// failing, for a machine that is the jump host of others: they would no longer know it.
bool login_host_key_lend(Context *ctx, Id machine_id, const char *public_key);
