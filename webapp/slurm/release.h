// Which Slurm release can take over the state and the database of which.
#pragma once

#include "base/text.h"

// Takes "24.11" as well as "24.11.5". False where either is neither, or NULL.
bool slurm_release_is_before(Arena *arena, const char *release, const char *other);

// Why Slurm cannot go from one release, such as "22.05", to the other, as a sentence; NULL where it can.
const char *slurm_upgrade_obstacle(Arena *arena, const char *from, const char *to);
