// What `slurmd -C` says about a machine (no I/O).
#pragma once

#include "base/text.h"

// The counts in the line that a node's definition takes, written anew: "CPUs=8 Boards=1 ... RealMemory=15900". All
// else in it is dropped. NULL where the CPUs or the memory are missing, or a count is not a positive number.
const char *slurm_hardware_from_report(Arena *arena, const char *line);

typedef struct {
    int64_t memory_per_cpu; // DefMemPerCPU, in MiB. 0 before the first machine
    int64_t cpus_per_gpu;   // DefCpuPerGPU. 0 for none
} JobDefaults;

// Lowers them until jobs can take all the CPUs of this machine, or all its GPUs, together or one by one. `hardware` is
// as above; NULL changes nothing.
void slurm_fit_job_defaults(Arena *arena, JobDefaults *defaults, const char *hardware, int gpus);
