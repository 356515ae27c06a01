// Telling a worker that is dead or cut off from one that only the console cannot reach: the controller tries too.
#pragma once

#include "model/nodes/worker.h"
#include "model/repair/repair_record.h"

// The clusters, of these, whose controllers are due to call a worker.
TextList silence_clusters_to_ask(Context *ctx, TextList cluster_ids);

// Those of the cluster's workers. Each counts as called.
TextList silence_take_suspects(Context *ctx, Id cluster_id);

// Records the calls, and opens an incident for each worker that has now been silent for long enough.
bool silence_record_calls(Context *ctx, Id cluster_id, TextList answered, TextList unanswered);

// Since when neither the console nor the controller has reached it; 0 unless that is long enough to act on.
Time silence_since(Context *ctx, Id node_id);

// For a worker that the console does reach. Opens an incident where Slurm has given it up, and so has requeued jobs
// that may well be running there still.
bool silence_notice_time_out(Context *ctx, Id cluster_id, const Worker *worker);
