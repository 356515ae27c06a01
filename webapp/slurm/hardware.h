// What `slurmd -C` says about a machine (no I/O).
#pragma once

#include "base/text.h"

// The counts in the line that a node's definition takes, written anew: "CPUs=8 Boards=1 ... RealMemory=15900". All
// else in it is dropped. NULL where the CPUs or the memory are missing, or a count is not a positive number.
const char *slurm_hardware_from_report(Arena *arena, const char *line);
