// DefMemPerCPU and DefCpuPerGPU: the largest with which a job can still take the whole of any worker.
#pragma once

#include "remote/blueprint.h"
#include "slurm/hardware.h"

// Works them out anew from what the workers have reported. Only for a run that goes on to steps/controller.sh, which
// sees to the jobs that are queued.
bool job_defaults_settle(Context *ctx, const Blueprint *blueprint);

// As last settled. Before that, and for simulated hardware, they follow from the plan.
JobDefaults job_defaults_of(Context *ctx, const Blueprint *blueprint);
