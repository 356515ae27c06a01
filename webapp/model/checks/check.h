// Active checks: DCGM's diagnostics, NCCL's all-reduce and RDMA's bandwidth, as Slurm jobs on idle workers. This is how
// one is asked for, and what is left of it for the repair.
#pragma once

#include "base/json.h"
#include "model/clusters/cluster.h"

#define CHECK_KIND "check" // of the operation

enum {
    CHECK_SHORT = 1,
    CHECK_WITH_PAIRS = 2, // and above
    CHECK_LONG = 3,
};

typedef struct {
    const char *cause;    // a sentence without its full stop
    const char *evidence; // lines from the node, untrusted; may be empty
} CheckFailure;

// Queues the short check for a worker that is drained with REASON_REPAIR, or the level at which it has failed before.
// The operation opens the worker to its own job only, and leaves it drained with that reason whatever happens. It
// succeeds whether or not the worker passed. 0 on failure.
Id checks_queue_after_repair(Context *ctx, const Cluster *cluster, const char *worker);

// NULL where the worker's newest results since then hold no failure.
const CheckFailure *checks_failure_since(Context *ctx, Id node_id, Time since);

// Whether any tool has measured the worker since then.
bool checks_have_run_since(Context *ctx, Id node_id, Time since);

// Whether an unfinished check has the worker among its own. If it was drained for a repair or a failed check, Slurm
// shows it without that reason for a moment as each job starts, and a reservation keeps other jobs off.
bool checks_are_under_way(Context *ctx, Id cluster_id, const char *worker);

// The parameters of the operation. `occasion` is "repair", "schedule" or "demand".
json_t *check_parameters(Context *ctx, Id cluster_id, TextList workers, int64_t level, const char *occasion);

// "Check worker-1 at level 2".
const char *check_title(Arena *arena, TextList workers, int64_t level);

// One that Drover asks for itself.
Id check_queue(Context *ctx, const Cluster *cluster, TextList workers, int64_t level, const char *occasion);
