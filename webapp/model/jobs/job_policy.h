// Gathers what `pending_explain` judges by.
#pragma once

#include "slurm/policy.h"

// It reads nothing where these jobs need nothing.
Policy job_policy(Context *ctx, Id cluster_id, JobList jobs);
