// Makes hosts accept the console's new SSH key in place of its old one. The old key leaves a host only over a
// connection that the new one has opened, so no crash or silence locks the console out.
#pragma once

#include "model/nodes/node.h"

typedef struct {
    Node node;         // its name and route
    bool is_jump_host; // the console is no root there, and may not even have a shell
    const char *fault; // why it is not done; one that has a fault is left out of what follows
} KeyHolder;

typedef LIST_OF(KeyHolder) KeyHolderList;

// Afterwards both keys open those that could be changed. It sets no fault: an operator may have done it by hand.
bool key_handover_add(Context *ctx, KeyHolderList holders);

// Logs in with the new key alone, and removes the old.
bool key_handover_remove(Context *ctx, KeyHolderList holders);

// Tries the old key, which may stand where Drover does not look. sshd counts refusals against the console, so this is
// for when nothing else is left to do.
bool key_handover_verify(Context *ctx, KeyHolderList holders);
