// Every state that Slurm 22.05 to 26.05 give a job.
#pragma once

#include "base/text.h"

typedef enum {
    JOB_WAITS, // it holds no node, whatever start time it shows
    JOB_IS_UNDER_WAY,
    JOB_HAS_ENDED,
} JobPhase;

// A state that is not known counts as under way.
JobPhase job_state_phase(const char *state);

// A sentence without its full stop; NULL for a state that is not known.
const char *job_state_meaning(const char *state);
