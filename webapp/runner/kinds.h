// The kinds of operation. Each is a file in operations/, and a row in kinds.c.
#pragma once

#include "runner/engine.h"

// NULL for an unknown name.
const Kind *kind_named(const char *name);
