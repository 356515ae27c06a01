// Every change is recorded in the transaction that makes it, under the context's actor.
#pragma once

#include "base/context.h"

// `action` is "thing.verb", such as "cluster.create". `project_id` is 0 for the installation as a whole. `detail`
// may be NULL, and never holds a secret.
bool audit_record(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail);
