// Slurm's short spelling of many names: "gpu-[001-004],login" (no I/O).
#pragma once

#include "base/context.h"

enum {
    HOSTLIST_NAME_LIMIT = 255
};

// The names that `scontrol show hostnames` prints, in its order, repeats included. A list of more than `limit` names
// fails `field` before any is made. Stray brackets and ranges that are not plain numbers are refused too.
bool hostlist_expand(Context *ctx, const char *field, const char *text, size_t limit, TextList *names);

// As `scontrol show hostlist` prints it: the order stays.
const char *hostlist_compress(Arena *arena, TextList names);

enum {
    HOSTLIST_REPORTED_MOST = 4096,
};

// The names in a hostlist that a node has sent: none where it is NULL, unreadable or over the limit.
TextList hostlist_reported(Arena *arena, const char *hostlist, size_t limit);
