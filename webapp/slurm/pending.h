// Why a job waits, in plain words.
#pragma once

#include "slurm/policy.h"

typedef enum {
    WAITING_UNKNOWN,
    WAITING_HELPS,   // all that is in its way ends by itself: other jobs, or a time that has not come
    WAITING_IN_VAIN, // somebody must change something
} Waiting;

typedef struct {
    const char *text; // it says whether waiting helps, where that is known
    Waiting waiting;
    Time expected_at; // Slurm's estimate of its start, where that is a real one
} Explanation;

// Whether `pending_explain` would read the policy.
bool pending_needs_policy(const Job *job);

// Also for a job that is held, paused or being cleaned up. There is no text for one that runs or has ended.
Explanation pending_explain(Arena *arena, const Job *job, const Policy *policy);
