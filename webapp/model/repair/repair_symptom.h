// Which faults of a worker that answers are worth a repair, and how far they reach.
#pragma once

#include "model/nodes/worker.h"
#include "model/repair/repair_record.h"

// GPUs by nvidia-smi's numbers.
typedef struct {
    IndexList killed;  // a job that has one of these cannot go on
    IndexList suspect; // a job that had one of these and fails soon has died of the fault
    bool all_are_suspect;
} Reach;

// NULL where it has none. Its last reading counts, however old.
const Symptom *symptom_of(Context *ctx, const Worker *worker);
Reach symptom_reach(Arena *arena, const Worker *worker);

// After each reading. Opens an incident where the worker has a symptom, or has booted under its jobs.
bool symptom_notice(Context *ctx, Id cluster_id, const Worker *worker);
