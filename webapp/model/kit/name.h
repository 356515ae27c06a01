// The rules for what people name.
#pragma once

#include "base/context.h"

enum {
    NAME_LIMIT = 50,
    LABEL_LIMIT = 100
};

// For names that appear in URLs and on nodes: a lowercase letter, then lowercase letters, digits and hyphens, ending
// in a letter or digit. `what` starts the message for an empty one: "Cluster name" is required.
bool name_check(Context *ctx, const char *field, const char *what, const char *name);

// For free text on one line, of at most `limit` characters. Required too.
bool label_check(Context *ctx, const char *field, const char *what, const char *label, size_t limit);

// An unknown name as a message may repeat it: in quotes, cut short, and never a pasted private key.
const char *name_quote(Arena *arena, const char *name);
