// The age of what a page shows, for the macros in monitoring/macros/snapshot.cs.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/kit/shape.h"
#include "model/monitoring/snapshot.h"
#include "model/operations/task.h"

// Sets `age`, `taken_at`, `trouble`, `fault` and `poll` in the view's child `name`.
Snapshot snapshot_add(Request *request, View *view, const char *name, SnapshotSource source);

// Where Refresh leads on a page that shows snapshots.
const char *snapshot_refresh_url(const Request *request);

// For a POST that has started a task: leads to a page that waits for it, shows its failure, and otherwise goes on to
// `back_url` once a snapshot has come that shows its effect.
void snapshot_await_task(Request *request, const Task *task, const char *back_url);

extern const Shape SNAPSHOT_ANSWER;

// The same for a call. It also keeps the collector at its quick pace.
json_t *snapshot_json(Request *request, SnapshotSource source);

// With `task`, the id to poll. A NULL task has failed the context.
void reply_with_task(Request *request, const Task *task);
