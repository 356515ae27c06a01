// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"
#include "model/slurm_config/slurm_change.h"

typedef struct {
    SlurmChange change;
    const char *when;
} ConfigureRequest;

extern const Shape PARTITION_INPUT, RESTORE_INPUT, CONFIGURE_INPUT;

extern const Shape SLURM_PREVIEW_ANSWER, VERSION_IN_BRIEF_ANSWER, VERSION_ANSWER;
