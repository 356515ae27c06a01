// Retry, of a creation or of any other operation.
#pragma once

#include "model/access/project.h"
#include "model/operations/operation.h"

// One that failed or was cancelled, until a later one takes over its work.
bool operation_is_retryable(const Operation *operation);

// Gives the id of the new operation, or 0.
Id operation_retry(Context *ctx, const Project *project, const Operation *operation);
