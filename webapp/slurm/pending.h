// Why a job waits, in plain words.
#pragma once

#include "slurm/pending_reason.h"
#include "slurm/policy.h"

// Whether `pending_explain` would read the policy.
bool pending_needs_policy(const Job *job);

// Also for a job that is held, paused or being cleaned up. There is no text for one that runs or has ended.
Explanation pending_explain(Arena *arena, const Job *job, const Policy *policy);
