// A published node's door: a process in the host's network that listens on the node's loopback addresses, and relays
// the clients that its rules allow.
#pragma once

#include "providers/local/record.h"

// The first port for SSH that no program of the host has taken on all addresses.
bool gateway_choose_port(Context *ctx, const char *host, int *port);

// Does nothing where the node is not published or its gateway runs.
bool gateway_open(Context *ctx, Id cluster_id, const LocalNode *node);

// Connections that are under way go on until the node ends.
void gateway_close(Context *ctx, Id cluster_id, const char *node);
