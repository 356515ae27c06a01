// The process that carries one cluster's traffic to the outside. It takes packets from the cluster's network, and hands
// those that may leave to slirp4netns, which makes ordinary sockets of the host for them.
//
// It stands between the two, and does not give slirp4netns a tap device, for two reasons. /dev/net/tun may be root's
// alone. And only a process in the host's network can ask, for each packet, whether an address is the host's just now.
#pragma once

#include "base/context.h"

#define UPLINK_PROGRAM "slirp4netns"

// Returns once it takes packets. It then holds `presence` (see presence.h), and leads a process group.
bool uplink_start(Context *ctx, Id cluster_id, const char *presence);
