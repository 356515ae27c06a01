// A Slurm configuration in a request's body.
#pragma once

#include "api/input.h"
#include "model/slurm_config/slurm_config.h"

// The object `slurm` of a creation or its retry: extra lines and scripts. What is missing is NULL.
SlurmConfig input_slurm(Input *input);
