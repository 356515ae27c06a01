// The setting `local_nodes`: who runs the local provider's nodes, and so whether there can be any just now.
#pragma once

#include "base/settings.h"

// `runner`: the runner starts the keeper and the nodes itself.
bool local_nodes_run_by_runner(const Settings *settings);

// `service`: `drover local serve` does that for it.
bool local_nodes_run_by_service(const Settings *settings);

// A SOCK_SEQPACKET socket.
const char *local_nodes_socket(Context *ctx);

// Why no local node can start, and who can change that, for users to read. NULL where they are turned on.
const char *local_nodes_obstacle(Context *ctx);
