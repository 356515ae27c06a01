// The kinds of operation: those with a file and a row in kinds.c, and those that an action makes of existing steps.
#pragma once

#include "remote/step.h"

typedef LIST_OF(Kind) KindList;

KindList kinds_list(Arena *arena);

// NULL for an unknown name.
const Kind *kind_named(Arena *arena, const char *name);
