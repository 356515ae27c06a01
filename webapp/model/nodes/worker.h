// A cluster's workers as people see them: what Slurm says of each, beside what it says of itself.
#pragma once

#include "model/nodes/gpu_fault.h"
#include "model/nodes/node_fault.h"
#include "model/nodes/node_reading.h"
#include "model/nodes/slurm_node.h"

enum {
    READING_STALE_MS = 90 * SECOND_MS,
    // After a boot. kit/services/slurmd.sh waits less for the GPUs, so this only bounds a start that is stuck.
    START_GRACE_MS = 15 * MINUTE_MS,
};

typedef struct {
    Id id;
    const char *name;
    const SlurmNode *slurm; // NULL where the controller does not know it
    Health health;
    const char *problem; // behind any health but Healthy

    // The faults of its GPUs, whatever else is the matter. The worst kind comes first.
    GpuFaultList gpu_faults;
    const char *gpu_fault;     // all of them in words, or NULL
    bool gpu_fault_is_certain; // a tool that fails once may only have been slow
    bool is_starting;          // slurmd waits for the GPUs after a boot, and until then only an XID is a fault
    bool gpus_are_sound;       // known to be, by a fresh reading; also where it has none
    Time gpus_read_at;

    // What the node's own checks last found, in this boot. The worst comes first.
    NodeFaultList node_faults;
    bool awaits_own_checks; // it has them, and they have not run since the boot; false after START_GRACE_MS
    OwnChecks own_checks;

    Time read_at;
    bool fresh; // otherwise it has no figures
    const char *boot;
    Time booted_at;
    int cpu_percent;
    Space memory;
    Space disk;
    int64_t clock_offset_ms;
    const char *gpu_source;
    int gpus_planned;
    WorkerGpuList gpus;
    Gpu overall; // mean utilisation, highest temperature, and the sums of memory and power
} Worker;

typedef LIST_OF(Worker) WorkerList;

typedef struct {
    Time at;
    int number;
    int gpu; // -1 where it is not known
    const char *bus;
    const char *severity;
    const char *meaning; // may be NULL
    const char *text;
} XidEvent;

typedef LIST_OF(XidEvent) XidEventList;

// "Healthy", "XID Error"...
const char *health_label(Health health);

// "Idle", "Allocated", "Mixed", "DOWN" or "UNKNOWN". Any other state of Slurm's is shown as it is.
const char *worker_state_label(const Worker *worker);

WorkerList worker_list(Context *ctx, Id cluster_id);

// Fails with ERROR_NOT_FOUND.
const Worker *worker_find(Context *ctx, Id cluster_id, const char *name);

// Newest first.
XidEventList worker_xids(Context *ctx, const Worker *worker, int64_t limit);

// Empty criteria fit all. `state` and `health` are labels, in any case; `search` is part of a name or a reason.
bool worker_fits(const Worker *worker, const char *search, const char *state, const char *health);
