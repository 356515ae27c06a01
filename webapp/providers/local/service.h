// `drover local serve`. A process inherits its parent's sandbox and ends with its parent's systemd unit, so a hardened
// runner must not be an ancestor of any node. Its `drover local` commands are run by this service instead.
#pragma once

#include "base/context.h"

// Boots the nodes, runs commands until SIGTERM or SIGINT, and then stops the nodes.
bool service_run(Context *ctx);

// Has the service run `drover local ARGUMENTS...` with this process's standard streams. Gives its exit code.
int service_call(Context *ctx, char **arguments);
