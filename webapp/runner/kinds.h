// The kinds of operation. Each is a file in operations/, and a row in kinds.c.
#pragma once

#include "runner/engine.h"

extern const Kind KIND_CREATE;
extern const Kind KIND_TERMINATE;
extern const Kind KIND_DELETE;

// NULL for an unknown name.
const Kind *kind_named(const char *name);
