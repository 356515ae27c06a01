// What changed between two texts, line by line.
#pragma once

#include "base/text.h"

// Lines that start with "-", "+" or, for up to two unchanged ones round a change, a space. "..." stands for further
// unchanged lines between changes. Equal texts give none.
TextList diff_lines(Arena *arena, const char *before, const char *after);
