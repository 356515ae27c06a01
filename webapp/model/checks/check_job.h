// The Slurm jobs of a check that is under way, as its operation keeps track of them.
#pragma once

#include "model/checks/check_judge.h"
#include "model/nodes/node.h"

typedef struct {
    Id id;
    Id node_id;
    Id partner_id; // 0 for a worker alone
    Time created_at;
} CheckJob;

typedef LIST_OF(CheckJob) CheckJobList;

// Does nothing where the operation has that job already. `partner` may be NULL.
bool check_job_add(Context *ctx, Id operation_id, const Node *worker, const Node *partner);

CheckJobList check_jobs_unfinished(Context *ctx, Id operation_id);

// `excuse` stands for whatever the report lacks. Both must be printable, and the report may be NULL.
bool check_job_finish(Context *ctx, Id id, const char *report, const char *excuse);

// Of those that are finished.
TrialList check_job_trials(Context *ctx, Id operation_id);

bool check_jobs_forget(Context *ctx, Id operation_id);

// Whether an earlier check, other than a repair's, has yet to end. It would have the workers that this one wants.
bool check_is_behind_another(Context *ctx, Id cluster_id, Id operation_id);

// The size of the all-reduce: large enough to reach the links' speed, with room for the tool's three buffers.
int check_message_mib(int gpu_memory_mib);
