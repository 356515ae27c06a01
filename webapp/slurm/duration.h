// Time limits as Slurm reads and writes them, in whole minutes.
#pragma once

#include "base/text.h"

enum {
    DURATION_UNLIMITED = -1,
    DURATION_MOST = 365 * 24 * 60, // past a year Slurm prints INVALID
};

#define DURATION_HINT "Use minutes (90), minutes:seconds, hours:minutes:seconds, days-hours (2-12), or UNLIMITED"

// M, M:S, H:M:S, D-H, D-H:M or D-H:M:S, with seconds rounded up. UNLIMITED, INFINITE and 0 are no limit.
bool duration_parse(Arena *arena, const char *text, int64_t *minutes);

// For a time that a person has typed, and that `duration_parse` accepts: "0", "0:00" and their like.
bool duration_is_zero(const char *text);

#define DURATION_ZERO_ADVICE "Slurm takes 0 for no limit. If you mean that, write UNLIMITED"

// "90 minutes", "60 hours", "4 days 2 hours", "no limit".
const char *duration_in_words(Arena *arena, int64_t minutes);
