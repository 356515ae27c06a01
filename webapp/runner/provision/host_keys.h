// Keeping a copy of the login node's SSH host keys. A chore does it for clusters that have none, or an outdated one.
#pragma once

#include "model/nodes/node.h"

// A node that does not give its keys is no failure. It is asked again in a few minutes.
bool host_keys_keep(Context *ctx, NodeList logins);
