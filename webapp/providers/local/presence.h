// How a process that stays is found again. It holds a lock on a file in the keeper's `run/`, so what the file says
// is never stale and the process never runs twice.
#pragma once

#include <sys/types.h>

#include "base/context.h"

typedef struct {
    pid_t holder;  // 0 where nothing runs
    pid_t subject; // what the holder announced; 0 until it is ready
} Presence;

// `role` is "node" or "gateway".
const char *presence_path(Arena *arena, Id cluster_id, const char *node, const char *role);

// The descriptor to keep open for life, or -1.
int presence_claim(Context *ctx, const char *path);
bool presence_announce(Context *ctx, int claim, pid_t subject);

Presence presence_find(const char *path);
