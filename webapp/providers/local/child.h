// Work in a forked child, whose failure comes back as the parent's own. There is no way back out of a namespace or an
// identity, so whatever enters one runs here.
#pragma once

#include <sys/types.h>

#include "base/context.h"

typedef bool ChildWork(Context *ctx, const void *argument);

typedef struct {
    pid_t pid; // -1 where it could not be started, which `child_await` reports
    int report;
    int start_errno;
} Child;

Child child_start(Context *ctx, ChildWork *task, const void *argument);

// Waits until the task has ended, or has called `child_ready`. A task may also end by running a program.
bool child_await(Context *ctx, Child child);

bool child_run(Context *ctx, ChildWork *task, const void *argument);

// For a task that stays: takes a name and a session of its own, closes what it inherited, and logs to a file.
bool child_detach(Context *ctx, const char *name, const char *log_path);

// For a task that stays: lets the parent go on.
void child_ready(void);

// Replaces the process; returns only to fail.
bool child_exec(Context *ctx, const char *const *arguments);

// A descriptor for the process, which is readable once it has ended; -1 if it is gone.
int child_watch(pid_t pid);
void child_signal(int watch, int signal_number);

// True if the process ends before the deadline, which is in `clock_ticks_ms`.
bool child_ends_by(int watch, int64_t deadline);
