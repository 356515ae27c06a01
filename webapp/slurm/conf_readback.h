// What an admin added to a slurm.conf that Drover wrote, read back from the file (no I/O).
#pragma once

#include "slurm/conf.h"
#include "slurm/partition.h"

// The part of the file that follows the platform's own lines. None of it is checked yet.
typedef struct {
    ConfSettings settings;    // the extra ones, with lists as they were merged, and those that name scripts
    PartitionList partitions; // without the managed one
} ConfReadback;

// Fails the field "slurm.conf" for a line that cannot be read, and for a file without the managed partition.
bool conf_read_back(Context *ctx, const char *file, ConfReadback *found);
