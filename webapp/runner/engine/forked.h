// The runner's children. Each has its own connection to Postgres, and dies with the runner.
#pragma once

#include <sys/types.h>

#include "base/context.h"

// A failure is logged, and makes the child's exit code 1.
typedef bool ForkedWork(Context *ctx, const void *argument);

// `name` shows in ps, which keeps 15 characters. Gives the child's process id, or 0 after logging why there is none.
pid_t forked_start(const Context *ctx, const char *name, ForkedWork *work, const void *argument);

// Reaps the child if it has ended, and tells whether it did so well.
bool forked_has_ended(pid_t pid, bool *succeeded);

// Returns when it is gone. No work depends on tidying up, since all of it must outlast a crash anyway.
void forked_kill(pid_t pid);
