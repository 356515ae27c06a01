// MIG slices, as templates/node/kit/slices.sh tells of them (no I/O).
#pragma once

#include "gpu/gpu.h"

// One of a sliced worker's GPUs as Slurm counts them: a slice, or a GPU that is not sliced.
typedef struct {
    const char *profile; // "1g.10gb"; NULL for a whole GPU
    int minor;           // N of /dev/nvidiaN
    int first;           // the place in the layout of the first slice of its GPU instance
} MigDevice;

// In Slurm's order, in which those of one profile are together. Empty for a worker without slices.
typedef LIST_OF(MigDevice) MigLayout;

// Words of the form PROFILE:MINOR:FIRST. False for anything else, and for more than SLICE_LIMIT.
bool mig_layout_parse(Arena *arena, const char *text, MigLayout *layout);

// Gives the GPUs the slices that the lines of `slices.sh report` name. Answers what keeps jobs from using them, or
// NULL.
const char *mig_apply(Arena *arena, TextList lines, GpuList gpus);
