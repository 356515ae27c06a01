// Text in a sealed column, where null stands for none.
#pragma once

#include "base/context.h"

// NULL for empty text, and on failure.
const char *sealed_from_text(Context *ctx, const char *text);

// NULL for NULL, and on failure.
const char *sealed_to_text(Context *ctx, const char *sealed);
