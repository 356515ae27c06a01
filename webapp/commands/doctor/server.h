// Reading a server's facts for `drover doctor --machine`, within a minute of the command's start.
#pragma once

#include "commands/doctor/doctor.h"
#include "providers/pool/preflight_judge.h"

// Loads the settings, and opens the database if this caller may and it answers. Otherwise it gives the reason, and the
// context has the preset settings.
const char *server_find_console(Context *ctx);

// `host` is a registered machine's name, or an address for the caller's own ssh. NULL where the server could not be
// read: then a fault has been reported, or the context has failed.
Examination *server_examine(Doctor *doctor, const char *host, int64_t began_ticks);
