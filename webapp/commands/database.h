// What every command that starts from an unknown database does first.
#pragma once

#include "base/context.h"

// Migrates it, gives an empty one its first data, and settles a restored one.
bool database_prepare(Context *ctx);
