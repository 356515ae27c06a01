// Which Slurm release can take over the state and the database of which.
#pragma once

#include "base/text.h"

// Why Slurm cannot go from one release, such as "22.05", to the other, as a sentence; NULL where it can.
const char *slurm_upgrade_obstacle(Arena *arena, const char *from, const char *to);
