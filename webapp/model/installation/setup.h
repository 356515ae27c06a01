// What a new installation starts with, and the clearing of what has expired.
#pragma once

#include "base/context.h"

// Makes the secret key and, in an empty database, the user `admin`, the project `default`, the shipped catalog and
// the volume `shared`.
bool setup_first_start(Context *ctx);

// Deletes expired sessions, links, submissions and sign-in failures. The runner calls it now and then.
bool setup_sweep_expired(Context *ctx);
