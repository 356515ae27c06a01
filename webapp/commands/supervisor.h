// Keeps child processes running, with back-off, until SIGINT or SIGTERM.
#pragma once

#include "base/context.h"

typedef struct {
    const char *name; // "web" shows as drover-web in the process list
    int (*run)(void *argument);
    void *argument;
} Service;

// Returns once it has been told to stop and every child has ended.
void supervisor_run(Context *ctx, const Service *services, size_t count);
