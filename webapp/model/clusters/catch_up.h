// Root's keys, security rules and Slurm's configuration follow a node that missed them, once it answers again.
#pragma once

#include "base/context.h"

// For the runner, every few seconds.
bool catch_up_queue(Context *ctx);

// The nodes that answer, and can be given PART_SLURM_CONF or PART_JOB_SCRIPTS now.
TextList catch_up_nodes(Context *ctx, Id cluster_id, const char *part);
