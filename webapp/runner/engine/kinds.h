// The kinds of operation. Each is a file in operations/, and a row in kinds.c.
#pragma once

#include "remote/step.h"

extern const Kind *const KINDS[];
extern const size_t KIND_COUNT;

// NULL for an unknown name.
const Kind *kind_named(const char *name);
