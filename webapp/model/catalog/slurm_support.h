// Slurm's releases, and for how long SchedMD supports each (no I/O).
#pragma once

#include "base/clock.h"
#include "base/text.h"

// "26.05" for "26.05.5", "26.05.0-0rc1" and "26.05". NULL for what is no version of Slurm.
const char *slurm_release_of(Arena *arena, const char *version);

// The first moment without support. 0 for what is no version.
Time slurm_support_end(Arena *arena, const char *version);

bool slurm_is_past_support(Arena *arena, const char *version, Time now);

// "Slurm 24.11 is past upstream support, which ended in May 2026". NULL while it lasts.
const char *slurm_support_note(Arena *arena, const char *version, Time now);
