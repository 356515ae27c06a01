// What the calls that read snapshots, or start short tasks, have in common.
#pragma once

#include "http/request.h"
#include "model/monitoring/snapshot.h"
#include "model/operations/task.h"

// `{taken_at, age_seconds, answering, fault, awaited}`. It also keeps the collector at its quick pace.
json_t *api_snapshot(Request *request, SnapshotSource source);

// 202 with `task`, the id to poll. A NULL task has failed the context.
void api_reply_with_task(Request *request, const Task *task);
