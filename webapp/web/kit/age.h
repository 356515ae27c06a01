// How long ago something was, for the macro `age`. In a browser it goes on counting.
#pragma once

#include "base/view.h"

// Sets `name` to the words, in whole seconds, and `name.ms` for scripts.
void age_set(Arena *arena, View *view, const char *name, int64_t age_ms);
