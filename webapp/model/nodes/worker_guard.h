// Drover's own drains. A GPU fault takes a worker out of service at once. It comes back after a boot that shows no
// fault, or once its readings have been sound for a while, which a hardware XID rules out until the next boot. A
// person's drain is never replaced and never lifted.
#pragma once

#include "model/nodes/worker.h"
#include "model/operations/task.h"
#include "model/repair/repair_mode.h"

// How Drover's reasons begin in Slurm.
#define REASON_OURS "Drover: "
#define REASON_GPU_FAULT REASON_OURS "GPU fault: "
#define REASON_REBOOT REASON_OURS "reboot"
#define REASON_CHECKING REASON_OURS "checking its GPUs" // set and lifted by kit/services/slurmd.sh
#define REASON_HEALTH REASON_OURS "health: "            // set and lifted by the node's own checks
#define REASON_FAILED_CHECK REASON_OURS "failed a check: "
#define REASON_REPAIR REASON_OURS "repair" // takes the place of those three, and only the repair lets it go

// For the collector, after each fresh reading of a worker. It looks at how things stand, not at what has changed, so
// whatever was missed or failed is done the next time.
bool worker_guard(Context *ctx, Id cluster_id, const Worker *worker);

// Why Drover keeps the worker drained; NULL where it does not.
const char *worker_hold(Context *ctx, const Worker *worker);

// The id of its reboot that is waiting or under way, or 0.
Id worker_unfinished_reboot(Context *ctx, Id cluster_id, const Worker *worker);

// Starts tasks/drain.sh or tasks/resume.sh on the controller. It takes over the reference to `inputs`.
const Task *worker_task(Context *ctx, Id cluster_id, const char *script, json_t *inputs);
