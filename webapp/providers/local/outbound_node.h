// What a node needs in order to use its cluster's way out: a default route, a name server and the host's proxies. None
// of it guards anything, since the node's root can change it all.
#pragma once

#include "base/context.h"
#include "base/text.h"

// The texts are Drover's lines in the node's files, and all are empty where there is no way out.
typedef struct {
    bool is_open;
    const char *resolver;
    const char *environment;
    const char *apt;
} NodeOutbound;

// On the host.
NodeOutbound outbound_node_describe(Context *ctx, bool is_open);

// Inside a node, as its root. It does what it can: a node whose disk is full or damaged must still boot.
void outbound_node_apply(Context *ctx, const NodeOutbound *outbound);

// A file's text with `lines` in place of those that Drover put there before. All other lines stay.
const char *outbound_node_merge(Arena *arena, const char *text, const char *lines);

// False for a proxy that has a password, which tenants could read, and for one on loopback, which they cannot reach.
bool outbound_node_can_share(Arena *arena, const char *proxy);
