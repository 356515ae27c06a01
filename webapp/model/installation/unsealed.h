// Plain text that a migration has moved into a sealed column.
#pragma once

#include "base/context.h"

// Seals it, inside the caller's transaction. Nothing may read or write those columns before.
bool unsealed_columns_seal(Context *ctx);
