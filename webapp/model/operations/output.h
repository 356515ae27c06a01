// What scripts print may hold secrets, so it is for those who may read the scripts.
#pragma once

#include "model/access/project.h"
#include "model/operations/operation.h"

bool operation_shows_output(Role reader);

// With the cause in the node's own words, if the reader may see output. NULL where it has none.
const char *operation_error(Context *ctx, const Operation *operation, Role reader);

// NULL for a reader who may not see it.
const char *step_output_text(Context *ctx, const StepOutput *output, Role reader);
