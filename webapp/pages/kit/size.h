// Numbers of bytes as people read them.
#pragma once

#include "base/text.h"

// "512 B", "1.5 TiB".
const char *size_text(Arena *arena, int64_t bytes);
