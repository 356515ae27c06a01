// A cluster's network: a bridge in a namespace of its own, with no way out but the wire that uplink.h serves. Every
// cluster uses the same addresses.
#pragma once

#include <sys/types.h>

#include "base/context.h"

enum {
    NETWORK_FIRST_ADDRESS = 10 << 24 | 88 << 16,
    NETWORK_PREFIX_LENGTH = 22,
};

// Places in the network. The console and the gateway both sit on the bridge; a firewall tells them apart by address.
enum {
    NETWORK_CONSOLE = 1,
    NETWORK_GATEWAY = 2,
    NETWORK_FIRST_NODE = 10,
    NETWORK_LAST_NODE = 1009,
    SSH_PORT = 22,
};

const char *network_address(Arena *arena, int number);

// Both are safe to repeat.
bool network_make(Context *ctx, Id cluster_id);
void network_remove(Context *ctx, Id cluster_id);

bool network_enter(Context *ctx, Id cluster_id);

// For the nodes' root: wires the process's network namespace to the bridge, and leaves the caller in it.
bool network_attach(Context *ctx, Id cluster_id, int number, pid_t pid);

// For the nodes' root, from within the cluster's network: routes all that is for no node onto a link. Gives a packet
// socket at that link's far end, or -1.
int network_open_wire(Context *ctx, const char *near_hardware_address);

// From within the cluster's network: a connected TCP socket, or -1.
int network_connect(Context *ctx, int from_number, int to_number, int port);
