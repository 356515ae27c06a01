// Tasks that no runner will finish.
#pragma once

#include "base/context.h"

#define TASK_NEVER_TAKEN "No runner took this in time, so nothing was done"
#define TASK_ABANDONED "The runner stopped meanwhile, so the outcome is unknown"

// Stores their failure, so that their audit entries do not stay pending.
bool task_fail_overdue(Context *ctx);
