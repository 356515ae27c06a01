// The shapes of text that may reach a node's files and commands (no I/O).
#pragma once

#include "base/context.h"

typedef struct {
    const char *expression; // POSIX extended, anchored at both ends
    size_t limit;           // in bytes
    const char *rule;       // completes "Use ...": "lowercase letters"
} Pattern;

// `what` names the thing in the message: "package name".
bool pattern_check(Context *ctx, const char *field, const char *what, const Pattern *pattern, const char *text);
